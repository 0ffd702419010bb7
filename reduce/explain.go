package reduce

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce/internal/explain"
	"github.com/fixpoint/fixpoint/reduce/internal/installed"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// An Explanation says where and how a compiler fails.
type Explanation struct {
	// Result holds the pass, the function and the frames, and the steps of a loop or the witness of a miscompile.
	oracle.Result
	Target string `json:"target"`
	// Notes are sentences on what further runs showed, such as whether memory grows.
	Notes []string `json:"notes,omitempty"`
	// Versions holds the verdict of each installed version of the tool.
	Versions []Attempt `json:"versions,omitempty"`
}

// Explain explains the failure of a program as it stands.
func Explain(ctx context.Context, target *oracle.Target, program []byte, o Options) (*Explanation, error) {
	s, err := read(ctx, sealed.Open(target), program, o)
	if err == nil {
		s, err = establish(ctx, s, o)
	}
	if err != nil {
		return nil, err
	}
	return explainFailure(ctx, s.failure, s.text, o)
}

func explainFailure(ctx context.Context, f trial.Failure, text []byte, o Options) (*Explanation, error) {
	e := &Explanation{Target: commandOf(f).Target()}
	var err error
	if e.Result, e.Notes, err = explain.Failure(ctx, f, text, max(1, o.Jobs)); err != nil {
		return nil, err
	}
	if family := f.Target.Profile().Family; family != judge.Builtin && family != judge.Filter {
		if e.Versions, err = tryVersions(ctx, f, text, o); err != nil {
			return nil, err
		}
	}
	return e, nil
}

// tryVersions runs the same options on each installed version of the tool.
func tryVersions(ctx context.Context, f trial.Failure, text []byte, o Options) ([]Attempt, error) {
	// A small program that takes this long has hung, and each version that hangs costs the whole limit.
	const small, enough = 8 << 10, 2 * time.Second
	profile := f.Target.Profile()
	limits := oracle.Limits{CPU: profile.Limits.CPU, Memory: profile.Limits.Memory}
	if len(text) < small {
		limits.CPU = min(limits.CPU, enough)
	}
	name := string(profile.Family)
	if profile.Family == judge.MLIROpt { // or a tool built on it
		name = strings.TrimRight(filepath.Base(profile.Words[0]), "-.0123456789")
	}
	own, tools := profile.Words[0], installed.Versions(name)
	if !slices.ContainsFunc(tools, func(tool string) bool { return installed.Same(tool, own) }) {
		tools = slices.Insert(tools, 0, own)
	}
	attempts := make([]Attempt, len(tools))
	var group errgroup.Group
	group.SetLimit(max(1, o.Jobs))
	for i, tool := range tools {
		group.Go(func() error {
			if installed.Same(tool, own) {
				attempts[i] = attemptOf(own, f.Result, nil)
				return nil
			}
			target, err := oracle.NewTarget(ctx, runline.Command{Words: slices.Concat([]string{tool}, profile.Words[1:])}.Target(), limits)
			var outcome judge.Outcome
			if err == nil {
				defer target.Close()
				outcome, err = sealed.Open(target).Check(ctx, judge.Program{Name: o.name(), Text: text}, f.Options(judge.Thorough))
			}
			attempts[i] = attemptOf(tool, outcome.Result, err)
			return ctx.Err()
		})
	}
	return attempts, group.Wait()
}
