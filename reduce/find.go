package reduce

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/lit"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

// An Attempt is what one target made of a program. Its fields are:
//   - Target string
//   - Place string: the RUN line and the part of the file, as "line 3, b.ll", if the file chose the target
//   - Version string: the build, where versions of a tool are compared
//   - Verdict oracle.Verdict: unknown if the target could not be run, or refused the program
//   - Reason string
//   - Answer: where versions are compared, "fails", "fails otherwise", "passes" or "cannot tell"
//   - Growth string: how the time of a blow-up grows on that version
type Attempt = verdict.Attempt

// Found is a target on which a program fails.
type Found struct {
	// Target is for the caller to close.
	Target *oracle.Target
	// Program is what the target fails on: the part of a split file, or what the commands before it in its RUN line
	// make of the file.
	Program []byte
	// Order and Result are for [Options].
	Order  string
	Result oracle.Result
	// Attempts lists every target that was tried, this one last.
	Attempts []Attempt
	// Skipped lists the RUN lines that are not followed.
	Skipped []oracle.Skip
}

// FindTarget returns the first target on which a program fails. It tries the program's RUN lines, as far as they
// are safe to run. If there are none, it tries the built-in compiler, then each opt and llc, or
// each mlir-opt, on PATH.
func FindTarget(ctx context.Context, name string, program []byte, limits oracle.Limits) (Found, error) {
	return Search{Limits: limits}.Find(ctx, name, program)
}

// Search says where to look for a target on which a program fails.
type Search struct {
	// Target, if it is set, is the only command to try.
	Target string
	// Bins names folders that each hold a build of the tools. They are tried from the last to the first, and then PATH is.
	Bins   []string
	Limits oracle.Limits
}

// Find is [FindTarget] with those choices.
func (s Search) Find(ctx context.Context, name string, program []byte) (Found, error) {
	err := installed.CheckFolders(s.Bins...)
	if err != nil {
		return Found{}, err
	}
	var passed error
	for _, bin := range slices.Backward(s.Bins) {
		found, err := findIn(ctx, name, program, lit.Choice{Target: s.Target, Bin: bin}, s.Limits)
		if err == nil || ctx.Err() != nil {
			return found, err
		}
		_, judged := errors.AsType[*NoFailureError](err)
		if judged {
			passed = cmp.Or(passed, err)
		}
	}
	found, err := findIn(ctx, name, program, lit.Choice{Target: s.Target}, s.Limits)
	if err != nil {
		err = cmp.Or(ctx.Err(), passed, err)
	}
	return found, err
}

func findIn(ctx context.Context, name string, program []byte, choice lit.Choice, limits oracle.Limits) (Found, error) {
	text, err := irfile.Decode(name, program)
	if err != nil {
		return Found{}, err
	}
	test, fromFile, err := lit.Choose(name, text, choice)
	limits.Confined = limits.Confined || fromFile
	if err != nil {
		return Found{}, err
	}
	var attempts []Attempt
	var answers []string
	var passed, refusal error
	taken := false
	for p, err := range test.Programs(func(c toolcmd.Command, input []byte) ([]byte, error) {
		return oracle.Compile(ctx, c.String(), input, limits)
	}) {
		var found Found
		if err == nil {
			found, err = attempt(ctx, p.Command, p.Text, limits, Options{Name: name, Order: p.Order})
		}
		if err != nil && ctx.Err() != nil {
			return Found{}, err
		}
		if p.Fails && errors.Is(err, judge.ErrRejected) {
			err = &NoFailureError{oracle.Result{Verdict: oracle.Unknown}, "the test expects the error: " + err.Error()}
		}
		tried := attemptOf(p.String(), found.Result, err)
		tried.Place = p.Place()
		attempts = append(attempts, tried)
		if err == nil {
			found.Program, found.Attempts, found.Skipped = p.Text, attempts, test.Skipped
			return found, nil
		}
		answers = append(answers, fmt.Sprintf("%s on %s", tried.Verdict, tried.Target))
		_, judged := errors.AsType[*NoFailureError](err)
		if judged {
			passed, taken = err, taken || !p.Tool.InProcess
		} else {
			refusal = cmp.Or(refusal, err)
		}
	}
	// A RUN line that could not be run may be the one that fails, and the built-in compiler says nothing of real ones.
	if refusal != nil && (!taken || fromFile || errors.Is(refusal, judge.ErrSetup)) {
		return Found{Attempts: attempts, Skipped: test.Skipped}, refusal
	}
	if len(attempts) == 1 {
		return Found{Skipped: test.Skipped}, passed
	}
	return Found{Attempts: attempts, Skipped: test.Skipped}, &NoFailureError{
		oracle.Result{Verdict: oracle.Unknown},
		fmt.Sprintf("%s is %s; name the command that fails with --target", name, cmp.Or(strings.Join(slices.Compact(answers), ", "), "empty")),
	}
}

func attempt(ctx context.Context, command runline.Command, program []byte, limits oracle.Limits, o Options) (_ Found, err error) {
	target, err := oracle.NewTarget(ctx, command.String(), limits)
	if err != nil {
		return Found{}, err
	}
	defer func() {
		if err != nil {
			target.Close()
		}
	}()
	c, err := readFailure(ctx, sealed.Open(target), program, o)
	if err == nil && !c.Result.Verdict.IsFailure() && c.Result.Verdict != verdict.Slow {
		err = noFailure(c)
	}
	return Found{Target: target, Order: c.Order, Result: c.Result}, err
}

func attemptOf(target string, r oracle.Result, err error) Attempt {
	if r.Verdict == "" {
		return Attempt{Target: target, Verdict: oracle.Unknown, Reason: err.Error()}
	}
	return Attempt{Target: target, Verdict: r.Verdict, Reason: r.Reason}
}
