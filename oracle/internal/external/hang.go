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
	// tangled is the number of pieces of one value from which a scheduler's quadratic work on them dominates.
	tangled = 50
	// bytesPerOp sizes text that could not be read.
	bytesPerOp = 60
)

// subject is a program as it goes to the tool. Its module is nil if Fixpoint could not read the text.
type subject struct {
	text   []byte
	module *ir.Module
}

// size counts the instructions of the named function, or of the whole program if there is no such function.
func (s subject) size(function string) (size int) {
	if s.module == nil {
		return len(s.text) / bytesPerOp
	}
	funcs := s.module.Funcs
	if f := s.module.Func(function); f != nil {
		funcs = []*ir.Func{f}
	}
	for _, f := range funcs {
		for op := range f.Ops() {
			n := members(op.Type())
			size += n + n*n/tangled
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

// logsPasses reports whether the tool must be asked to log its passes, since its dump did not name the place.
func (t *Tool) logsPasses(r run) bool { return t.family == judge.Opt && r.Function == "" }

// sample stops the tool after some CPU time to see where it is.
func (t *Tool) sample(ctx context.Context, s subject, cpu time.Duration, logPasses bool) (run, error) {
	in := judge.Invocation{Input: s.text, CPU: cpu, Dump: true, Discard: true}
	if logPasses {
		in.Extra = []string{logPassesOption}
	}
	return t.run(ctx, in)
}

// samePlace compares what both dumps tell. One that came out empty tells nothing.
func samePlace(a, b run) bool {
	if a.Function != "" && b.Function != "" {
		return a.Function == b.Function && a.Pass == b.Pass
	}
	return len(a.Frames) == 0 || len(b.Frames) == 0 || a.Frames[len(a.Frames)-1] == b.Frames[len(b.Frames)-1]
}

// judgeTimeout tells a hang from slow progress: a hang stays in one pass on one function for at least half
// the time limit, which must be far more than that function's size explains.
func (t *Tool) judgeTimeout(ctx context.Context, s subject, last run) (verdict.Result, error) {
	if t.family == judge.Filter {
		return t.stuck(s, last), nil
	}
	limit, logPasses := t.limits.CPU, t.logsPasses(last)
	for at := min(limit/2, startup+time.Duration(s.size(""))*onePassPerOp/4); ; {
		early, err := t.sample(ctx, s, at, logPasses)
		switch {
		case err != nil:
			return verdict.Result{}, err
		case early.Ending == judge.Finished:
			return slow(last, fmt.Sprintf("time ran out after %v, but another run finished", limit)), nil
		case early.Ending == judge.OutOfTime && samePlace(early, last) && (early.dumped && (early.Pass != "" || len(early.Frames) > 0) || at >= limit/2):
			if last.Function == "" {
				last.Pass, last.Function = cmp.Or(early.Pass, last.Pass), early.Function
			}
			last.Frames, err = t.sharedFrames(ctx, s, min(at, limit), early, last)
			return t.stuck(s, last), err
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
func (t *Tool) sharedFrames(ctx context.Context, s subject, at time.Duration, early, last run) ([]string, error) {
	shared, known := last.Frames, last.dumped
	for n, agreed, next := 1, 0, early; ; n++ {
		if next.Ending == judge.OutOfTime && samePlace(next, last) && next.dumped {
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
		if next, err = t.sample(ctx, s, at+time.Duration(n)*time.Millisecond, false); err != nil {
			return nil, err
		}
	}
}

func (t *Tool) stuck(s subject, r run) verdict.Result {
	limit, size := t.limits.CPU, s.size(r.Function)
	if limit/2 < time.Duration(size)*onePassPerOp || limit < 2*startup {
		return slow(r, fmt.Sprintf("time ran out after %v, which is too little for %d instructions: raise --timeout", limit, size))
	}
	result := located(verdict.Hang, r)
	result.Evidence, result.Reason = verdict.Timeout, fmt.Sprintf("still running after %v of CPU time", limit)
	return result
}

// judgeGrowth judges a run that reached the memory limit.
func (t *Tool) judgeGrowth(ctx context.Context, s subject, last run) (verdict.Result, error) {
	limit := humanize.IBytes(t.limits.Memory)
	const toolItself = 128 << 20
	if size := s.size(""); t.limits.Memory < toolItself+uint64(size)*memoryPerOp && last.message.Kind != diagnose.OutOfMemory {
		return unknown(fmt.Sprintf("%s of memory is too little for %d instructions: raise --memory", limit, size)), nil
	}
	var err error
	if at := min(last.CPU/2, 4*startup); at > startup && t.family != judge.Filter {
		var early run
		if early, err = t.sample(ctx, s, at, t.logsPasses(last)); err == nil && samePlace(early, last) {
			last.Pass, last.Function = cmp.Or(early.Pass, last.Pass), cmp.Or(early.Function, last.Function)
			last.Frames, err = t.sharedFrames(ctx, s, at, early, last)
		}
	}
	result := located(verdict.Hang, last)
	result.Evidence, result.Reason = verdict.Growth, "memory grew to the limit of "+limit
	return result, err
}

func located(kind verdict.Kind, r run) verdict.Result {
	return verdict.Result{Verdict: kind, Reason: r.Message, Pass: r.Pass, Function: r.Function, Frames: r.Frames}
}

func slow(r run, reason string) verdict.Result {
	return verdict.Result{Verdict: verdict.Slow, Reason: reason, Pass: r.Pass, Function: r.Function}
}

func unknown(reason string) verdict.Result {
	return verdict.Result{Verdict: verdict.Unknown, Reason: reason}
}
