package ptrace

import (
	"fmt"
	"syscall"
)

// The events that the kernel reports besides signals.
const eventClone, eventExec, eventStop = 3, 4, 128

var errNoThreads = fmt.Errorf("%w: no thread is left", ErrEnded)

// stop is a thread that waits for the tracer, or has exited.
type stop struct {
	thread int
	signal syscall.Signal
	event  int
	exited bool
}

func (s stop) is(signal syscall.Signal) bool { return s.event == 0 && s.signal == signal }

// deliverable returns the signal that the thread would have had without a tracer, or 0.
func (s stop) deliverable() syscall.Signal {
	if s.event != 0 || s.signal == alarmSignal {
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

// await returns the next stop of any thread. It leaves the exit of the process for its parent to collect.
func (t *Tracee) await() (stop, error) {
	for len(t.threads) > 0 {
		s, err := peekStop(t.group)
		switch {
		case err != nil || s.event == eventExec || s.exited && !isExtraThread(t.pid, s.thread):
			t.ended = true
			return stop{}, ErrEnded
		case s.exited:
			reapThread(s.thread)
			delete(t.threads, s.thread)
			continue
		case s.event == eventClone:
			// The new thread may have been seen, and even let go, before its parent reports it.
			if thread := newThread(s.thread); isTracedHere(t.pid, thread) {
				t.threads[thread] = true
			}
		}
		t.threads[s.thread] = true
		return s, nil
	}
	return stop{}, errNoThreads
}

// awaitOwn returns the next stop of the thread that is making a step or a call. Other threads wait their turn.
func (t *Tracee) awaitOwn() (stop, error) {
	for {
		s, err := t.await()
		if err != nil || s.thread == t.stopped {
			return s, err
		}
		takeStop(s.thread)
		t.queued = append(t.queued, s)
	}
}

// postpone keeps a signal that came during a step or a call, until the thread is back in its own code.
func (t *Tracee) postpone(s stop) {
	if signal := s.deliverable(); signal != 0 {
		t.deferred = append(t.deferred, signal)
	}
}

func (s stop) isFault() bool {
	return s.is(syscall.SIGSEGV) || s.is(syscall.SIGBUS) || s.is(syscall.SIGILL) || s.is(syscall.SIGFPE)
}
