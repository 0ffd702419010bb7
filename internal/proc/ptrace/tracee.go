// Package ptrace looks inside a running process on x86-64 Linux: it finds functions, stops at them, reads and writes
// memory, calls functions and walks the stack. proc.Process.Attach gives a Tracee.
//
// Only the thread that an event concerns is stopped, and the others run on. Signals reach the process as ever.
package ptrace

import (
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"strconv"
	"sync"
	"syscall"
	"time"
)

var (
	// ErrCannotTrace starts the errors that say why a process cannot be traced.
	ErrCannotTrace = errors.New("cannot trace")
	// ErrEnded says that the process has exited, was killed, or has become another program.
	ErrEnded = errors.New("the process has ended")
)

// Tracee is a traced process. All its methods must be called from the goroutine that it was given to.
type Tracee struct {
	*Space
	// Registers are those of the stopped thread. Changes take effect when it runs again.
	Registers Registers

	group   int
	memory  *os.File
	threads map[int]bool
	// stopped is the thread that the last event concerned, or 0 if it is running. last stays set.
	stopped, last int
	// kernelHas is what the kernel holds of Registers.
	kernelHas Registers
	// queued are stops of other threads that came during a call or a step, and deferred are signals that did.
	queued   []stop
	deferred []syscall.Signal
	// scratch is how much of the stack Push has used since the last event.
	scratch uint64
	ended   bool
	breakpoints
	sharing
	patience
}

// Registers has the layout of the kernel's user_regs_struct.
type Registers struct {
	R15, R14, R13, R12, RBP, RBX, R11, R10, R9, R8, RAX, RCX, RDX, RSI, RDI uint64
	Syscall, RIP, CS, Flags, RSP, SS, FSBase, GSBase, DS, ES, FS, GS        uint64
}

func (r *Registers) arguments() []*uint64 {
	return []*uint64{&r.RDI, &r.RSI, &r.RDX, &r.RCX, &r.R8, &r.R9}
}

// Arg returns one of the first six words that a function was given, at its entry. A method's object comes first.
func (t *Tracee) Arg(i int) uint64 { return *t.Registers.arguments()[i] }

// Thread returns the id of the thread that the last event concerned.
func (t *Tracee) Thread() int { return t.last }

// CPU returns the CPU time that the process has used.
func (t *Tracee) CPU() time.Duration { return cpuTime(t.pid) }

