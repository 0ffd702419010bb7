package ptrace

import (
	"errors"
	"fmt"
	"os"
	"strconv"
	"syscall"
	"time"
)

// Watchdog bounds how long a tracer keeps a process stopped. After Limit, the tracer's reads and calls fail. If that does
// not make it return, Stuck is called from another goroutine.
type Watchdog struct {
	Limit time.Duration
	Stuck func()
}

// Trace attaches to all threads of a process without stopping it, calls f, and detaches. It takes a thread that
// runs nothing afterwards: when that ends, the kernel kills the process if it is still attached.
func Trace(s *Space, w Watchdog, f func(*Tracee) error) error {
	t := newTracee(s)
	return t.session(t.seizeAll(), w, f)
}

// Visit attaches to one thread of a process that must come to no harm, stops it, calls f, and detaches. The process goes
// on as if nothing had happened, even if Fixpoint is killed at any moment. So f may only read, Fork and Bury.
// The caller must be locked to its thread.
func Visit(s *Space, thread int, w Watchdog, f func(*Tracee) error) error {
	// proc.Suspend takes this lock, so Ctrl-Z never stops Fixpoint while it holds the thread.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	t := newTracee(s)
	t.guest, t.last = true, thread
	err := t.seize(thread, guestOptions)
	return t.session(err, w, func(t *Tracee) error {
		err := t.Stop(thread)
		if err != nil {
			return err
		}
		return f(t)
	})
}

func newTracee(s *Space) *Tracee {
	prepareSignals()
	return &Tracee{
		Space: s, threads: map[int]bool{}, newborn: map[int]bool{}, last: s.pid, tracer: ownThread(),
		breakpoints: breakpoints{set: map[uint64]breakpoint{}},
	}
}

// session calls f unless attaching has failed, and then lets go of whatever was attached.
func (t *Tracee) session(err error, w Watchdog, f func(*Tracee) error) error {
	if err == nil {
		err = t.openMemory()
	}
	if err == nil {
		defer func() { t.memory.Close() }()
		err = t.guarded(w, f)
	}
	if len(t.threads) == 0 {
		return err
	}
	failed := t.detach()
	if err == nil && !errors.Is(failed, ErrEnded) {
		return failed
	}
	return err
}

func (t *Tracee) seizeAll() error {
	err := t.seize(t.pid, ownerOptions)
	if err != nil {
		return err
	}
	// A thread that is not attached yet may start another.
	for known := 0; known < len(t.threads); {
		known = len(t.threads)
		for _, thread := range t.listThreads() {
			if !t.threads[thread] {
				// This fails for a thread that has just ended, or that the kernel has attached along with its parent.
				_ = t.seize(thread, ownerOptions)
			}
		}
	}
	return nil
}

// ErrForbidden is part of the error for a process that this one has no right to trace.
var ErrForbidden = errors.New("the system forbids it or a debugger is attached")

func (t *Tracee) seize(thread int, options uintptr) error {
	err := request(requestSeize, thread, options)
	if err == nil {
		t.threads[thread] = true
		return nil
	}
	state := t.state(thread)
	if state == 'Z' || state == 'X' || state == 0 {
		return ErrEnded
	}
	return fmt.Errorf("%w, because %w (ptrace: %w)", ErrCannotTrace, ErrForbidden, err)
}

func (t *Tracee) openMemory() (err error) {
	t.memory, err = os.OpenFile(t.procFile("mem"), os.O_RDWR, 0)
	if errors.Is(err, os.ErrNotExist) || errors.Is(err, syscall.ESRCH) {
		return ErrEnded
	}
	if err != nil {
		return fmt.Errorf("%w, because its memory cannot be opened (%w)", ErrCannotTrace, errors.Unwrap(err))
	}
	return nil
}

func (t *Tracee) listThreads() (threads []int) {
	entries, _ := os.ReadDir(t.procFile("task")) // a process that is gone has none
	for _, entry := range entries {
		thread, err := strconv.Atoi(entry.Name())
		if err == nil {
			threads = append(threads, thread)
		}
	}
	return threads
}

// releaseChild lets go of a process that the tracee has started, without the breakpoints that it has inherited.
func (t *Tracee) releaseChild(pid int) {
	if !t.awaitBirth(pid) {
		return
	}
	child := t.heir(pid)
	if len(child.set) > 0 && child.openMemory() == nil {
		_ = child.clearAll() // these two fail only if it has been killed
		child.memory.Close()
	}
	_ = detachThread(pid, 0)
}

// detach leaves the process as it would be without a tracer. A thread must be stopped to be let go.
func (t *Tracee) detach() error {
	if t.ended {
		return ErrEnded
	}
	err := t.clearAll()
	if err != nil {
		return err
	}
	thread := t.stopped
	if thread != 0 {
		err := t.release(detachThread)
		if err != nil {
			return err
		}
		delete(t.threads, thread)
	}
	for thread := range t.threads {
		interrupt(thread)
	}
	for len(t.threads) > 0 {
		s, err := t.nextStop()
		if errors.Is(err, errNoThreads) {
			break
		}
		if err != nil {
			return err
		}
		if !s.woken {
			t.detachAt(s)
		}
	}
	return nil
}

func (t *Tracee) detachAt(s stop) {
	if s.event == eventStop && trapPending(s.thread) {
		// It reached a breakpoint just before the interrupt, and would die of that signal.
		_ = continueThread(s.thread, 0)
		return
	}
	// What follows fails only if the thread has been killed.
	signal := s.deliverable()
	_ = t.holdAt(s)
	if signal == syscall.SIGTRAP && t.reached() {
		signal = 0
	}
	_ = t.flushRegisters()
	_ = detachThread(s.thread, signal)
	delete(t.threads, s.thread)
}
