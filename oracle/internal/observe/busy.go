package observe

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

// Activity is what a process that is not seen to compile spends its time on.
type Activity struct {
	Process int
	Launch  proc.Launch
	// CPU is that of its busiest thread.
	CPU time.Duration
	// Call is the innermost one that all samples of that thread share. Its File is empty if the code is in no file.
	Call Call
	// Version is that of the LLVM in the call's file, if it has one.
	Version string
}

// Busiest samples the running thread that has used the most time, in a process or below it. It needs no symbols.
// The activity's Process is 0 if all threads sleep.
func Busiest(ctx context.Context, runner *proc.Runner, root int) (busiest Activity, err error) {
	// That is long enough to meet every process, and to take the samples.
	ctx, cancel := context.WithTimeout(ctx, 10*samplePause)
	defer cancel()
	var mu sync.Mutex
	var failure error
	err = runner.Follow(ctx, root, func(*proc.Member) bool { return true }, func(_ context.Context, m *proc.Member) {
		activity, err := activityOf(m)
		mu.Lock()
		defer mu.Unlock()
		failure = cmp.Or(failure, unlessEnded(err))
		if activity.CPU > busiest.CPU {
			busiest = activity
		}
	})
	return busiest, cmp.Or(err, failure)
}

func activityOf(m *proc.Member) (Activity, error) {
	const samples = 8
	running := slices.DeleteFunc(m.Threads(), func(t proc.Thread) bool { return !t.Running })
	if len(running) == 0 {
		return Activity{}, nil
	}
	thread := slices.MaxFunc(running, func(a, b proc.Thread) int { return cmp.Compare(a.CPU, b.CPU) })
	space, err := m.Space()
	if err != nil {
		return Activity{}, err
	}
	var shared []ptrace.Frame
	for range samples {
		err := ptrace.Visit(space, thread.ID, m.Watchdog(), func(t *ptrace.Tracee) error {
			frames := t.Stack(deepestStack)
			if len(frames) > 1 {
				shared = sharedCalls(shared, frames)
			}
			return nil
		})
		if err != nil {
			return Activity{}, err
		}
		time.Sleep(samplePause / 2)
	}
	a := Activity{Process: m.ID, Launch: m.Launch(), CPU: thread.CPU}
	if len(shared) > 0 {
		module, _ := space.ModuleAt(shared[0].PC)
		a.Call = Call{Symbol: space.NameAt(shared[0].Function), File: module.Path, Address: shared[0].PC - module.Bias}
		a.Version = releaseIn(module)
	}
	return a, nil
}

// sharedCalls returns the outer frames of a stack that the earlier samples, if there are any, have too.
func sharedCalls(earlier, frames []ptrace.Frame) []ptrace.Frame {
	if earlier == nil {
		return frames
	}
	n := 0
	for n < min(len(earlier), len(frames)) && earlier[len(earlier)-1-n].Function == frames[len(frames)-1-n].Function {
		n++
	}
	return frames[len(frames)-n:]
}
