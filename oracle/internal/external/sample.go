package external

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
	"github.com/fixpoint/fixpoint/oracle/internal/driver"
)

const (
	// A frame belongs to the loop once this many samples in a row agree on it.
	agreeingSamples = 5
	mostSamples     = 12
)

// sample stops the tool after some CPU time to see where it is.
func (t *Tool) sample(ctx context.Context, p judge.Program, cpu time.Duration) (driver.Run, error) {
	return t.driver.Run(ctx, judge.Invocation{Input: p.Text, CPU: cpu, Dump: true, Discard: true})
}

// samePlace compares what both dumps tell. One that came out empty tells nothing.
func samePlace(a, b driver.Run) bool {
	if a.Function != "" && b.Function != "" {
		return a.Function == b.Function && strings.Contains(b.Pass, a.Pass)
	}
	return len(a.Frames) == 0 || len(b.Frames) == 0 || a.Frames[len(a.Frames)-1] == b.Frames[len(b.Frames)-1]
}

// judgeBySamples tells a hang from slow progress where tracing has not, by the stacks of shorter runs.
func (t *Tool) judgeBySamples(ctx context.Context, p judge.Program, last driver.Run) (verdict.Result, error) {
	limit := t.driver.Limits().CPU
	for at := min(limit/2, startup+time.Duration(size(p, ""))*onePassPerOp/4); ; {
		early, err := t.sample(ctx, p, at)
		switch {
		case err != nil:
			return verdict.Result{}, err
		case early.Ending == judge.Finished:
			return t.finishedLater(last), nil
		case early.Ending == judge.OutOfTime && samePlace(early, last) && (early.Dumped && (early.Pass != "" || len(early.Frames) > 0) || at >= limit/2):
			if last.Function == "" || strings.Contains(last.Pass, ",") {
				last.Pass, last.Function = cmp.Or(early.Pass, last.Pass), early.Function
			}
			if !staysPut(last) {
				last.Frames, err = t.sharedFrames(ctx, p, min(at, limit), early, last)
			}
			return t.stuck(ctx, p, last), err
		case at > limit:
			return t.advancing(last), nil
		case at >= limit/2:
			at = limit + limit/2 // it may have got stuck late
		default:
			at = min(limit/2, 3*at)
		}
	}
}

// sharedFrames samples until the frames that all samples share have settled. The top of a loop's stack is chance.
func (t *Tool) sharedFrames(ctx context.Context, p judge.Program, at time.Duration, early, last driver.Run) ([]string, error) {
	shared, known := last.Frames, last.Dumped
	for n, agreed, next := 1, 0, early; ; n++ {
		if next.Ending == judge.OutOfTime && samePlace(next, last) && next.Dumped {
			narrowed := next.Frames
			if known {
				narrowed = diagnose.Shared(shared, next.Frames)
			}
			agreed, known = agreed+1, true
			if len(narrowed) != len(shared) {
				shared, agreed = narrowed, 0
			}
		}
		// No sample can lack the entry of the pass.
		onlyEntry := len(shared) == 1 && strings.Contains(shared[0], "::run")
		if onlyEntry || agreed == agreeingSamples || n == mostSamples || len(shared) == 0 && (known || n > 1) {
			return slices.Clip(shared), nil
		}
		var err error
		next, err = t.sample(ctx, p, at+time.Duration(n)*time.Millisecond)
		if err != nil {
			return nil, err
		}
	}
}
