package ptrace

import (
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

func supported() error { return nil }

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

func waitFor(kind, id, options int) (info signalInfo, err error) {
	for err = unix.EINTR; err == unix.EINTR; {
		err = unix.Waitid(kind, id, (*unix.Siginfo)(unsafe.Pointer(&info)), options|unix.WALL, nil)
	}
	return info, err
}

// peekStop waits for a traced thread of a process group to stop or exit. The kernel reports the same one again until
// it is continued, taken or reaped.
func peekStop(group int) (stop, error) {
	const trapped = 4 // CLD_TRAPPED
	info, err := waitFor(unix.P_PGID, group, unix.WEXITED|unix.WNOWAIT)
	if info.code != trapped {
		return stop{thread: int(info.sender), exited: true}, err
	}
	return stop{thread: int(info.sender), signal: syscall.Signal(info.status & 0xff), event: int(info.status >> 8)}, err
}

// These three fail only for a thread that is gone.
func takeStop(thread int)                            { _, _ = waitFor(unix.P_PID, thread, unix.WSTOPPED|unix.WNOHANG) }
func reapThread(thread int)                          { _, _ = waitFor(unix.P_PID, thread, unix.WEXITED) }
func signalThread(pid, thread int, s syscall.Signal) { _ = unix.Tgkill(pid, thread, s) }

// muteStops keeps the kernel from sending this process a SIGCHLD at each stop, which would wake another thread for nothing.
func muteStops() {
	const noChildStop = 1 // SA_NOCLDSTOP
	var action struct{ handler, flags, restorer, mask uint64 }
	if _, _, errno := unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGCHLD), 0, uintptr(unsafe.Pointer(&action)), 8, 0, 0); errno == 0 {
		action.flags |= noChildStop
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(unix.SIGCHLD), uintptr(unsafe.Pointer(&action)), 0, 8, 0, 0)
	}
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
