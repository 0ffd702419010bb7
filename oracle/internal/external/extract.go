package external

import (
	"context"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
)

// failingPart returns the failing function of a large program with what it needs, if that fails too, and otherwise the
// program. Finding the pass takes a dozen runs, which then cost next to nothing. The failure gains the function's name.
func (t *Tool) failingPart(ctx context.Context, p judge.Program, failure verdict.Result) (_ judge.Program, _ verdict.Result, err error) {
	if failure.Verdict == verdict.Hang || !llvm.IsWorthExtracting(p.Module) {
		return p, failure, nil
	}
	if failure.Function == "" && verdict.IsInvalidOutput(failure) {
		var invalid ending.Run
		invalid.Complaint.Kind = diagnose.InvalidOutput
		failure.Function, err = t.driver.Culprit(ctx, judge.Invocation{Input: p.Text, Dump: true, Fixpoint: judge.TwoIterations}, invalid)
	}
	m := llvm.Extract(p.Module, failure.Function)
	if err != nil || m == nil {
		return p, failure, err
	}
	part := printed(m)
	fails, err := t.failsLike(ctx, part, failure, t.driver.Limits().CPU)
	if fails {
		return part, failure, err
	}
	return p, failure, err
}
