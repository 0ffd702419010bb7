package reduce

import (
	"context"
	"fmt"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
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
	r := Reduction{Original: input.Module.Size()}
	if input, err = establish(ctx, input, o); err != nil {
		return Reduction{}, err
	}
	s := &session{options: o, history: []judge.Case{input}}
	err = s.run(ctx)
	if err == nil {
		r.Others, err = s.confirmOthers(ctx)
	}
	if err == nil && !o.NoExplain {
		r.Explanation, err = explainFailure(ctx, s.best(), o)
	}
	if err != nil && ctx.Err() == nil {
		return Reduction{}, err
	}
	r.Case, r.Candidates, r.Flaky, r.Interrupted = signed(s.best()), s.tried, s.flaky, err != nil
	if r.Explanation != nil {
		r.Explanation.Opcodes, r.Explanation.Signature = r.Result.Opcodes, r.Result.Signature
		r.Result = r.Explanation.Result
	}
	return r, nil
}

// read returns a program as a case that has no result yet. A tool helps with bitcode and with syntax that only it knows.
func read(ctx context.Context, target judge.Target, program []byte, o Options) (c judge.Case, err error) {
	c.Name, c.Target = o.name(), target
	if c.Text, err = irfile.Decode(c.Name, program); err != nil {
		return c, err
	}
	if tool, ok := target.(judge.Tool); ok {
		c.Module, err = tool.Read(ctx, c.Program)
	} else {
		c.Module, err = irtext.ParseAny(c.Name, c.Text)
	}
	if err == nil && irfile.FormatOf("", c.Text).IsBinary() {
		c = withModule(c, c.Module)
	}
	return c, err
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

// establish gives a case its result. If only the permuted program fails, that takes the place of the written one.
func establish(ctx context.Context, c judge.Case, o Options) (_ judge.Case, err error) {
	var outcome judge.Outcome
	if c.Order = o.Order; o.Known != nil && o.Order != judge.Permuted {
		outcome.Result = *o.Known
	} else if outcome, err = c.Target.Check(ctx, c.Program, c.Options(judge.Thorough)); err != nil {
		return c, err
	}
	// A file that is given to be reduced and does not fail may need the order that is only imposed when asked for.
	if orders := c.Target.Profile().Orders; o.Known == nil && c.Order == "" && !outcome.Verdict.IsFailure() && orders[0] == judge.Reverse {
		other, err := c.Target.Check(ctx, c.Program, judge.Options{Orders: orders[1:]})
		if err != nil {
			return c, err
		} else if other.Verdict.IsFailure() {
			outcome = other
		}
	}
	c.Result = outcome.Result
	c.Result.Opcodes = nil
	if c.Order == "" && len(c.Result.Orders) > 0 {
		c.Order = c.Result.Orders[0]
	}
	// The order of a tool lies in its command line or in the text, unless it is imposed.
	if tool, ok := c.Target.(judge.Tool); ok && c.Result.Verdict != verdict.Order {
		if c.Target = tool.InOrder(c.Order); !c.Result.Imposed {
			c.Order = ""
		}
	}
	if outcome.Failing != nil {
		c = withModule(c, outcome.Failing)
	}
	if kind := c.Result.Verdict; kind == verdict.OK || kind == verdict.Unknown || kind == verdict.Slow && o.Known == nil {
		return c, noFailure(c)
	}
	return c, nil
}

func noFailure(c judge.Case) error {
	message := fmt.Sprintf("%s is %s on %s", c.Name, c.Result.Verdict, c.Target.Profile().Command)
	if c.Result.Reason != "" {
		message += ": " + c.Result.Reason
	}
	return &NoFailureError{c.Result, message}
}
