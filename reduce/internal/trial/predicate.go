package trial

import (
	"context"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// A Predicate judges the text of one candidate. It may be called from several goroutines.
type Predicate func(ctx context.Context, text []byte) (bool, error)

// Of returns the trial that asks a predicate.
func Of(holds Predicate, jobs int) *Trial {
	return newTrial(holds, verdict.Result{}, jobs)
}

func (Predicate) capacity(int) int { return 0 }

func (Predicate) accept(candidate, verdict.Result) {}

func (p Predicate) examine(ctx context.Context, batch []candidate, _ int) (answer, error) {
	holds, err := p(ctx, batch[0].text)
	if err != nil || !holds {
		return answer{}, err
	}
	return answer{winner: &batch[0]}, nil
}
