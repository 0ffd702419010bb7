package reduce

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce/internal/installed"
)

// An Attempt is what one target made of a program.
type Attempt struct {
	Target string `json:"target"`
	// Verdict is unknown if the target could not be run, or refused the program.
	Verdict oracle.Verdict `json:"verdict"`
	Reason  string         `json:"reason,omitempty"`
}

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
	commands, err := runline.Read(text)
	if errors.Is(err, runline.ErrNone) {
		if commands, err = usualCommands(irtext.IsMLIR(name, text)), nil; !irfile.IsBitcode(text) && !irtext.IsMLIR(name, text) {
			_, err = llvm.Parse(name, text) // or each of them would say the same
		}
	} else if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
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
		tried := attemptOf(command.Target(), found.Result, err)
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
	target, err := oracle.NewTarget(ctx, command.Target(), limits)
	if err != nil {
		return Found{}, err
	}
	defer func() {
		if err != nil {
			target.Close()
		}
	}()
	s, err := read(ctx, sealed.Open(target), program, o)
	if err == nil {
		s, err = establish(ctx, s, o)
	}
	if err == nil && !s.failure.Result.Verdict.IsFailure() {
		err = s.noFailure(o)
	}
	return Found{Target: target, Order: s.failure.Order, Result: s.failure.Result}, err
}

func attemptOf(target string, r oracle.Result, err error) Attempt {
	if r.Verdict == "" {
		return Attempt{target, oracle.Unknown, err.Error()}
	}
	return Attempt{target, r.Verdict, r.Reason}
}

// usualCommands lists the targets to try when nothing names one. A lone InstCombine comes before the whole
// pipeline, whose earlier passes may tidy away what makes it loop.
func usualCommands(mlir bool) []runline.Command {
	commands := []runline.Command{{Words: []string{string(judge.Builtin)}}}
	usuals := [][]string{{"opt", "-passes=instcombine"}, {"opt", "-O2"}, {"llc"}}
	if mlir {
		usuals = [][]string{{"mlir-opt", "--canonicalize"}}
	}
	for _, usual := range usuals {
		for _, tool := range installed.Versions(usual[0]) {
			commands = append(commands, runline.Command{Words: slices.Concat([]string{tool}, usual[1:])})
		}
	}
	return commands
}
