package ptrace

import (
	"math"
	"slices"
	"sync"
	"syscall"
	"time"
)

// Forever is the deadline for running to the end.
const Forever = time.Duration(math.MaxInt64)

// Next lets the process run until a thread reaches a breakpoint of Break, and returns its address. Once CPU returns
// at least deadline, it stops a thread that is working and returns 0. So Next(0) stops the process where it is.
func (t *Tracee) Next(deadline time.Duration) (breakpoint uint64, err error) {
	left := func() time.Duration { return deadline - t.CPU() }
	if deadline == Forever {
		left = func() time.Duration { return Forever }
	}
	preferred := t.last
	return t.run(left, func() int { return t.workingThread(preferred) })
}

// Serve lets the process run for a time by the clock, and serves its hooks. It stops no thread for that.
func (t *Tracee) Serve(d time.Duration) error {
	deadline := time.Now().Add(d)
	_, err := t.run(func() time.Duration { return time.Until(deadline) }, func() int { return 0 })
	return err
}

// Stop stops one thread where it is, and serves the hooks of the others meanwhile. If that thread ends first, or the process
// is suspended, the error is ErrMissed.
func (t *Tracee) Stop(thread int) error {
	t.suspended = false
	_, err := t.run(func() time.Duration { return 0 }, func() int {
		if t.threads[thread] && !t.suspended {
			return thread
		}
		return 0
	})
	if err == nil && t.stopped != thread {
		return ErrMissed
	}
	return err
}

// run serves the process until a thread reaches a breakpoint of Break, or no time is left and the chosen thread has
// stopped. If that is 0, no thread is to stop.
func (t *Tracee) run(left func() time.Duration, choose func() int) (breakpoint uint64, err error) {
	defer t.alarm(left)()
	interrupted := 0
	for {
		due, wanted := left() <= 0, 0
		if due {
			wanted = choose()
		}
		if wanted != 0 && wanted == t.stopped {
			return 0, nil
		}
		err := t.resume()
		if err != nil || due && wanted == 0 {
			return 0, err
		}
		if wanted != 0 && wanted != interrupted {
			interrupted = wanted
			interrupt(wanted)
		}
		s, err := t.awaitRunning()
		switch {
		case err != nil:
			return 0, err
		case s.woken:
			interrupted = 0 // any other stop of that thread has used the interrupt up
		case s.thread == interrupted && s.isInterrupt() && !trapPending(s.thread):
			return 0, t.holdAt(s)
		default:
			address, err := t.serve(s)
			if address != 0 || err != nil {
				return address, err
			}
		}
	}
}

// serve acts on a stop that the process has brought about itself, and returns the address of a breakpoint of Break.
func (t *Tracee) serve(s stop) (uint64, error) {
	if s.is(syscall.SIGTRAP) && t.hold(s.thread) == nil && t.reached() {
		t.shareCore()
		return t.runHooks()
	}
	if s.event == eventExec {
		err := t.hold(s.thread)
		if err != nil {
			return 0, err
		}
		return 0, t.OnExec()
	}
	if t.isCopy && s.isCrash() {
		return 0, ErrEnded
	}
	if t.OnCrash != nil && s.isCrash() {
		t.serveCrash(s)
		return 0, nil
	}
	t.stopped, t.suspended = 0, s.event == eventStop && !s.isInterrupt()
	if t.isCopy {
		return 0, continueThread(s.thread, 0) // signals are meant for the original
	}
	s.pass()
	return 0, nil
}

// serveCrash calls OnCrash, and then sees to it that the thread still gets its signal.
func (t *Tracee) serveCrash(s stop) {
	byKernel, byItself := origin(t.pid, s.thread)
	calls := t.systemCalls
	if (byKernel || byItself) && t.hold(s.thread) == nil {
		t.OnCrash(s.signal)
	}
	if t.systemCalls == calls {
		t.stopped = 0
		s.pass()
		return
	}
	// The thread has left the stop, and the signal with it. An instruction that faults does so again.
	if !byKernel || s.signal == syscall.SIGTRAP {
		signalThread(t.pid, s.thread, s.signal)
	}
}

// alarm wakes the tracer from its wait once no time is left, and again and again after that, since a wake that comes just
// before the wait is lost.
func (t *Tracee) alarm(left func() time.Duration) (cancel func()) {
	// Several threads use CPU time faster than the timer's clock runs, so the timer never waits for more than longest.
	const shortest, again, longest = 200 * time.Microsecond, 2 * time.Millisecond, 50 * time.Millisecond
	var mu sync.Mutex
	var timer *time.Timer
	pause := func(left time.Duration) time.Duration {
		if left <= 0 {
			return again
		}
		return min(longest, max(shortest, left))
	}
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(pause(left()), func() {
		mu.Lock()
		defer mu.Unlock()
		if timer == nil {
			return
		}
		rest := left()
		if rest <= 0 {
			wake(t.tracer)
		}
		timer.Reset(pause(rest))
	})
	return func() {
		mu.Lock()
		defer mu.Unlock()
		timer.Stop()
		timer = nil
	}
}

// workingThread picks the thread that is stopped, or else one that is running, which is the preferred one if it can be.
func (t *Tracee) workingThread(preferred int) int {
	if t.stopped != 0 {
		return t.stopped
	}
	if len(t.threads) == 1 && t.threads[preferred] {
		return preferred
	}
	state := t.state(preferred)
	if state == 'R' || state == 't' {
		return preferred
	}
	threads := t.listThreads()
	i := slices.IndexFunc(threads, func(thread int) bool { return t.state(thread) == 'R' })
	if i >= 0 {
		return threads[i]
	}
	return t.pid
}

// hold makes a thread that has stopped the one that methods act on.
func (t *Tracee) hold(thread int) error {
	t.stopped, t.last, t.scratch, t.onBreakpoint = thread, thread, 0, false
	err := getRegisters(thread, &t.Registers)
	t.kernelHas = t.Registers
	return err
}

// holdAt is hold for any stop. A few system calls, such as epoll_wait, fail if an interrupt meets them, and those are made
// to start again.
func (t *Tracee) holdAt(s stop) error {
	err := t.hold(s.thread)
	if err != nil {
		return err
	}
	r := &t.Registers
	if s.isInterrupt() && r.inSystemCall() && r.Syscall != sysClose && int64(r.RAX) == -int64(syscall.EINTR) {
		r.RAX = asWord(-restartUnlessHandled)
	}
	return t.flushRegisters()
}

func (t *Tracee) flushRegisters() error {
	if t.Registers == t.kernelHas {
		return nil
	}
	t.kernelHas = t.Registers
	return setRegisters(t.stopped, &t.Registers)
}

func (t *Tracee) resume() error {
	if t.stopped == 0 {
		return nil
	}
	err := t.stepOver()
	if err != nil {
		return err
	}
	return t.release(continueThread)
}

// release lets the stopped thread go, with the signals that it missed.
func (t *Tracee) release(how func(thread int, signal syscall.Signal) error) error {
	err := t.flushRegisters()
	if err != nil {
		return err
	}
	thread := t.stopped
	for _, signal := range t.deferred {
		signalThread(t.pid, thread, signal)
	}
	t.stopped, t.deferred = 0, nil
	return how(thread, 0)
}
