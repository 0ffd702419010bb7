package reduce

import (
	"context"
	"fmt"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// NoFailureError is the error for a program that shows no failure to begin with.
type NoFailureError struct {
	// Result is the verdict that the program got instead.
	Result  oracle.Result
	message string
}

func (e *NoFailureError) Error() string { return "no failure: " + e.message }

// Options adjust a reduction or an explanation. The zero value is ready to use.
type Options struct {
	// Name stands for the program in messages.
	Name string
	// Known is the program's verdict, if the caller has one. It saves the first check.
	Known *oracle.Result
	// Order is the worklist order to keep to. It defaults to the first that fails.
	Order string
	// Jobs is how many compilers may run at once. The result does not depend on it.
	Jobs int
	// NoExplain leaves the explanation out of a reduction.
	NoExplain bool
	// Progress is called with each smaller program, which has not yet been confirmed.
	Progress func(Case)
}

// A Case is a program with the command on which it fails.
type Case struct {
	// Text is the program. Unless Target is empty, it starts with a RUN line.
	Text []byte
	// Instructions counts those of the program.
	Instructions int
	// Target is the command, spelled as [oracle.NewTarget] takes it.
	Target string
	// Order is the worklist order that fails, or empty if the target's own does.
	Order  string
	Result oracle.Result
}

// A Reduction is the smallest case that was found. Its result is signed with the opcodes that are left.
type Reduction struct {
	Case
	// Original counts the instructions of the input.
	Original int
	// Candidates counts the programs that were tried.
	Candidates int
	// Interrupted says that the context ended first. The case is then the best so far. If it is a hang of an external
	// tool, it has only been seen to outlast a short limit.
	Interrupted bool
	// Flaky says that one program both failed and passed.
	Flaky bool
	// Others holds the different bugs that were met on the way, confirmed but not reduced.
	Others []Case
	// Explanation is nil if it was not wanted, or if the reduction was interrupted.
	Explanation *Explanation
}

// Reduce shrinks a program, given as LLVM text, bitcode or MLIR, on which the target fails.
// If the context ends once the failure is known, it returns the best so far and no error.
func Reduce(ctx context.Context, target *oracle.Target, program []byte, o Options) (Reduction, error) {
	input, err := read(ctx, sealed.Open(target), program, o)
	if err != nil {
		return Reduction{}, err
	}
	s, err := reduceAhead(ctx, input, o)
	if s == nil {
		return Reduction{}, err
	}
	r := Reduction{Original: input.module.Size()}
	if err == nil {
		r.Others, err = s.confirmOthers(ctx)
	}
	if err == nil && !o.NoExplain {
		r.Explanation, err = explainFailure(ctx, s.best().failure, s.best().text, o)
	}
	if err != nil && ctx.Err() == nil {
		return Reduction{}, err
	}
	r.Case, r.Candidates, r.Flaky, r.Interrupted = s.best().signed(), s.tried, s.flaky, err != nil
	if r.Explanation != nil {
		r.Explanation.Opcodes, r.Explanation.Signature = r.Result.Opcodes, r.Result.Signature
		r.Result = r.Explanation.Result
	}
	return r, nil
}

// read returns a program's first state, whose failure has only its target so far.
func read(ctx context.Context, target judge.Target, program []byte, o Options) (s state, err error) {
	if s.text, err = textOf(ctx, target, o.name(), program); err == nil {
		s.module, err = parse(ctx, target, o.name(), s.text)
	}
	s.failure.Target = target
	return s, err
}

// parse lets a tool spell out the custom syntax that only it knows.
func parse(ctx context.Context, target judge.Target, name string, text []byte) (*ir.Module, error) {
	if tool, ok := target.(judge.Tool); ok {
		return tool.Read(ctx, judge.Program{Name: name, Text: text})
	}
	return irtext.ParseAny(name, text)
}

func (o Options) report(c Case) {
	if o.Progress != nil {
		o.Progress(c)
	}
}

func (o Options) name() string {
	if o.Name == "" {
		return "the program"
	}
	return o.Name
}

// textOf decodes a program. Bitcode goes through the tools of the target's own installation.
func textOf(ctx context.Context, target judge.Target, name string, program []byte) ([]byte, error) {
	if !irfile.IsBitcode(program) {
		return irfile.Decode(name, program)
	}
	tool, ok := target.(judge.Tool)
	if !ok {
		return nil, fmt.Errorf("%s is bitcode, which needs an opt or llc target; llvm-dis turns it into text", name)
	}
	text, err := tool.Sibling(ctx, "llvm-dis", nil, program)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return text, nil
}

// establish gives a state its failure. If only the permuted program fails, that takes the place of the written one.
func establish(ctx context.Context, s state, o Options) (state, error) {
	f, outcome := trial.Failure{Target: s.failure.Target, Order: o.Order}, judge.Outcome{}
	if o.Known != nil && o.Order != judge.Permuted {
		outcome.Result = *o.Known
	} else {
		var err error
		if outcome, err = f.Target.Check(ctx, judge.Program{Name: o.name(), Text: s.text}, f.Options(judge.Thorough)); err != nil {
			return s, err
		}
	}
	f.Result = outcome.Result
	f.Result.Opcodes = nil
	if f.Order == "" && len(f.Result.Orders) > 0 {
		f.Order = f.Result.Orders[0]
	}
	// The order of a tool lies in its command line or in the text.
	if tool, ok := f.Target.(judge.Tool); ok && f.Result.Verdict != verdict.Order {
		f.Target, f.Order = tool.InOrder(f.Order), ""
	}
	if s.failure = f; outcome.Failing != nil {
		s.module, s.text = outcome.Failing, irtext.Print(outcome.Failing)
	}
	if kind := f.Result.Verdict; kind == verdict.OK || kind == verdict.Unknown || kind == verdict.Slow && o.Known == nil {
		return s, s.noFailure(o)
	}
	return s, nil
}

func (s state) noFailure(o Options) error {
	r := s.failure.Result
	message := fmt.Sprintf("%s is %s on %s", o.name(), r.Verdict, commandOf(s.failure).Target())
	if r.Reason != "" {
		message += ": " + r.Reason
	}
	return &NoFailureError{r, message}
}
