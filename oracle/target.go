package oracle

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/builtin"
	"github.com/fixpoint/fixpoint/oracle/internal/external"
	"github.com/fixpoint/fixpoint/oracle/internal/wave"
)

// Limits are the watchdogs' settings for one program.
type Limits struct {
	// CPU is 10 s if zero.
	CPU time.Duration
	// Memory is in bytes, and 2 GiB if zero.
	Memory uint64
}

type engine = sealed.Box[judge.Target]

// Target is a compiler under watchdogs. It may be used from several goroutines.
type Target struct {
	engine
	spec string
}

// NewTarget takes a command line without input and output, such as "opt-22 -passes=instcombine" or
// "builtin --fault brcond-freeze". It is split into words, with quotes honoured, and never given to a shell.
// A missing tool or an unknown option is an error.
func NewTarget(ctx context.Context, spec string, limits Limits) (*Target, error) {
	words, err := shellquote.Split(spec)
	if err != nil {
		return nil, fmt.Errorf("target %q: %w", spec, err)
	}
	if len(words) == 0 {
		return nil, errors.New("the target is empty: name a compiler, such as builtin or 'opt -O2'")
	}
	watchdogs := judge.Limits{CPU: cmp.Or(limits.CPU, 10*time.Second), Memory: cmp.Or(limits.Memory, 2<<30)}
	var target judge.Target
	if words[0] == string(judge.Builtin) {
		target, err = builtin.New(words, watchdogs)
	} else {
		target, err = newExternal(ctx, words, watchdogs)
	}
	if err != nil {
		return nil, err
	}
	return &Target{sealed.New(target), spec}, nil
}

func newExternal(ctx context.Context, words []string, limits judge.Limits) (judge.Target, error) {
	tool, err := external.New(ctx, words, limits)
	if err != nil {
		return nil, err
	}
	// The first test spares other targets the runs that a profile takes.
	if strings.Contains(strings.Join(words, " "), wave.Printer) && wave.Wraps(tool.Profile()) {
		return wave.NewTarget(tool), nil
	}
	return tool, nil
}

// String returns the command line that the target was made from.
func (t *Target) String() string { return t.spec }

// Close removes the target's temporary files now rather than when it is collected or the program ends.
func (t *Target) Close() {
	if closer, ok := sealed.Open(t).(interface{ Close() }); ok {
		closer.Close()
	}
}

// CheckOptions adjust Target.Check. The zero value is the default.
type CheckOptions struct {
	// Orders names the worklist orders to try, in place of the target's own.
	Orders []string
	// Costs asks for the order verdict, between all the target's orders unless Orders names some.
	Costs bool
	// Baseline turns a failure into Unknown unless the baseline gets the program right.
	Baseline *Target
}

// Check compiles a program and judges the result. Its name is used in errors. A program that is malformed,
// or that the compiler refuses, is an error and no verdict.
func (t *Target) Check(ctx context.Context, name string, text []byte, options CheckOptions) (Result, error) {
	text, err := irfile.Decode(name, text)
	if err != nil {
		return Result{}, err
	}
	program := judge.Program{Name: name, Text: text}
	if options.Costs && len(options.Orders) == 0 {
		options.Orders = sealed.Open(t).Profile().Orders
	}
	// Otherwise costs are compared only between orders that the user chose.
	outcome, err := sealed.Open(t).Check(ctx, program, judge.Options{Orders: options.Orders, Costs: options.Costs || len(options.Orders) > 1})
	if err != nil || options.Baseline == nil || !outcome.Verdict.IsFailure() {
		return outcome.Result, err
	}
	if outcome.Failing != nil {
		program = judge.Program{Name: name, Module: outcome.Failing}
	}
	base, err := sealed.Open(options.Baseline).Check(ctx, program, judge.Options{Hint: outcome.Witness})
	if err == nil && base.Verdict.IsFailure() {
		reason := fmt.Sprintf("%s, but the baseline fails too: %s", outcome.Verdict, base.Signature)
		return Result{Verdict: verdict.Unknown, Reason: reason, Judged: outcome.Judged}, nil
	}
	return outcome.Result, err
}
