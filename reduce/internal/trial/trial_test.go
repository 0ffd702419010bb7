package trial

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// byText finds the failure in each candidate that returns 7 or 9.
type byText struct {
	room           int
	batches, slack atomic.Int32
}

func (e *byText) capacity(int) int { return e.room }

func (e *byText) accept(candidate, verdict.Result) {}

func (e *byText) examine(_ context.Context, batch []candidate, slack int) (answer, error) {
	e.batches.Add(1)
	e.slack.Store(int32(slack))
	for i, c := range batch {
		if strings.Contains(string(c.text), "i8 7") || strings.Contains(string(c.text), "i8 9") {
			return answer{winner: &batch[i]}, nil
		}
	}
	return answer{}, nil
}

func returning(t *testing.T, values ...int) (modules []*ir.Module) {
	for _, v := range values {
		m, err := irtext.Parse("", fmt.Appendf(nil, "define i8 @f() {\n  ret i8 %d\n}\n", v))
		if err != nil {
			t.Fatal(err)
		}
		modules = append(modules, m)
	}
	return modules
}

func TestWinnerDoesNotDependOnJobsOrBatches(t *testing.T) {
	for _, jobs := range []int{1, 2, 8} {
		for _, room := range []int{0, 50, 1000} {
			trial := newTrial(&byText{room: room}, verdict.Result{}, jobs)
			first, err := trial.First(t.Context(), slices.Values(returning(t, 1, 2, 2, 3, 9, 7)))
			if first != 4 || err != nil || trial.Tried != 4 {
				t.Errorf("%d jobs, room for %d: the winner is %d after %d tries, %v", jobs, room, first, trial.Tried, err)
			}
		}
	}
}

func TestClearedCandidatesAreNotTriedAgain(t *testing.T) {
	e := &byText{room: 1000}
	trial := newTrial(e, verdict.Result{}, 1)
	for range 2 {
		first, err := trial.First(t.Context(), slices.Values(returning(t, 1, 2, 3)))
		if first != -1 || err != nil {
			t.Fatalf("the winner is %d, %v", first, err)
		}
	}
	if e.batches.Load() != 1 {
		t.Errorf("three small candidates took %d runs", e.batches.Load())
	}
}

func TestRefutedWinnerIsPassedOverWithMoreTime(t *testing.T) {
	e, candidates := &byText{}, returning(t, 9, 7)
	trial := newTrial(e, verdict.Result{}, 1)
	trial.Distrust(irtext.Print(candidates[0]))
	first, err := trial.First(t.Context(), slices.Values(candidates))
	if first != 1 || err != nil || e.slack.Load() != 1 {
		t.Errorf("the winner is %d with a slack of %d, %v", first, e.slack.Load(), err)
	}
}
