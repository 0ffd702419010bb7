package ending

import (
	"cmp"
	"context"
	"fmt"

	"github.com/dustin/go-humanize"

	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
)

// memoryPerOp is more than a compiler should need for an instruction.
const memoryPerOp = 32 << 10

// growth judges a run that reached the memory limit.
func (j Judge) growth(ctx context.Context, last Run) (verdict.Result, error) {
	limit := humanize.IBytes(j.Limits.Memory)
	const toolItself = 128 << 20
	size := j.Size("")
	if j.Limits.Memory < toolItself+uint64(size.count)*memoryPerOp && last.Complaint.Kind != diagnose.OutOfMemory {
		return unknown(fmt.Sprintf("%s of memory is too little for %v: raise --memory", limit, size)), nil
	}
	if last.Place == "" {
		last, err := j.narrowed(ctx, last)
		return j.outgrown(ctx, last), err
	}
	// A build holds much more than its IR, so only standing still tells that it would never have enough.
	early, err := j.sample(ctx, last.CPU/2)
	if err != nil || !samePlace(early, last) {
		return slow(last, "it used up "+limit+" of memory while it was still making progress: raise --memory"), err
	}
	return j.outgrown(ctx, last), nil
}

// narrowed tells by shorter runs where memory grew, if tracing has not.
func (j Judge) narrowed(ctx context.Context, last Run) (Run, error) {
	at := min(last.CPU/2, 4*Startup)
	if at <= Startup || j.Opaque || staysPut(last) && last.Function != "" {
		return last, nil
	}
	early, err := j.sample(ctx, at)
	if err != nil || !samePlace(early, last) {
		return last, err
	}
	last.Pass, last.Function = cmp.Or(early.Pass, last.Pass), cmp.Or(early.Function, last.Function)
	last.Frames, err = j.sharedFrames(ctx, at, early, last)
	return last, err
}

// outgrown returns a run that used up its memory as a hang.
func (j Judge) outgrown(ctx context.Context, r Run) verdict.Result {
	result := hang(r)
	result.Evidence = verdict.Growth
	result.Reason = "memory grew to the limit of " + humanize.IBytes(j.Limits.Memory) + j.whereabouts(ctx, r)
	return result
}
