package trial

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Failure is what a reduction must keep.
type Failure struct {
	Target judge.Target
	// Order is the order that fails, or empty for the target's own.
	Order  string
	Result verdict.Result
}

// Options returns the options of a check that looks for this failure and no further.
func (f Failure) Options(effort judge.Effort) judge.Options {
	kind := f.Result.Verdict
	o := judge.Options{Effort: effort, Hint: f.Result.Witness, Costs: !kind.IsFailure()}
	if kind == verdict.Hang || kind == verdict.Crash {
		o.Effort = judge.Skip
	}
	switch _, external := f.Target.(judge.Tool); {
	case kind == verdict.Order: // it shows only when all orders run
	case f.Order != "":
		o.Orders = []string{f.Order}
	case external && kind != "":
		o.Orders = []string{judge.Written}
	}
	return o
}

// Confirm checks a program under the full limits, and reports whether it shows the same bug.
func (f Failure) Confirm(ctx context.Context, text []byte) (verdict.Result, bool, error) {
	outcome, err := f.Target.Check(ctx, judge.Program{Text: text}, f.Options(judge.Thorough))
	if err != nil {
		return outcome.Result, false, ignoreRejection(err)
	}
	result, same := f.Recognize(ctx, outcome.Result, text)
	return result, same, ctx.Err()
}

// Recognize reports whether the result of a program is this failure. Where only the frames of a hang speak against
// it, the program is sampled some more, and loses the frames that its samples had in common by chance.
func (f Failure) Recognize(ctx context.Context, r verdict.Result, text []byte) (verdict.Result, bool) {
	const samples, cpu = 4, 150 * time.Millisecond
	tool, external := f.Target.(judge.Tool)
	doubtful := external && r.Verdict == verdict.Hang && f.Result.Verdict == verdict.Hang && samePass(r.Pass, f.Result.Pass)
	for i := 0; doubtful && i < samples && !SameBug(r, f.Result); i++ {
		run, _ := tool.Run(ctx, judge.Invocation{Input: text, CPU: cpu, Dump: true, Discard: true}) // a failed run tells nothing
		r.Frames = stillShared(r.Frames, r.Pass, run)
	}
	return verdict.Signed(r), SameBug(r, f.Result)
}

// stillShared returns the frames that one more sample of a pass has too. A loop in code with no exported name has none.
func stillShared(frames []string, pass string, run judge.Execution) []string {
	if run.Ending != judge.OutOfTime || !samePass(run.Pass, pass) || !bytes.Contains(run.Stderr, []byte("Stack dump")) {
		return frames
	}
	return slices.DeleteFunc(slices.Clone(frames), func(frame string) bool { return !slices.Contains(run.Frames, frame) })
}

// New returns the cheapest trial that can tell this failure, which the given program shows.
func New(ctx context.Context, f Failure, m *ir.Module, text []byte, jobs func() int) (*Trial, error) {
	best := candidate{module: m, text: text}
	if tool, ok := f.Target.(judge.Tool); ok {
		if r, err := newRuns(ctx, tool, f.Result, best); err != nil || r != nil {
			return newTrial(r, f.Result, jobs), err
		}
	} else {
		jobs = oneJob // a check in this process is over before a second one could start
	}
	c, err := newChecks(ctx, f, best)
	return newTrial(c, f.Result, jobs), err
}

func oneJob() int { return 1 }

// Suggests reports whether a program seems to show the failure. Unlike Confirm, it does not wait out a hang.
func (f Failure) Suggests(ctx context.Context, m *ir.Module) (bool, error) {
	text := irtext.Print(m)
	if f.Result.Verdict != verdict.Hang {
		_, same, err := f.Confirm(ctx, text)
		return same, err
	}
	t, err := New(ctx, f, m, text, oneJob)
	if err != nil {
		return false, err
	}
	first, err := t.First(ctx, slices.Values([]*ir.Module{m}))
	return first == 0, err
}

// Sample runs the tool for some CPU time, and returns the hang that it may be in if it is still running.
func Sample(ctx context.Context, tool judge.Tool, text []byte, cpu time.Duration) (verdict.Result, bool) {
	in := judge.Invocation{Input: text, CPU: cpu, Dump: true, Discard: true}
	if tool.Profile().Family == judge.Opt {
		in.Extra = []string{logPasses}
	}
	run, err := tool.Run(ctx, in)
	return resultOf(run), err == nil && run.Ending == judge.OutOfTime
}
