package observe

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// samplePause is a few hundred times what a sample takes. Where that is more, the pause grows to stay pauseFactor times as long.
const samplePause, pauseFactor = 50 * time.Millisecond, 200

// A host is one process that has LLVM in it.
type host struct {
	*Survey
	member *proc.Member
	// t is set while the process is traced throughout. Otherwise it is visited for each sample.
	t *ptrace.Tracee
	// stays and pipelines are by thread.
	stays     map[int]*stay
	pipelines map[int]*pipeline
	// passes is the latest pipeline that any thread has built.
	passes string
	// space is its code as it was last read. It may have been met before it had loaded LLVM, or only seem to have that.
	space   *ptrace.Space
	hasLLVM bool
	// dead has the copies that are yet to be buried.
	dead []*ptrace.Copy
	// stuck says that the process is to be ended, and the others that it has been reported as such.
	stuck, crashes, slow, long bool
}

// watch returns once the process has ended, has become another program or has failed, or ctx has ended.
func (h *host) watch(ctx context.Context) (err error) {
	defer h.changeStays(func() { clear(h.stays) })
	if h.Mode != Guest {
		err = ptrace.Trace(ptrace.EmptySpace(h.member.ID), h.member.Watchdog(), func(t *ptrace.Tracee) error { return h.traceThroughout(ctx, t) })
		h.t = nil
	}
	if h.Mode == Guest || errors.Is(err, errLeakCheck) {
		err = h.sampleUntilDone(ctx)
		h.buryAll()
	}
	if h.stuck && h.Mode == Command {
		h.member.End()
	}
	if h.stuck && h.Mode == Job {
		h.Ended()
	}
	return err
}

var errLeakCheck = errors.New("LeakSanitizer fails under a tracer")

// traceThroughout also meets crashes and the start of each pipeline.
func (h *host) traceThroughout(ctx context.Context, t *ptrace.Tracee) error {
	_, err := t.Next(0)
	if err != nil {
		return err
	}
	h.t, t.OnCrash, t.Unpinned = t, h.crashed, true
	t.OnExec = func() error {
		h.member.Forget()
		h.hasLLVM = false
		if !h.isWanted(h.member) {
			return ptrace.ErrEnded
		}
		return h.update()
	}
	if h.Mode == Job {
		h.Attached()
	}
	err = h.update()
	if err == nil {
		err = h.sampleUntilDone(ctx)
	}
	for thread := range h.pipelines {
		h.endPipeline(thread)
	}
	h.buryAll()
	return err
}

// update takes in the libraries that the process has loaded since it was last read.
func (h *host) update() error {
	space, err := h.member.Space()
	if err != nil || space == h.space {
		return err
	}
	h.space = space
	if !h.hasLLVM && slices.ContainsFunc(space.Modules, holdsLLVM) {
		h.hasLLVM = true
		h.note(func(s *Summary) { s.Hosts++ })
	}
	if h.t == nil {
		return nil
	}
	h.t.Update(space)
	if space.Address(mangled.LeakCheck) != 0 {
		return errLeakCheck
	}
	return h.hookAll()
}

func (h *host) sampleUntilDone(ctx context.Context) error {
	var previous time.Duration
	// Most compilations of a build are over before firstLook, and need no sample at all.
	pause, least := firstLook, 2*samplePause
	if h.Mode != Command {
		pause, least = samplePause, samplePause
	}
	for h.member.IsAlive() && !h.stuck {
		err := h.wait(ctx, pause)
		if err != nil {
			return err
		}
		if errors.Is(context.Cause(ctx), ErrOutOfTime) {
			return h.lastLook(Time)
		}
		if ctx.Err() != nil {
			return nil
		}
		if h.Mode == Job && h.member.Memory() > h.Limits.Memory {
			err := h.lastLook(Memory)
			if err != nil || h.stuck {
				return err
			}
		}
		cost, err := h.sampleThreads()
		if err != nil || !h.hasLLVM && h.Mode != Job {
			return err
		}
		// The first samples also read symbols, so the cheaper of two counts. A pause of over a second would miss too much.
		pause = min(time.Second, max(least, pauseFactor*min(cost, previous)))
		previous = cost
	}
	return nil
}

