package oracle

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/lit"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// A Bisection asks build after build whether the bug of a file shows.
type Bisection struct {
	// Target is the command. By default it is that of each of the file's RUN lines.
	Target string
	// Bin is the folder from which the command's tool is taken, in place of PATH.
	Bin    string
	Orders []string
	// FailOn is the verdict order or slow, if that is the bug.
	FailOn Verdict
	Limits Limits
}

// Step returns the answer of one build. If the command names an installed version such as opt-19, the file's bug is what
// that shows, and another failure is not taken for it. Otherwise any failure is the file's bug.
func (b Bisection) Step(ctx context.Context, name string, text []byte) (answer Attempt, err error) {
	text, err = irfile.Decode(name, text)
	if err != nil {
		return answer, err
	}
	test, fromFile, err := lit.Choose(name, text, lit.Choice{Target: b.Target, Bin: b.Bin})
	if err != nil {
		return answer, err
	}
	if !fromFile && b.Target == "" {
		return answer, fmt.Errorf("%s has no RUN line: name the command that fails with --target", name)
	}
	b.Limits.Confined = b.Limits.Confined || fromFile
	for p, err := range test.Programs(compiling(ctx, b.Limits)) {
		var a Attempt
		if err == nil {
			a, err = b.try(ctx, p, judge.Program{Name: name, Text: p.Text})
		}
		if err != nil {
			a = retest.Untried(p.String(), err) // a commit that does not build has no tool
		}
		if ctx.Err() != nil || a.Answer == verdict.Fails {
			return a, ctx.Err()
		}
		if answer.Answer == "" || answer.Answer == verdict.Passes {
			answer = a
		}
	}
	if answer.Answer == "" {
		return answer, fmt.Errorf("%s: %w", name, irfile.ErrEmpty)
	}
	return answer, nil
}

func (b Bisection) try(ctx context.Context, run lit.Program, p judge.Program) (Attempt, error) {
	command := run.Command.Command
	target, err := open(ctx, command, b.Limits)
	if err != nil {
		return Attempt{}, err
	}
	defer judge.Close(target)
	wanted := cmp.Or(b.FailOn, Verdict(run.FailOn))
	options := judge.Options{Orders: b.Orders, Costs: wanted == Order}
	if len(b.Orders) == 0 && run.Order != "" {
		options.Orders = strings.Split(run.Order, ",")
	}
	if len(options.Orders) == 0 && options.Costs {
		options.Orders = target.Profile().Orders // it shows only between them
	}
	var r retest.Retest
	known := b.reference(ctx, run, p, options)
	if known.Verdict.IsFailure() || known.Verdict == wanted && wanted != "" {
		r, err = retest.Bug{Program: p, Result: known}.On(ctx, target)
	} else {
		r, err = retest.Any(ctx, target, p, options, wanted)
	}
	return r.Attempt(command.String(), target.Profile().Version), err
}

// reference returns what the installed version that a command names makes of a program, or no verdict if there is none.
func (b Bisection) reference(ctx context.Context, run lit.Program, p judge.Program, o judge.Options) Result {
	if run.Written == run.Tool.Name || installed.Same(run.Written, run.Program) {
		return Result{}
	}
	target, err := open(ctx, toolcmd.New(run.Written, run.Arguments()...), b.Limits)
	if err != nil {
		return Result{} // the file may come from another machine
	}
	defer judge.Close(target)
	outcome, _ := target.Check(ctx, p, o) // an error leaves no verdict
	return outcome.Result
}
