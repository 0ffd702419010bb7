package reduce

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce/internal/explain"
)

// An Explanation says where and how a compiler fails.
type Explanation struct {
	// Result holds the pass, the function and the frames, and the steps of a loop or the witness of a miscompile.
	oracle.Result
	Target string `json:"target,omitempty"`
	// Notes are sentences on what further runs showed, such as whether memory grows.
	Notes []string `json:"notes,omitempty"`
	// Exhibits holds what the compiler prints as it crashes or miscompiles.
	Exhibits oracle.Exhibits `json:"exhibits,omitzero"`
	// Versions holds the verdict of each installed version of the tool.
	Versions []Attempt `json:"versions,omitempty"`
}

// Explain explains the failure of a program as it stands.
func Explain(ctx context.Context, target *oracle.Target, program []byte, o Options) (*Explanation, error) {
	c, err := read(ctx, sealed.Open(target), program, o)
	if err == nil {
		c, err = establish(ctx, c, o)
	}
	if err != nil {
		return nil, err
	}
	return explainFailure(ctx, c, o)
}

func explainFailure(ctx context.Context, c judge.Case, o Options) (*Explanation, error) {
	e := &Explanation{Target: c.Target.Profile().String()}
	var err error
	e.Result, e.Notes, err = explain.Failure(ctx, c)
	if err != nil {
		return nil, err
	}
	e.Exhibits, err = explain.Exhibits(ctx, c)
	if err != nil {
		return nil, err
	}
	if c.Target.Profile().Tool.Standard {
		e.Versions, err = tryVersions(ctx, c, o)
		if err != nil {
			return nil, err
		}
	}
	return e, nil
}

// tryVersions runs the same options on each installed version of the tool.
func tryVersions(ctx context.Context, c judge.Case, o Options) ([]Attempt, error) {
	// A small program that takes this long has hung, and each version that hangs costs the whole limit.
	const small, enough = 8 << 10, 2 * time.Second
	profile := c.Target.Profile()
	limits := profile.Limits
	if len(c.Text) < small {
		limits.CPU = min(limits.CPU, enough)
	}
	name := profile.Unversioned()
	if toolcmd.New(name).Tool.Standard { // opt.patched is a version of opt, while circt-opt is none of mlir-opt
		name = profile.Tool.Name
	}
	own, tools := profile.Program, installed.Versions(name)
	if !slices.ContainsFunc(tools, func(tool string) bool { return installed.Same(tool, own) }) {
		tools = slices.Insert(tools, 0, own)
	}
	attempts := make([]Attempt, len(tools))
	var group errgroup.Group
	group.SetLimit(max(1, o.Jobs))
	for i, tool := range tools {
		group.Go(func() error {
			if installed.Same(tool, own) {
				attempts[i] = attemptOf(own, c.Result, nil)
				attempts[i].Version = profile.Version
				return nil
			}
			target, err := openTool(ctx, toolcmd.New(tool, profile.Arguments()...).String(), limits)
			var outcome judge.Outcome
			var version string
			if err == nil {
				defer target.Close()
				version = target.Profile().Version
				outcome, err = target.Check(ctx, judge.Program{Name: "input", Text: c.Text}, c.Options(judge.Thorough))
			}
			attempts[i] = attemptOf(tool, outcome.Result, err)
			attempts[i].Version = version
			return ctx.Err()
		})
	}
	return attempts, group.Wait()
}
