package ending

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Startup is well past the CPU time that a tool needs to start and compile a small function.
const Startup = 60 * time.Millisecond

// hang returns a run that was stopped as a hang, with what repeats in it.
func hang(r Run) verdict.Result {
	result, seen := located(verdict.Hang, r), r.Seen
	result.Steps, result.Repeats = seen.Steps, seen.Repeats
	if seen.Cycle {
		result.Evidence, result.Reason = verdict.Cycle, cycleReason(seen.Steps)
	}
	if staysPut(r) {
		// Rewrites that were not understood may be those of any bug in the pass.
		result.Frames = r.Lasting
		if len(result.Repeats) == 0 && !seen.Rewriting {
			result.Repeats = []string{verdict.Top(r.Lasting)}
		}
	}
	return result
}

// staysPut reports whether one call of the tool's own was seen to keep running until the run was ended.
func staysPut(r Run) bool {
	return (r.Seen.Cycle || r.Seen.ToTheEnd || r.Ending == judge.OutOfMemory) && len(r.Lasting) > 0 && !r.Seen.Advancing()
}

func cycleReason(steps []verdict.Step) string {
	if len(steps) == 0 {
		return "the compiler keeps coming back to the very same state, and rewrites nothing"
	}
	reason := fmt.Sprintf("the same %d rewrites recur without end", len(steps)-1)
	if len(steps) <= 2 {
		reason = "the same rewrite recurs without end"
	}
	if steps[0].IR != steps[len(steps)-1].IR {
		return reason + ", and the program grows"
	}
	return reason
}

// timeout tells a hang from slow progress. Short of a cycle, a hang stays in one pass on one function for
// at least half the time limit, which must be far more than that function's size explains.
func (j Judge) timeout(ctx context.Context, last Run) (verdict.Result, error) {
	if last.Seen.ToTheEnd && last.Seen.Advancing() && !last.Seen.Cycle {
		// It may have got stuck only just before time ran out.
		limit := j.Limits.CPU
		longer, err := j.Rerun(ctx, limit+limit/2, true)
		switch {
		case err != nil:
			return verdict.Result{}, err
		case longer.Ending == judge.Finished:
			return j.finishedLater(last), nil
		case longer.Ending != judge.OutOfTime || longer.Seen.Advancing() || !longer.Seen.Cycle && !samePlace(longer, last):
			return j.advancing(last), nil
		}
		last = longer
	}
	named := last.Function != "" && !strings.Contains(last.Pass, ",")
	switch {
	case last.Seen.Cycle:
		return j.cycle(ctx, last), nil
	case j.Opaque || staysPut(last) && named || !last.Dumped && j.isTooLarge(last):
		return j.stuck(ctx, last), nil
	}
	return j.bySamples(ctx, last)
}

// cycle judges a run that was seen to go round.
func (j Judge) cycle(ctx context.Context, r Run) verdict.Result {
	result := hang(r)
	if len(result.Steps) == 0 {
		result.Reason += j.whereabouts(ctx, r)
	}
	return result
}

func (j Judge) finishedLater(r Run) verdict.Result {
	return slow(r, fmt.Sprintf("time ran out after %v, but another run finished", j.Limits.CPU))
}

func (j Judge) advancing(r Run) verdict.Result {
	return slow(r, fmt.Sprintf("time ran out after %v while it was still making progress", j.Limits.CPU))
}

// whereabouts says what kept running, or why that was not seen.
func (j Judge) whereabouts(ctx context.Context, r Run) string {
	switch {
	case r.Seen.Untraced != nil:
		return "; it has no steps: " + r.Seen.Untraced.Error()
	case !staysPut(r):
		return ""
	}
	if j.Source != nil {
		source := j.Source(ctx, r.Seen.Calls)
		if source != "" {
			return fmt.Sprintf(", in one call of %s, at %s", r.Lasting[0], source)
		}
	}
	return ", in one call of " + r.Lasting[0]
}

// isTooLarge reports whether a healthy pass could need half the time limit for the function at which a run was stopped.
func (j Judge) isTooLarge(r Run) bool {
	return j.Limits.CPU/2 < j.Size(r.Function).onePass || j.Limits.CPU < 2*Startup
}

// stuck judges a run that stayed in one place.
func (j Judge) stuck(ctx context.Context, r Run) verdict.Result {
	if j.isTooLarge(r) {
		return slow(r, fmt.Sprintf("time ran out after %v, which is too little for %v: raise --timeout", j.Limits.CPU, j.Size(r.Function)))
	}
	result := hang(r)
	result.Evidence, result.Reason = verdict.Timeout, fmt.Sprintf("still running after %v of CPU time%s", j.Limits.CPU, j.whereabouts(ctx, r))
	return result
}
