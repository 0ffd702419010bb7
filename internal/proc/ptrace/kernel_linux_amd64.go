package ptrace

import (
	"errors"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Supported returns nil if processes can be traced on this kind of system, and otherwise says why not.
func Supported() error { return nil }

func asError(errno syscall.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}

// No request waits, so Go's scheduler need not know of them.
func request(what, thread int, data uintptr) error {
	_, _, errno := unix.RawSyscall6(unix.SYS_PTRACE, uintptr(what), uintptr(thread), 0, data, 0, 0)
	return asError(errno)
}

func transfer(what, thread int, address, data unsafe.Pointer) error {
	_, _, errno := unix.RawSyscall6(unix.SYS_PTRACE, uintptr(what), uintptr(thread), uintptr(address), uintptr(data), 0, 0)
	return asError(errno)
}

// waitFor fails only for a thread that is gone.
func waitFor(thread, options int) {
	var info unix.Siginfo
	for err := error(unix.EINTR); errors.Is(err, unix.EINTR); {
		err = unix.Waitid(unix.P_PID, thread, &info, options|unix.WALL, nil)
	}
}

// peekStop waits for a process to stop or exit, or if pid is 0 for any thread that the calling one traces. The kernel
// reports the same one again until it is continued, taken or reaped.
func peekStop(pid int) (stop, error) {
	const trapped = 4 // CLD_TRAPPED
	// What is traced always counts as a clone, and the ordinary children that this thread may have started do not.
	kind, options := unix.P_ALL, unix.WEXITED|unix.WNOWAIT|unix.WCLONE|unix.WNOTHREAD
	if pid != 0 {
		kind = unix.P_PID
	}
	var info signalInfo
	err := unix.Waitid(kind, pid, (*unix.Siginfo)(unsafe.Pointer(&info)), options, nil)
	if err == unix.EINTR {
		return stop{woken: true}, nil
	}
	if info.code != trapped {
		return stop{thread: int(info.sender), exited: true}, err
	}
	return stop{thread: int(info.sender), signal: syscall.Signal(info.status & 0xff), event: int(info.status >> 8)}, err
}

// These three fail only for a thread that is gone.
func takeStop(thread int)                            { waitFor(thread, unix.WSTOPPED|unix.WNOHANG) }
func reapThread(thread int)                          { waitFor(thread, unix.WEXITED) }
func signalThread(pid, thread int, s syscall.Signal) { _ = unix.Tgkill(pid, thread, s) }

// wakeSignal ends a tracer's wait. It is one of the last real-time signals, which nothing else uses.
const wakeSignal = syscall.Signal(62)

func ownThread() int  { return unix.Gettid() }
func wake(thread int) { signalThread(unix.Getpid(), thread, wakeSignal) }

// prepareSignals adjusts two of the Go runtime's handlers, both of which do nothing unless a program asks for the signal.
func prepareSignals() {
	const noChildStop, restart = 1, 0x10000000 // SA_NOCLDSTOP, SA_RESTART
	// A SIGCHLD at each stop would wake another thread for nothing.
	changeHandler(unix.SIGCHLD, noChildStop, 0)
	changeHandler(wakeSignal, 0, restart)
}

// changeHandler sets and clears flags. It fails only for a signal that does not exist.
func changeHandler(s syscall.Signal, set, unset uint64) {
	const maskSize = 8
	var action struct{ handler, flags, restorer, mask uint64 }
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(s), 0, uintptr(unsafe.Pointer(&action)), maskSize, 0, 0)
	action.flags = action.flags&^unset | set
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(s), uintptr(unsafe.Pointer(&action)), 0, maskSize, 0, 0)
}

// pin keeps the calling thread and another on the caller's core, until its result is called. It only saves time, so
// failures are ignored.
func pin(thread int) (unpin func()) {
	var own, other, here unix.CPUSet
	var core uint32
	_, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&core)), 0, 0)
	if errno != 0 || unix.SchedGetaffinity(0, &own) != nil || unix.SchedGetaffinity(thread, &other) != nil || !other.IsSet(int(core)) {
		return func() {}
	}
	self := unix.Gettid()
	here.Set(int(core))
	_, _ = unix.SchedSetaffinity(self, &here), unix.SchedSetaffinity(thread, &here)
	return func() { _, _ = unix.SchedSetaffinity(self, &own), unix.SchedSetaffinity(thread, &other) }
}

func cpuTime(pid int) time.Duration {
	var clock unix.Timespec
	_ = unix.ClockGettime(int32(^pid<<3|2), &clock) // as clock_getcpuclockid names it; a process that is gone has used none
	return time.Duration(clock.Nano())
}
