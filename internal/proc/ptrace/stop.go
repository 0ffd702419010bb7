package ptrace

import (
	"fmt"
	"syscall"
)

// The events that the kernel reports besides signals.
const eventFork, eventClone, eventExec, eventStop = 1, 3, 4, 128

// systemCallTrap is the signal that is reported when a thread enters or leaves a system call.
const systemCallTrap = syscall.SIGTRAP | 0x80

var errNoThreads = fmt.Errorf("%w: no thread is left", ErrEnded)

// stop is a thread that waits for the tracer, or has exited.
type stop struct {
	thread int
	signal syscall.Signal
	event  int
	exited bool
	// woken says that there is no stop, and that the alarm has ended the wait.
	woken bool
}

func (s stop) is(signal syscall.Signal) bool { return s.event == 0 && s.signal == signal }

// deliverable returns the signal that the thread would have had without a tracer, or 0.
func (s stop) deliverable() syscall.Signal {
	if s.event != 0 {
		return 0
	}
	return s.signal
}

// pass lets the thread do what it was about to. That fails only if it was killed, which the next wait reports.
func (s stop) pass() {
	if s.event == eventStop && s.signal != syscall.SIGTRAP {
		listen(s.thread) // someone has suspended the process
		return
	}
	_ = continueThread(s.thread, s.deliverable())
}

func (t *Tracee) nextStop() (s stop, err error) {
	if len(t.queued) == 0 {
		return t.await()
	}
	s, t.queued = t.queued[0], t.queued[1:]
	return s, nil
}

// await returns the next stop of any thread, or a wake. It leaves the exit of the process for its parent to collect.
func (t *Tracee) await() (stop, error) {
	for len(t.threads) > 0 {
		s, err := t.peek()
		if err != nil {
			t.ended = true
			return stop{}, ErrEnded
		}
		switch known := t.threads[s.thread]; {
		case s.woken:
			return s, nil
		case s.event == eventExec && t.OnExec != nil:
			return s, t.forgetProgram()
		case s.thread == t.pid && (s.exited || s.event == eventExec):
			if !s.exited {
				_ = detachThread(s.thread, 0) // fails only if it has been killed
			}
			t.ended = true
			return stop{}, ErrEnded
		case s.exited:
			reapThread(s.thread)
			delete(t.threads, s.thread)
			continue
		case !known && !isExtraThread(t.pid, s.thread):
			takeStop(s.thread)
			t.newborn[s.thread] = true
			continue
		case s.event == eventClone || s.event == eventFork:
			t.adopt(s.thread)
		}
		t.threads[s.thread] = true
		return s, nil
	}
	return stop{}, errNoThreads
}

// forgetProgram drops what belonged to the program that the process was before.
func (t *Tracee) forgetProgram() error {
	t.threads, t.set, t.queued, t.stubAt = map[int]bool{t.pid: true}, map[uint64]breakpoint{}, nil, 0
	t.memory.Close()
	return t.openMemory()
}

// peek waits for any process that this thread traces. A copy has no other threads, and must not hear of its original's.
func (t *Tracee) peek() (stop, error) {
	if t.isCopy {
		return peekStop(t.pid)
	}
	return peekStop(0)
}

// adopt deals with what a thread has just started, which the kernel has attached.
func (t *Tracee) adopt(parent int) {
	child := newThread(parent)
	switch {
	case child == 0 || t.forking && parent == t.stopped:
	case !isExtraThread(t.pid, child):
		t.releaseChild(child)
	case isTracedHere(t.pid, child): // it may have been seen, and even let go, before its parent reports it
		t.threads[child] = true
	}
}

// awaitBirth waits for the first stop of a process that the tracee has started, and reports whether that came.
func (t *Tracee) awaitBirth(pid int) bool {
	if t.newborn[pid] {
		delete(t.newborn, pid)
		return true
	}
	for {
		s, err := peekStop(pid)
		if err != nil || s.exited {
			return false
		}
		if !s.woken {
			takeStop(pid)
			return true
		}
	}
}

// awaitOwn returns the next stop of the thread that is making a step or a call. Other threads wait their turn.
func (t *Tracee) awaitOwn() (stop, error) {
	for {
		s, err := t.awaitOwnOrWake()
		if !s.woken {
			return s, err
		}
	}
}

func (t *Tracee) awaitOwnOrWake() (stop, error) {
	for t.threads[t.stopped] {
		s, err := t.await()
		if err != nil || s.woken || s.thread == t.stopped {
			return s, err
		}
		takeStop(s.thread)
		t.queued = append(t.queued, s)
	}
	return stop{}, ErrEnded
}

// postpone keeps a signal that came during a step or a call, until the thread is back in its own code.
func (t *Tracee) postpone(s stop) {
	signal := s.deliverable()
	if signal != 0 && !t.isCopy {
		t.deferred = append(t.deferred, signal)
	}
}

// isInterrupt reports whether the tracer has stopped the thread, or it is new.
func (s stop) isInterrupt() bool { return s.event == eventStop && s.signal == syscall.SIGTRAP }

// isFault includes a system call that a filter has refused with a signal.
func (s stop) isFault() bool {
	return s.is(syscall.SIGSEGV) || s.is(syscall.SIGBUS) || s.is(syscall.SIGILL) || s.is(syscall.SIGFPE) || s.is(syscall.SIGSYS)
}

func (s stop) isCrash() bool { return s.isFault() || s.is(syscall.SIGABRT) || s.is(syscall.SIGTRAP) }
