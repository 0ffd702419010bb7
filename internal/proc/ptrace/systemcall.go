package ptrace

import (
	"encoding/binary"
	"fmt"
	"syscall"
)

// stubCode makes a system call for the tracer, and then puts the thread back as it was from a block on its stack. The tracer
// restores the registers itself, so the rest runs only if the tracer is killed in between.
const stubCode = "" +
	"\x0f\x05" + // forkEntry: syscall
	"\x48\x85\xc0" + // test rax, rax
	"\x75\x07" + // jnz restore
	"\xb8\x3c\x00\x00\x00" + // mov eax, SYS_exit, for a copy that has no tracer
	"\x0f\x05" + // plainEntry: syscall
	"\x58\x5f\x5e\x5a\x41\x5a\x41\x58\x41\x59\x59\x41\x5b" + // restore: pop rax, rdi, rsi, rdx, r10, r8, r9, rcx, r11
	"\x9d" + // popfq
	"\xc2\x80\x00" // ret 128, which skips the red zone

// The offsets of the stub's two entries.
const forkEntry, plainEntry = 0, 12

// The numbers of system calls on x86-64 Linux.
const sysClose, sysClone, sysWait4, sysRestart, sysCloseRange = 3, 56, 61, 219, 436

// The kernel's own error numbers for a system call that is to start again. The last goes on with the time that was left.
const restartFirst, restartAlways, restartUnlessHandled, restartWhereItWas = 512, 513, 514, 516

func asWord(n int64) uint64 { return uint64(n) }

func (r *Registers) inSystemCall() bool { return int64(r.Syscall) >= 0 }

// restarted returns the registers with which the kernel would let a stopped thread go on, if no signal came.
func (r *Registers) restarted() Registers {
	const instructionSize = 2
	after := *r
	after.Syscall = asWord(-1)
	switch failure := -int64(r.RAX); {
	case !r.inSystemCall():
	case failure == restartWhereItWas:
		after.RAX, after.RIP = sysRestart, r.RIP-instructionSize
	case restartFirst <= failure && failure <= restartUnlessHandled:
		after.RAX, after.RIP = r.Syscall, r.RIP-instructionSize
	}
	return after
}

// stub returns the address of stubCode. It goes behind the end of a module's code, in the rest of the page, which
// nothing else runs or reads. It stays there, since a thread may be in it.
func (t *Tracee) stub() (uint64, error) {
	for i := len(t.Modules) - 1; i >= 0 && t.stubAt == 0; i-- {
		m := t.Modules[i]
		address := m.end - uint64(len(stubCode))
		if m.IsUnused(address-m.Bias) && t.Write(address, []byte(stubCode)) == nil {
			t.stubAt = address
		}
	}
	if t.stubAt == 0 {
		return 0, fmt.Errorf("%w, because its code has no room to spare", ErrCannotTrace)
	}
	return t.stubAt, nil
}

// SystemCall has the stopped thread make a system call that does not wait.
func (t *Tracee) SystemCall(number uint64, args ...uint64) (uint64, error) {
	result, _, err := t.enterStub(plainEntry, number, args)
	return result, err
}

// enterStub makes a system call, and also returns the process that it has started, if any. If a signal comes first, the
// thread is let go to take that, and the error is ErrMissed.
func (t *Tracee) enterStub(entry, number uint64, args []uint64) (result uint64, child int, err error) {
	if t.stopped == 0 {
		return 0, 0, ErrMissed
	}
	stub, err := t.stub()
	if err != nil {
		return 0, 0, err
	}
	saved, r := t.Registers.restarted(), &t.Registers
	if t.guest {
		err := t.pushWayBack(saved)
		if err != nil {
			return 0, 0, err
		}
	}
	for i, register := range []*uint64{&r.RDI, &r.RSI, &r.RDX, &r.R10, &r.R8, &r.R9} {
		*register = 0
		if i < len(args) {
			*register = args[i]
		}
	}
	r.RIP, r.RAX, r.Syscall = stub+entry, number, saved.Syscall
	err = t.flushRegisters()
	if err != nil {
		return 0, 0, err
	}
	t.systemCalls++
	last, child, err := t.finishSystemCall()
	if err == nil {
		err = getRegisters(t.stopped, &t.kernelHas)
	}
	result, t.Registers = t.kernelHas.RAX, saved
	if err == nil {
		err = t.flushRegisters()
	}
	const mostErrors = 4095
	switch failure := -int64(result); {
	case err != nil:
		return 0, child, err
	case !last.is(systemCallTrap):
		t.stopped = 0
		last.pass()
		return 0, child, ErrMissed
	case 0 < failure && failure <= mostErrors:
		return 0, child, syscall.Errno(failure)
	}
	return result, child, nil
}

// pushWayBack leaves the block from which the stub restores the registers.
func (t *Tracee) pushWayBack(r Registers) error {
	var block []byte
	for _, word := range []uint64{r.RAX, r.RDI, r.RSI, r.RDX, r.R10, r.R8, r.R9, r.RCX, r.R11, r.Flags, r.RIP} {
		block = binary.LittleEndian.AppendUint64(block, word)
	}
	top := r.RSP - redZone - uint64(len(block))
	err := t.Write(top, block)
	if err != nil {
		return err
	}
	t.Registers.RSP = top
	return nil
}

// finishSystemCall runs the stopped thread into a system call and out of it. It returns the stop at which that ended.
func (t *Tracee) finishSystemCall() (last stop, child int, err error) {
	for traps := 0; traps < 2; {
		err = ended(request(requestSystemCall, t.stopped, 0))
		if err != nil {
			return last, child, err
		}
		last, err = t.awaitOwn()
		switch {
		case err != nil:
			return last, child, err
		case last.is(systemCallTrap):
			traps++
		case last.event == eventClone:
			child = newThread(last.thread)
		case last.isInterrupt() || t.isCopy && !last.isCrash():
		default:
			return last, child, nil
		}
	}
	return last, child, nil
}
