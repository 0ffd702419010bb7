package reduce

import (
	"context"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce/internal/shrink"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// A Test says whether a program is still interesting. With several jobs it is called from several goroutines.
type Test func(ctx context.Context, program []byte) (bool, error)

// While shrinks LLVM or MLIR text while a test holds. Of the options it heeds Name, Jobs, Progress and Activity, and its cases
// have no target and no result. It ends as [Reduce] does.
func While(ctx context.Context, test Test, program []byte, o Options) (Reduction, error) {
	input, err := read(ctx, nil, program, o)
	if err != nil {
		return Reduction{}, err
	}
	m, text := input.Module, input.Text
	o.turnTo("checking that it fails")
	holds, err := test(ctx, text)
	if err != nil {
		return Reduction{}, err
	}
	if !holds {
		return Reduction{}, &NoFailureError{oracle.Result{Verdict: oracle.OK}, "the test does not find " + o.name() + " interesting"}
	}
	r := Reduction{Case: Case{Text: text, Instructions: m.Size()}, Original: m.Size(), fuzzed: isFuzzed(text)}
	o.report(r.Case)
	t, options := trial.Of(trial.Predicate(test), o.Jobs), shrinkOptions(m, !llvm.HasOpaquePointers(text))
	options.KeepTriple = true
	options.Accepted = func(m *ir.Module) {
		r.Case = Case{Text: irtext.Print(m), Instructions: countInstructions(m)}
		o.report(r.Case)
	}
	o.turnTo("shrinking")
	_, err = shrink.Module(ctx, m, t.First, options)
	for i := 1; i < repeats && err == nil && !r.Flaky; i++ {
		var holds bool
		holds, err = test(ctx, r.Text)
		r.Flaky = err == nil && !holds
	}
	if err != nil && ctx.Err() == nil {
		return Reduction{}, err
	}
	r.Candidates, r.Interrupted = t.Tried, err != nil
	return r, nil
}
