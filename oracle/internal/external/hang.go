package external

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fixpoint/fixpoint/internal/ir"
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
	// A frame belongs to the loop once this many samples in a row agree on it.
	agreeingSamples = 5
	mostSamples     = 12
	// quadraticFrom is the number of pieces of one value from which a scheduler's quadratic work on them dominates.
	quadraticFrom = 50
	// bytesPerOp sizes text that could not be read.
	bytesPerOp = 60
)

// size counts the instructions of the named function, or of the whole program if there is no such function.
func size(p judge.Program, function string) (size int) {
	if p.Module == nil {
		return len(p.Text) / bytesPerOp
	}
	funcs := p.Module.Funcs
	if f := p.Module.Func(function); f != nil {
		funcs = []*ir.Func{f}
	}
	for _, f := range funcs {
		for op := range f.Ops() {
			n := members(op.Type())
			size += n + n*n/quadraticFrom
		}
	}
	return size
}

// members counts the scalars in a type, since compilers take an aggregate or a long vector apart.
func members(t ir.Type) (n int) {
	const most, lanesAtOnce = 1 << 16, 16
	if t.Kind() == ir.ArrayKind {
		return int(min(most, max(1, min(most, t.Len())*uint64(members(t.Elem())))))
	}
	for _, field := range t.Fields() {
		n += members(field)
	}
	return max(1, min(most, n), t.Lanes()/lanesAtOnce)
}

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

// judgeTimeout tells a hang from slow progress: a hang stays in one pass on one function for at least half
// the time limit, which must be far more than that function's size explains.
func (t *Tool) judgeTimeout(ctx context.Context, p judge.Program, last driver.Run) (verdict.Result, error) {
	if !t.traits().Standard {
		return t.stuck(p, last), nil
	}
	limit := t.driver.Limits().CPU
	for at := min(limit/2, startup+time.Duration(size(p, ""))*onePassPerOp/4); ; {
		early, err := t.sample(ctx, p, at)
		switch {
		case err != nil:
			return verdict.Result{}, err
		case early.Ending == judge.Finished:
			return slow(last, fmt.Sprintf("time ran out after %v, but another run finished", limit)), nil
		case early.Ending == judge.OutOfTime && samePlace(early, last) && (early.Dumped && (early.Pass != "" || len(early.Frames) > 0) || at >= limit/2):
			if last.Function == "" || strings.Contains(last.Pass, ",") {
				last.Pass, last.Function = cmp.Or(early.Pass, last.Pass), early.Function
			}
			last.Frames, err = t.sharedFrames(ctx, p, min(at, limit), early, last)
			return t.stuck(p, last), err
		case at > limit:
			return slow(last, fmt.Sprintf("time ran out after %v while it was still making progress", limit)), nil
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
			if agreed, known = agreed+1, true; len(narrowed) != len(shared) {
				shared, agreed = narrowed, 0
			}
		}
		// No sample can lack the entry of the pass.
		onlyEntry := len(shared) == 1 && strings.Contains(shared[0], "::run")
		if onlyEntry || agreed == agreeingSamples || n == mostSamples || len(shared) == 0 && (known || n > 1) {
			return slices.Clip(shared), nil
		}
		var err error
		if next, err = t.sample(ctx, p, at+time.Duration(n)*time.Millisecond); err != nil {
			return nil, err
		}
	}
}

func (t *Tool) stuck(p judge.Program, r driver.Run) verdict.Result {
	limit, n := t.driver.Limits().CPU, size(p, r.Function)
	if limit/2 < time.Duration(n)*onePassPerOp || limit < 2*startup {
		return slow(r, fmt.Sprintf("time ran out after %v, which is too little for %d instructions: raise --timeout", limit, n))
	}
	result := located(verdict.Hang, r)
	result.Evidence, result.Reason = verdict.Timeout, fmt.Sprintf("still running after %v of CPU time", limit)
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
	if at := min(last.CPU/2, 4*startup); at > startup && t.traits().Standard {
		var early driver.Run
		if early, err = t.sample(ctx, p, at); err == nil && samePlace(early, last) {
			last.Pass, last.Function = cmp.Or(early.Pass, last.Pass), cmp.Or(early.Function, last.Function)
			last.Frames, err = t.sharedFrames(ctx, p, at, early, last)
		}
	}
	result := located(verdict.Hang, last)
	result.Evidence, result.Reason = verdict.Growth, "memory grew to the limit of "+limit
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
