package oracle

import (
	"cmp"
	"context"
	"path/filepath"
	"time"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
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
	// Confined has the kernel keep the compiler from writing files, opening sockets and starting programs. Where the
	// kernel cannot, only options and passes that are known to be harmless are taken.
	Confined bool
}

func (l Limits) orDefault() Limits {
	l.CPU, l.Memory = cmp.Or(l.CPU, 10*time.Second), cmp.Or(l.Memory, 2<<30)
	return l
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
	command, err := toolcmd.Split(spec)
	if err != nil {
		return nil, err
	}
	target, err := open(ctx, command, limits)
	if err != nil {
		return nil, err
	}
	return &Target{sealed.New(target), spec}, nil
}

func open(ctx context.Context, command toolcmd.Command, limits Limits) (judge.Target, error) {
	limits = limits.orDefault()
	if command.Tool.InProcess {
		return builtin.New(command, judge.Limits(limits))
	}
	tool, err := external.New(ctx, command, judge.Limits(limits))
	if err != nil {
		return nil, err
	}
	return wave.Wrap(tool, command), nil
}

// String returns the command line that the target was made from.
func (t *Target) String() string { return t.spec }

// Close removes the target's temporary files now rather than when it is collected or the program ends.
func (t *Target) Close() { judge.Close(sealed.Open(t)) }

// CheckOptions adjust Target.Check. The zero value is the default.
type CheckOptions struct {
	// Orders names the worklist orders to try, in place of the target's own.
	Orders []string
	// Costs asks for the order verdict, between all the target's orders unless Orders names some.
	Costs bool
	// Baseline turns a failure into Unknown if the baseline has the same bug on the same functions.
	Baseline *Target
	// Bin is the folder from which [CheckFile] takes its tools, in place of PATH.
	Bin string
}

// Check compiles a program and judges the result. Its name is used in errors. A program that is malformed,
// or that the compiler refuses, is an error and no verdict.
func (t *Target) Check(ctx context.Context, name string, text []byte, options CheckOptions) (Result, error) {
	text, err := irfile.Decode(name, text)
	if err != nil {
		return Result{}, err
	}
	outcome, err := t.check(ctx, name, text, options)
	return outcome.Result, err
}

func (t *Target) check(ctx context.Context, name string, text []byte, options CheckOptions) (judge.Outcome, error) {
	target, program := sealed.Open(t), judge.Program{Name: name, Text: text}
	if options.Costs && len(options.Orders) == 0 {
		options.Orders = target.Profile().Orders
	}
	// Otherwise costs are compared only between orders that the user chose.
	o := judge.Options{Orders: options.Orders, Costs: options.Costs || len(options.Orders) > 1}
	outcome, err := target.Check(ctx, program, o)
	if err != nil || options.Baseline == nil || !outcome.Verdict.IsFailure() {
		outcome.Result = outcome.Counted(subject(target.Profile().Command) + " finished, ")
		return outcome, err
	}
	outcome.Result, err = regression{target, sealed.Open(options.Baseline), o}.find(ctx, program, outcome)
	return outcome, err
}

// subject names a compiler in a sentence. The first word of a filter may be only a launcher, such as env.
func subject(c toolcmd.Command) string {
	if c.Tool.IsFilter() {
		return "the target"
	}
	return filepath.Base(c.Program)
}
