package reduce

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce/internal/blowup"
)

// tryVersions runs the same options on each build of the tool. If the case has a family, its growth is compared.
func tryVersions(ctx context.Context, c judge.Case, family *blowup.Family, o Options) ([]Attempt, error) {
	// A small program that takes this long has hung, and each version that hangs costs the whole limit.
	const small, enough = 8 << 10, 2 * time.Second
	profile := c.Target.Profile()
	limits := profile.Limits
	if len(c.Text) < small {
		limits.CPU = min(limits.CPU, enough)
	}
	answer := func(target judge.Tool) (Attempt, error) {
		bug := retest.Of(c)
		bug.Program = judge.Program{Name: "input", Text: c.Text}
		r, err := bug.On(ctx, target)
		return r.Attempt(target.Profile().Program, target.Profile().Version), err
	}
	own := retest.Retest{Answer: verdict.Fails, Result: c.Result}.Attempt(profile.Program, profile.Version)
	if family != nil {
		limits = profile.Limits // the measuring sets its own times
		profile = family.Target().Profile()
		own.Growth = family.Growth.String()
		answer = func(target judge.Tool) (Attempt, error) { return compareGrowth(ctx, *family, target) }
	}
	tools := builds(profile.Command, o.Bins)
	attempts := make([]Attempt, len(tools))
	var group errgroup.Group
	group.SetLimit(max(1, o.Jobs))
	for i, tool := range tools {
		group.Go(func() error {
			if installed.Same(tool, profile.Program) {
				attempts[i] = own
			} else {
				attempts[i] = tryVersion(ctx, toolcmd.New(tool, profile.Arguments()...), limits, answer)
			}
			return ctx.Err()
		})
	}
	err := group.Wait()
	return retest.OldestFirst(attempts), err
}

// builds lists the programs to compare: those in the folders or else those on PATH, and the command's own.
func builds(c toolcmd.Command, bins []string) (tools []string) {
	for _, bin := range bins {
		tools = append(tools, c.In(bin).Program)
	}
	if len(bins) == 0 {
		name := c.Unversioned()
		if toolcmd.New(name).Tool.Standard { // opt.patched is a version of opt, while circt-opt is none of mlir-opt
			name = c.Tool.Name
		}
		tools = installed.Versions(name)
	}
	if !slices.ContainsFunc(tools, func(tool string) bool { return installed.Same(tool, c.Program) }) {
		tools = append(tools, c.Program)
	}
	return tools
}

func tryVersion(ctx context.Context, command toolcmd.Command, limits judge.Limits, answer func(judge.Tool) (Attempt, error)) Attempt {
	target, err := openTool(ctx, command.String(), limits)
	if err != nil {
		a := retest.Untried(command.Program, err)
		bare, err := openTool(ctx, command.With().String(), limits)
		if err == nil {
			defer bare.Close()
			a.Version = bare.Profile().Version // it only lacks an option
		}
		return a
	}
	defer target.Close()
	a, err := answer(target)
	if err != nil {
		return retest.Untried(command.Program, err)
	}
	return a
}

// openTool opens a compiler that the caller has not named. It is another program, never the built-in one.
func openTool(ctx context.Context, command string, limits judge.Limits) (judge.Tool, error) {
	target, err := oracle.NewTarget(ctx, command, oracle.Limits(limits))
	if err != nil {
		return nil, err
	}
	tool, ok := sealed.Open(target).(judge.Tool)
	if !ok {
		return nil, fmt.Errorf("%s is no other program", command)
	}
	return tool, nil
}

func compareGrowth(ctx context.Context, family blowup.Family, target judge.Tool) (Attempt, error) {
	profile := target.Profile()
	seen, err := family.On(ctx, target)
	if err != nil || len(seen.Points) < 2 {
		a := retest.Untried(profile.Program, errors.New("it does not compile the pattern"))
		a.Version = profile.Version
		return a, err
	}
	a := Attempt{Target: profile.Program, Version: profile.Version, Verdict: verdict.OK, Answer: retest.ByGrowth(family.Growth, seen), Growth: seen.String()}
	if a.Answer == verdict.Fails {
		a.Verdict = verdict.Slow
	}
	return a, nil
}
