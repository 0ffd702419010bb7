package external

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
	"github.com/fixpoint/fixpoint/oracle/internal/driver"
)

const (
	// startup is well past the CPU time that a tool needs to start and compile a small function.
	startup = 60 * time.Millisecond
	// onePassPerOp is more than any one pass should spend on an instruction.
	onePassPerOp = 50 * time.Microsecond
	// memoryPerOp is more than a compiler should need for an instruction.
	memoryPerOp = 32 << 10
)

// watch has a run watched from when the tool has started.
func (t *Tool) watch(size int, quick bool) judge.Watch {
	start := cmp.Or(t.driver.Startup(), startup)
	return judge.Watch{From: start + start/4, Size: size, Quick: quick}
}

// hang returns a run that was stopped as a hang, with what repeats in it.
func hang(r driver.Run) verdict.Result {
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
func staysPut(r driver.Run) bool {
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

// judgeTimeout tells a hang from slow progress. Short of a cycle, a hang stays in one pass on one function for
// at least half the time limit, which must be far more than that function's size explains.
func (t *Tool) judgeTimeout(ctx context.Context, p judge.Program, last driver.Run) (verdict.Result, error) {
	if last.Seen.ToTheEnd && last.Seen.Advancing() && !last.Seen.Cycle {
		// It may have got stuck late.
		limit := t.driver.Limits().CPU
		in := judge.Invocation{Input: p.Text, CPU: limit + limit/2, Dump: true, Discard: true, Watch: t.watch(size(p, ""), false)}
		longer, err := t.driver.Run(ctx, in)
		switch {
		case err != nil:
			return verdict.Result{}, err
		case longer.Ending == judge.Finished:
			return t.finishedLater(last), nil
		case longer.Ending != judge.OutOfTime || longer.Seen.Advancing() || !longer.Seen.Cycle && !samePlace(longer, last):
			return t.advancing(last), nil
		}
		last = longer
	}
	switch named := last.Function != "" && !strings.Contains(last.Pass, ","); {
	case last.Seen.Cycle:
		result := hang(last)
		if len(result.Steps) == 0 {
			result.Reason += t.whereabouts(ctx, last)
		}
		return result, nil
	case !t.traits().Standard || staysPut(last) && named:
		return t.stuck(ctx, p, last), nil
	}
	return t.judgeBySamples(ctx, p, last)
}

func (t *Tool) finishedLater(r driver.Run) verdict.Result {
	return slow(r, fmt.Sprintf("time ran out after %v, but another run finished", t.driver.Limits().CPU))
}

func (t *Tool) advancing(r driver.Run) verdict.Result {
	return slow(r, fmt.Sprintf("time ran out after %v while it was still making progress", t.driver.Limits().CPU))
}

// whereabouts says what kept running, or why that was not seen.
func (t *Tool) whereabouts(ctx context.Context, r driver.Run) string {
	switch {
	case r.Seen.Untraced != nil:
		return "; it has no steps: " + r.Seen.Untraced.Error()
	case !staysPut(r):
		return ""
	}
	if source := t.driver.Source(ctx, r.Seen.Calls); source != "" {
		return fmt.Sprintf(", in one call of %s, at %s", r.Lasting[0], source)
	}
	return ", in one call of " + r.Lasting[0]
}

func (t *Tool) stuck(ctx context.Context, p judge.Program, r driver.Run) verdict.Result {
	limit, n := t.driver.Limits().CPU, size(p, r.Function)
	if limit/2 < time.Duration(n)*onePassPerOp || limit < 2*startup {
		return slow(r, fmt.Sprintf("time ran out after %v, which is too little for %d instructions: raise --timeout", limit, n))
	}
	result := hang(r)
	result.Evidence, result.Reason = verdict.Timeout, fmt.Sprintf("still running after %v of CPU time%s", limit, t.whereabouts(ctx, r))
	return result
}

// judgeGrowth judges a run that reached the memory limit.
func (t *Tool) judgeGrowth(ctx context.Context, p judge.Program, last driver.Run) (verdict.Result, error) {
	limit := humanize.IBytes(t.driver.Limits().Memory)
	const toolItself = 128 << 20
	if n := size(p, ""); t.driver.Limits().Memory < toolItself+uint64(n)*memoryPerOp && last.Complaint.Kind != diagnose.OutOfMemory {
		return unknown(fmt.Sprintf("%s of memory is too little for %d instructions: raise --memory", limit, n)), nil
	}
	var err error
	if at := min(last.CPU/2, 4*startup); at > startup && t.traits().Standard && (!staysPut(last) || last.Function == "") {
		var early driver.Run
		if early, err = t.sample(ctx, p, at); err == nil && samePlace(early, last) {
			last.Pass, last.Function = cmp.Or(early.Pass, last.Pass), cmp.Or(early.Function, last.Function)
			last.Frames, err = t.sharedFrames(ctx, p, at, early, last)
		}
	}
	result := hang(last)
	result.Evidence, result.Reason = verdict.Growth, "memory grew to the limit of "+limit+t.whereabouts(ctx, last)
	return result, err
}

func located(kind verdict.Kind, r driver.Run) verdict.Result {
	return verdict.Result{Verdict: kind, Reason: r.Message, Pass: r.Pass, Function: r.Function, Frames: r.Frames}
}

func slow(r driver.Run, reason string) verdict.Result {
	return verdict.Result{Verdict: verdict.Slow, Reason: reason, Pass: r.Pass, Function: r.Function}
}

func unknown(reason string) verdict.Result {
	return verdict.Result{Verdict: verdict.Unknown, Reason: reason}
}