// Trace attaches to all threads of a process without stopping it, calls f, and detaches. It takes a thread that
// runs nothing afterwards: when that ends, the kernel kills the process if it is still attached.
//
// If f keeps the process stopped for longer than limit, its reads and calls fail. If that does not make it return, stuck is
// called from another goroutine.
func Trace(s *Space, limit time.Duration, stuck func(), f func(*Tracee) error) error {
	t := &Tracee{Space: s, threads: map[int]bool{}, last: s.pid, breakpoints: breakpoints{set: map[uint64]breakpoint{}}}
	muteStops()
	err := t.attach()
	if err == nil {
		defer t.memory.Close()
		done := make(chan struct{})
		go t.guard(limit, done, stuck)
		err = f(t)
		close(done)
		t.stopSharing()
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

func (t *Tracee) attach() (err error) {
	t.group, err = syscall.Getpgid(t.pid)
	if err != nil {
		return ErrEnded
	}
	// A thread that is not attached yet may start another.
	for known := -1; known < len(t.threads); {
		known = len(t.threads)
		for _, thread := range t.listThreads() {
			if t.threads[thread] {
				continue
			}
			// This fails for a thread that has just ended, or that the kernel has attached along with its parent.
			err = seize(thread)
			if err == nil {
				t.threads[thread] = true
			} else if thread == t.pid && t.state(thread) != 'Z' && t.state(thread) != 0 {
				return fmt.Errorf("%w, because the system forbids it or a debugger is attached (ptrace: %w)", ErrCannotTrace, err)
			}
		}
	}
	if !t.threads[t.pid] {
		return ErrEnded
	}
	t.memory, err = os.OpenFile(t.procFile("mem"), os.O_RDWR, 0)
	if err != nil {
		return fmt.Errorf("%w, because its memory cannot be opened (%w)", ErrCannotTrace, errors.Unwrap(err))
	}
	return nil
}

func (t *Tracee) listThreads() (threads []int) {
	entries, _ := os.ReadDir(t.procFile("task")) // a process that is gone has none
	for _, entry := range entries {
		if thread, err := strconv.Atoi(entry.Name()); err == nil {
			threads = append(threads, thread)
		}
	}
	return threads
}

// Forever is the deadline for running to the end.
const Forever = time.Duration(math.MaxInt64)

// Next lets the process run until a thread reaches a breakpoint of Break, and returns its address. Once CPU returns
// at least deadline, it stops a thread that is working and returns 0. So Next(0) stops the process where it is.
func (t *Tracee) Next(deadline time.Duration) (breakpoint uint64, err error) {
	if t.stopped != 0 && t.CPU() >= deadline {
		return 0, nil
	}
	defer t.alarm(deadline, t.workingThread(t.last))()
	for {
		if err := t.resume(); err != nil {
			return 0, err
		}
		s, err := t.awaitRunning()
		if err != nil {
			return 0, err
		}
		if s.is(alarmSignal) && t.CPU() >= deadline {
			return 0, t.hold(s.thread)
		}
		if !s.is(syscall.SIGTRAP) || t.hold(s.thread) != nil || !t.reached() {
			t.stopped = 0
			s.pass()
			continue
		}
		t.shareCore()
		if address, err := t.runHooks(); address != 0 || err != nil {
			return address, err
		}
		if deadline != Forever && t.CPU() >= deadline { // a hook's call may have taken the alarm
			return 0, nil
		}
	}
}

// alarmSignal stops a thread for the tracer. A program ignores one that comes after the tracer has left.
const alarmSignal = syscall.SIGURG

// alarm signals a thread once the process has used some CPU time. Only a signal can wake the tracer's own thread.
func (t *Tracee) alarm(deadline time.Duration, thread func() int) (cancel func()) {
	// The timer runs by the clock, and several threads use CPU time faster than that, so it looks again after longest.
	const shortest, longest = 200 * time.Microsecond, 50 * time.Millisecond
	var mu sync.Mutex
	var timer *time.Timer
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(min(longest, deadline-t.CPU()), func() {
		mu.Lock()
		defer mu.Unlock()
		if timer == nil {
			return
		}
		left := deadline - t.CPU()
		if left <= 0 {
			signalThread(t.pid, thread(), alarmSignal)
			left = 10 * shortest // that thread may end first
		}
		timer.Reset(min(longest, max(shortest, left)))
	})
	return func() {
		mu.Lock()
		defer mu.Unlock()
		timer.Stop()
		timer = nil
	}
}

// workingThread returns a function that picks a running thread, and the preferred one if that is running.
func (t *Tracee) workingThread(preferred int) func() int {
	return func() int {
		if state := t.state(preferred); state == 'R' || state == 't' {
			return preferred
		}
		threads := t.listThreads()
		if i := slices.IndexFunc(threads, func(thread int) bool { return t.state(thread) == 'R' }); i >= 0 {
			return threads[i]
		}
		return t.pid
	}
}

// hold makes a thread that has stopped the one that methods act on.
func (t *Tracee) hold(thread int) error {
	t.stopped, t.last, t.scratch, t.onBreakpoint = thread, thread, 0, false
	err := getRegisters(thread, &t.Registers)
	t.kernelHas = t.Registers
	return err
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
	if err := t.stepOver(); err != nil {
		return err
	}
	return t.release(continueThread)
}

// release lets the stopped thread go, with the signals that it missed.
func (t *Tracee) release(how func(thread int, signal syscall.Signal) error) error {
	if err := t.flushRegisters(); err != nil {
		return err
	}
	thread := t.stopped
	for _, signal := range t.deferred {
		signalThread(t.pid, thread, signal)
	}
	t.stopped, t.deferred = 0, nil
	return how(thread, 0)
}

// detach leaves the process as it would be without a tracer. A thread must be stopped to be let go.
func (t *Tracee) detach() error {
	if t.ended {
		return ErrEnded
	}
	if err := t.clearAll(); err != nil {
		return err
	}
	if thread := t.stopped; thread != 0 {
		if err := t.release(detachThread); err != nil {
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
		} else if err != nil {
			return err
		}
		if s.event == eventStop && trapPending(s.thread) {
			// It reached a breakpoint just before the interrupt, and would die of that signal.
			_ = continueThread(s.thread, 0)
			continue
		}
		signal := s.deliverable()
		if signal == syscall.SIGTRAP && t.hold(s.thread) == nil && t.reached() && t.flushRegisters() == nil {
			signal = 0
		}
		_ = detachThread(s.thread, signal) // fails only if it has been killed
		delete(t.threads, s.thread)
	}
	return nil
}