func (h *host) wait(ctx context.Context, pause time.Duration) error {
	if h.t != nil {
		return h.t.Serve(pause)
	}
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
	return nil
}

// at calls f while a thread is stopped. A thread that cannot be met is no error.
func (h *host) at(thread int, f func(*ptrace.Tracee) error) error {
	if h.t == nil {
		space, err := h.member.Space()
		if err != nil {
			return err
		}
		return unlessMissed(unlessEnded(ptrace.Visit(space, thread, h.member.Watchdog(), f)))
	}
	err := h.t.Stop(thread)
	if err == nil {
		err = f(h.t)
	}
	return unlessMissed(err)
}

func unlessMissed(err error) error {
	if errors.Is(err, ptrace.ErrMissed) {
		return nil
	}
	return err
}

// sampleThreads samples those that are running, and returns the CPU time that this took, looks aside.
func (h *host) sampleThreads() (cost time.Duration, err error) {
	start := proc.ThreadCPU()
	if h.t == nil { // the hooks keep a traced process up to date
		err := h.update()
		if err != nil {
			return 0, err
		}
	}
	threads := h.member.Threads()
	h.changeStays(func() {
		maps.DeleteFunc(h.stays, func(id int, _ *stay) bool {
			return !slices.ContainsFunc(threads, func(t proc.Thread) bool { return t.ID == id })
		})
	})
	threads = slices.DeleteFunc(threads, func(t proc.Thread) bool { return !t.Running })
	for _, thread := range threads {
		err := h.sample(thread)
		if err != nil {
			return 0, err
		}
	}
	// Each thread has a core of its own, so its share is what it notices.
	cost = (proc.ThreadCPU() - start) / time.Duration(max(1, len(threads)))
	for _, thread := range threads {
		cause, due := h.lookIsDue(h.stays[thread.ID])
		if due && !h.stuck {
			err := h.look(thread.ID, cause)
			if err != nil {
				return 0, err
			}
		}
	}
	return cost, nil
}

// sample stops a thread only to read its stack. Finding the names may take reading a library's symbols.
func (h *host) sample(thread proc.Thread) error {
	var frames []ptrace.Frame
	err := h.at(thread.ID, func(t *ptrace.Tracee) error {
		frames = t.Stack(deepestStack)
		return h.bury(t)
	})
	if err != nil {
		return err
	}
	return h.aside(false, func() { h.noteStack(thread, frames) })
}

// lastLook looks at the thread of a job that has been in one pass for longest, if any is in one.
func (h *host) lastLook(cause Cause) error {
	_, err := h.sampleThreads()
	if err != nil || h.stuck {
		return err
	}
	longest := 0
	for thread, s := range h.stays {
		if longest == 0 || s.spent > h.stays[longest].spent {
			longest = thread
		}
	}
	if longest == 0 {
		return nil
	}
	return h.look(longest, cause)
}

// discard kills a copy.
func (h *host) discard(c *ptrace.Copy) {
	c.Kill()
	h.dead = append(h.dead, c)
}

// bury has the stopped thread collect the copies that have been killed, which only their parent can.
func (h *host) bury(t *ptrace.Tracee) error {
	for len(h.dead) > 0 {
		err := t.Bury(h.dead[0])
		if errors.Is(err, ptrace.ErrMissed) || errors.Is(err, ptrace.ErrEnded) {
			return err
		}
		h.dead = h.dead[1:]
	}
	return nil
}

// buryAll leaves no copy behind in a process that runs on.
func (h *host) buryAll() {
	for _, thread := range h.member.Threads() {
		if len(h.dead) == 0 || h.at(thread.ID, h.bury) != nil {
			return
		}
	}
}
