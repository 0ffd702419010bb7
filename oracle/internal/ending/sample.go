package ending

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
)

const (
	// A frame belongs to the loop once this many samples in a row agree on it.
	agreeingSamples = 5
	mostSamples     = 12
)

// sample stops the tool after some CPU time to see where it is.
func (j Judge) sample(ctx context.Context, cpu time.Duration) (Run, error) {
	return j.Rerun(ctx, cpu, false)
}

// samePlace compares what both dumps tell. One that came out empty tells nothing.
func samePlace(a, b Run) bool {
	if a.Place != b.Place {
		return false
	}
	if a.Function != "" && b.Function != "" {
		return a.Function == b.Function && strings.Contains(b.Pass, a.Pass)
	}
	return len(a.Frames) == 0 || len(b.Frames) == 0 || a.Frames[len(a.Frames)-1] == b.Frames[len(b.Frames)-1]
}

// bySamples tells a hang from slow progress where tracing has not, by the stacks of shorter runs.
func (j Judge) bySamples(ctx context.Context, last Run) (verdict.Result, error) {
	limit := j.Limits.CPU
	for at := min(limit/2, Startup+j.Size("").onePass/4); ; {
		early, err := j.sample(ctx, at)
		switch {
		case err != nil:
			return verdict.Result{}, err
		case early.Ending == judge.Finished:
			return j.finishedLater(last), nil
		case early.Ending == judge.OutOfTime && samePlace(early, last) && (early.Dumped && (early.Pass != "" || len(early.Frames) > 0) || at >= limit/2):
			if last.Function == "" || strings.Contains(last.Pass, ",") {
				last.Pass, last.Function = cmp.Or(early.Pass, last.Pass), early.Function
			}
			if !staysPut(last) {
				last.Frames, err = j.sharedFrames(ctx, min(at, limit), early, last)
			}
			return j.stuck(ctx, last), err
		case at > limit:
			return j.advancing(last), nil
		case at >= limit/2:
			at = limit + limit/2 // it may have got stuck only just before time ran out
		default:
			at = min(limit/2, 3*at)
		}
	}
}

// sharedFrames samples until the frames that all samples share have settled. The innermost frames of a loop differ each time.
func (j Judge) sharedFrames(ctx context.Context, at time.Duration, early, last Run) ([]string, error) {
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
		// Every sample has the entry of the pass, so more of them cannot narrow that down.
		onlyEntry := len(shared) == 1 && strings.Contains(shared[0], "::run")
		if onlyEntry || agreed == agreeingSamples || n == mostSamples || len(shared) == 0 && (known || n > 1) {
			return slices.Clip(shared), nil
		}
		var err error
		next, err = j.sample(ctx, at+time.Duration(n)*time.Millisecond)
		if err != nil {
			return nil, err
		}
	}
}
