package reduce

import (
	"context"
	"fmt"
	"strings"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
)

// An Attempt is what one target made of a program. Its fields are:
//   - Target string
//   - Verdict oracle.Verdict: unknown if the target could not be run, or refused the program
//   - Reason string
type Attempt = oracle.Attempt

// Found is a target on which a program fails.
type Found struct {
	// Target is for the caller to close.
	Target *oracle.Target
	// Order and Result are for [Options].
	Order  string
	Result oracle.Result
	// Attempts lists every target that was tried, this one last.
	Attempts []Attempt
}

// FindTarget returns the first target on which a program fails. It tries the program's RUN lines, as far as they
// are safe to run. If there are none, it tries the built-in compiler, then each opt and llc, or
// each mlir-opt, on PATH.
func FindTarget(ctx context.Context, name string, program []byte, limits oracle.Limits) (Found, error) {
	text, err := irfile.Decode(name, program)
	if err != nil {
		return Found{}, err
	}
	commands, fromFile, err := runline.Choose(name, text)
	limits.Confined = limits.Confined || fromFile
	if err != nil {
		return Found{}, err
	}
	var attempts []Attempt
	var answers []string
	for _, command := range commands {
		found, err := attempt(ctx, command, text, limits, Options{Name: name, Order: command.Order})
		if err != nil && (ctx.Err() != nil || len(commands) == 1) {
			return Found{}, err
		}
		tried := attemptOf(command.String(), found.Result, err)
		if attempts = append(attempts, tried); err == nil {
			found.Attempts = attempts
			return found, nil
		}
		answers = append(answers, fmt.Sprintf("%s on %s", tried.Verdict, tried.Target))
	}
	return Found{Attempts: attempts}, &NoFailureError{
		oracle.Result{Verdict: oracle.Unknown},
		fmt.Sprintf("%s is %s; name the command that fails with --target", name, strings.Join(answers, ", ")),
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
	c, err := read(ctx, sealed.Open(target), program, o)
	if err == nil {
		c, err = establish(ctx, c, o)
	}
	if err == nil && !c.Result.Verdict.IsFailure() {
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
