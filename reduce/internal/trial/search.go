package trial

import (
	"context"
	"iter"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// AnyMiscompile returns the first candidate that a target miscompiles without the help of undef, or nil. Unlike a
// [Trial], it knows of no failure beforehand.
func AnyMiscompile(ctx context.Context, target judge.Target, candidates iter.Seq[*ir.Module]) (*ir.Module, error) {
	t := newTrial(anyMiscompile{target}, verdict.Result{}, 1)
	r, err := t.race(ctx, candidates)
	if err != nil || r.winner == nil {
		return nil, err
	}
	return r.winner.module, nil
}

type anyMiscompile struct{ target judge.Target }

func (anyMiscompile) capacity(int) int { return miscompileCapacity }

func (anyMiscompile) accept(candidate, verdict.Result) {}

func (e anyMiscompile) examine(ctx context.Context, batch []candidate, _ int) (answer, error) {
	programs := make([]*ir.Module, len(batch))
	for i, next := range batch {
		programs[i] = tagged(next.module, i)
	}
	outcomes, err := e.target.CheckBatch(ctx, programs, judge.Options{Orders: []string{judge.Written}, Effort: judge.Quick})
	for i, outcome := range outcomes {
		if outcome.Verdict == verdict.Miscompile && (outcome.Witness == nil || !outcome.Witness.Undef) {
			return answer{winner: &batch[i]}, nil
		}
	}
	return answer{}, err
}
