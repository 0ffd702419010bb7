package inprocess

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	// Time is counted in ticks, so that a machine that was suspended has lost only one.
	ticksPerLimit = 10
	// blockedLimits is how many limits a run may last without using the CPU, as in a deadlock.
	blockedLimits = 3
	stackSamples  = 8
)

// ending is how a run ended.
type ending struct {
	output  []byte
	refusal error
	failure verdict.Result
}

func (t Target) run(ctx context.Context, program []byte) ending {
	running, stop := context.WithCancel(ctx)
	defer stop()
	header, ended := make(chan string, 1), make(chan ending, 1)
	go t.call(running, slices.Clone(program), header, ended)

	ticker := time.NewTicker(max(t.limit/ticksPerLimit, time.Millisecond))
	defer ticker.Stop()
	start := processTime()
	for ticks := range blockedLimits * ticksPerLimit {
		if ticks >= ticksPerLimit && processTime()-start >= t.limit {
			break
		}
		select {
		case e := <-ended:
			return e
		case <-ctx.Done():
			return ending{refusal: ctx.Err()}
		case <-ticker.C:
		}
	}
	frames := sharedFrames(<-header)
	if len(ended) > 0 {
		return <-ended
	}
	return ending{failure: verdict.Result{
		Verdict: verdict.Hang, Evidence: verdict.Timeout, Reason: fmt.Sprintf("still running after %v", t.limit), Frames: frames,
	}}
}

// call is the goroutine of one run. It first sends how its stack begins in a dump of all goroutines.
func (t Target) call(ctx context.Context, program []byte, header chan<- string, ended chan<- ending) {
	var start [64]byte
	runtime.Stack(start[:], false)
	id, _, _ := bytes.Cut(start[:], []byte("["))
	header <- string(id)
	returned := false
	defer func() {
		if returned {
			return
		}
		// Without a panic the optimizer has ended its goroutine, as testing's Fatal does.
		message, call := "runtime.Goexit was called", "\nruntime.Goexit("
		p := recover()
		if p != nil {
			message, _, _ = strings.Cut(fmt.Sprint("panic: ", p), "\n")
			call = "\npanic("
		}
		_, below, _ := strings.Cut(string(debug.Stack()), call)
		ended <- ending{failure: verdict.Result{Verdict: verdict.Crash, Reason: message, Frames: framesOf(below)}}
	}()
	output, err := t.optimize(ctx, program)
	returned = true
	ended <- ending{output: output, refusal: err}
}

func processTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// sharedFrames returns the frames that several samples of a goroutine share, innermost first.
func sharedFrames(header string) (shared []string) {
	dump := make([]byte, 1<<20)
	for i := range stackSamples {
		_, stack, _ := strings.Cut(string(dump[:runtime.Stack(dump, true)]), "\n"+header)
		frames := framesOf(stack)
		if i == 0 {
			shared = frames
		}
		shared = slices.DeleteFunc(shared, func(f string) bool { return !slices.Contains(frames, f) })
		time.Sleep(100 * time.Microsecond)
	}
	return shared
}

// framesOf names the optimizer's functions in a dump of a stack whose first line is to be skipped.
func framesOf(stack string) (frames []string) {
	_, stack, _ = strings.Cut(stack, "\n")
	for line := range strings.Lines(stack) {
		arguments := strings.LastIndex(line, "(")
		if line == "\n" || strings.Contains(line, "/inprocess.Target.call(") {
			break
		}
		if line[0] != '\t' && arguments > 0 && !strings.HasPrefix(line, "runtime.") {
			frames = append(frames, line[strings.LastIndex(line[:arguments], "/")+1:arguments])
		}
	}
	return frames
}
