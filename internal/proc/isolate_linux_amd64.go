package proc

import (
	"encoding/binary"
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

// Isolate makes a copy of a process safe to run. It loses the memory that it shares with others, and any system call that
// does more than manage its own memory ends it. So does waiting for a lock, which no other thread is there to release.
func Isolate(t *ptrace.Tracee) error {
	shared, err := t.SharedMemory()
	if err != nil {
		return err
	}
	for _, extent := range shared {
		_, err := t.SystemCall(unix.SYS_MUNMAP, extent[0], extent[1])
		if err != nil {
			return fmt.Errorf("unmapping shared memory: %w", err)
		}
	}
	filter := memoryOnlyFilter()
	code, _ := binary.Append(nil, binary.LittleEndian, filter) // it has a fixed size
	address, err := t.Push(code)
	if err != nil {
		return err
	}
	// This is struct sock_fprog.
	program, err := t.Push(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(len(filter))), address))
	if err != nil {
		return err
	}
	_, err = t.SystemCall(unix.SYS_PRCTL, unix.PR_SET_NO_NEW_PRIVS, 1)
	if err != nil {
		return fmt.Errorf("prctl: %w", err)
	}
	_, err = t.SystemCall(unix.SYS_PRCTL, unix.PR_SET_SECCOMP, unix.SECCOMP_MODE_FILTER, program)
	if err != nil {
		return fmt.Errorf("seccomp: %w", err)
	}
	return nil
}

func memoryOnlyFilter() []unix.SockFilter {
	const futexOperation, futexWake = 0x7f, 1
	rules := []rule{allowIf(unix.SYS_FUTEX, bitsAre(1, futexOperation, futexWake)), allowIf(unix.SYS_MMAP, bitsAre(3, unix.MAP_ANONYMOUS, unix.MAP_ANONYMOUS))}
	for _, call := range []uint32{
		unix.SYS_BRK, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE,
		unix.SYS_CLOCK_GETTIME, unix.SYS_GETRUSAGE, unix.SYS_GETPID, unix.SYS_GETTID, unix.SYS_GETRANDOM,
	} {
		rules = append(rules, allowIf(call))
	}
	// glibc reads a setting of the kernel before it first gives memory back, and does without it.
	rules = append(rules, rule{call: unix.SYS_OPENAT, refusal: unix.EACCES})
	filter := assemble(rules)
	filter[len(filter)-1].K = unix.SECCOMP_RET_TRAP
	return filter
}

// NewStack moves the stopped thread of a copy to an empty stack, since its own may have overflowed. Functions can then be
// called, but the thread cannot go on.
func NewStack(t *ptrace.Tracee) error {
	const size = 8 << 20
	start, err := t.SystemCall(unix.SYS_MMAP, 0, size, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err == nil {
		t.Registers.RSP = start + size
	}
	return err
}
