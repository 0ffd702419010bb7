package ptrace

import (
	"encoding/binary"
	"errors"
	"fmt"
	"syscall"
	"time"
)

// ErrCallFailed says that a called function crashed or did not return. The thread is put back as it was.
var ErrCallFailed = errors.New("a call in the traced process failed")

// redZone is what a function may use below its stack pointer.
const redZone = 128

// Push copies data to the unused stack of the stopped thread, for calls to use. It stays there until Next.
func (t *Tracee) Push(data []byte) (address uint64, err error) {
	address = (t.Registers.RSP - redZone - t.scratch - uint64(len(data))) &^ 15
	t.scratch = t.Registers.RSP - redZone - address
	return address, t.Write(address, data)
}

// Mark returns how much has been pushed.
func (t *Tracee) Mark() uint64 { return t.scratch }

// Pop gives back what has been pushed since Mark.
func (t *Tracee) Pop(mark uint64) { t.scratch = mark }

// Call runs a function on the stopped thread, for at most some CPU time, and returns the word that it returns.
// Its arguments are words, and it passes breakpoints unreported. It is safe at the entry of a function; elsewhere
// the thread may hold a lock or be halfway through a change.
func (t *Tracee) Call(limit time.Duration, function uint64, args ...uint64) (uint64, error) {
	if t.overdue.Load() {
		return 0, ErrHeldTooLong
	}
	var vectors vectorRegisters
	err := getVectors(t.stopped, &vectors)
	if err != nil {
		return 0, err
	}
	saved, scratch, onBreakpoint, thread := t.Registers, t.scratch, t.onBreakpoint, t.stopped
	// The function returns to address 0, and the fault stops it.
	r, stack := &t.Registers, make([]byte, 8)
	registers := r.arguments()
	for i, arg := range args {
		if i < len(registers) {
			*registers[i] = arg
		} else {
			stack = binary.LittleEndian.AppendUint64(stack, arg)
		}
	}
	top := (saved.RSP-redZone-scratch-uint64(len(stack)))&^15 - 8
	err = t.Write(top, stack)
	if err != nil {
		t.Registers = saved
		return 0, err
	}
	r.RIP, r.RSP, r.RAX = function, top, 0
	r.Syscall = asWord(-1) // or the kernel would restart a system call that the thread was in
	t.onBreakpoint = false
	deadline := t.CPU() + limit
	cancel := t.alarm(func() time.Duration { return deadline - t.CPU() })
	err = t.finishCall(deadline)
	cancel()
	result := r.RAX
	t.Registers, t.scratch, t.onBreakpoint = saved, scratch, onBreakpoint
	return result, errors.Join(err, setVectors(thread, &vectors))
}

func (t *Tracee) finishCall(deadline time.Duration) error {
	for {
		err := errors.Join(t.stepOver(), t.flushRegisters(), continueThread(t.stopped, 0))
		if err != nil {
			return err
		}
		s, err := t.awaitOwnOrWake()
		for s.woken {
			interrupt(t.stopped)
			s, err = t.awaitOwnOrWake()
		}
		if err == nil {
			err = t.hold(t.stopped)
		}
		switch {
		case err != nil:
			return err
		case s.is(syscall.SIGSEGV) && t.Registers.RIP == 0:
			return nil
		case s.isFault() || s.is(syscall.SIGABRT) && t.abortsItself():
			return fmt.Errorf("%w: %v", ErrCallFailed, s.signal)
		case s.isInterrupt() && t.CPU() >= deadline && t.Registers.RIP != 0 && !trapPending(s.thread):
			return fmt.Errorf("%w: it did not return", ErrCallFailed)
		case s.is(syscall.SIGTRAP):
			if !t.reached() {
				return fmt.Errorf("%w: %v", ErrCallFailed, s.signal)
			}
		default:
			t.postpone(s)
		}
	}
}

func (t *Tracee) abortsItself() bool {
	_, byItself := origin(t.pid, t.stopped)
	return byItself
}
