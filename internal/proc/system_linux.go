package proc

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// ownSession also asks for a parent-death signal, which covers the moment before the supervisor knows the session.
func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}

func noCoreDump(pid int) {
	_ = unix.Prlimit(pid, unix.RLIMIT_CORE, &unix.Rlimit{}, nil) // fails only if it has already exited
}

// awaitExit leaves the process a zombie, whose id cannot be reused, and returns what reaps it.
func awaitExit(cmd *exec.Cmd, observed <-chan struct{}) (reap func() error) {
	const trapped = 4 // CLD_TRAPPED
	for {
		var info unix.Siginfo
		err := unix.Waitid(unix.P_PID, cmd.Process.Pid, &info, unix.WEXITED|unix.WNOWAIT, nil)
		if err == nil && info.Code == trapped {
			<-observed // every thread of a tracer hears of the stops, and the tracer will notice an exit
		} else if !errors.Is(err, unix.EINTR) {
			return cmd.Wait
		}
	}
}

func isMainThread() bool { return unix.Gettid() == os.Getpid() }

// tick is the unit of the times in /proc.
const tick = 10 * time.Millisecond

func readProcess(pid int, _ time.Duration) (p process, ok bool) {
	line, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat") // a process that is gone has no fields
	// The fields are counted from the state, since the name before it may hold spaces.
	fields := bytes.Fields(line[bytes.LastIndexByte(line, ')')+1:])
	if len(fields) < 36 {
		return p, false
	}
	number := func(i int) int {
		n, _ := strconv.Atoi(string(fields[i]))
		return n
	}
	state, threads := fields[0][0], number(17)
	p = process{pid: pid, parent: number(1), session: number(3), zombie: state == 'Z' && threads <= 1}
	p.born, p.helper = number(19), number(35) != int(unix.SIGCHLD)
	const forkedWithoutExec = 0x40
	p.forked = number(6)&forkedWithoutExec != 0
	p.busy = state != 'S' && state != 'Z' || threads > 1 && !p.helper && hasBusyThread(pid)
	p.reaped = time.Duration(number(13)+number(14)) * tick
	p.cpu = time.Duration(number(11)+number(12))*tick + p.reaped
	p.resident = uint64(number(21) * os.Getpagesize())
	// The process's own CPU clock is finer than a tick; this is how clock_getcpuclockid names it.
	var clock unix.Timespec
	if unix.ClockGettime(int32(^pid<<3|2), &clock) == nil {
		p.cpu = time.Duration(clock.Nano()) + p.reaped
	}
	return p, true
}

// hasBusyThread looks past the first thread, which in rustc and lld only waits for the others.
func hasBusyThread(pid int) bool {
	return slices.ContainsFunc(readThreads(pid), func(t Thread) bool { return t.Running || t.Blocked })
}

func allProcesses() (pids []int) {
	dir, err := os.Open("/proc")
	if err != nil {
		return nil
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0) // the next scan finds what this one misses
	for _, name := range names {
		pid, err := strconv.Atoi(name)
		if err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}

// limitCPU has the kernel kill a process, and each that it starts from now on, after some CPU time.
func limitCPU(pid int, cpu time.Duration) {
	seconds := uint64(cpu / time.Second)
	_ = unix.Prlimit(pid, unix.RLIMIT_CPU, &unix.Rlimit{Cur: seconds, Max: seconds}, nil) // fails if it has exited, or has a lower limit
}

// stopThreads signals each thread, since in a traced process a signal stops only the thread that takes it.
func stopThreads(pid int) {
	for _, thread := range readThreads(pid) {
		_ = unix.Tgkill(pid, thread.ID, unix.SIGSTOP) // fails only if it is gone
	}
}

// stopSelf signals the calling thread, so that it does not return before the process has stopped.
func stopSelf() {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	_ = unix.Tgkill(os.Getpid(), unix.Gettid(), unix.SIGSTOP) // a thread may always signal itself
}

// isSupervisor recognizes the process that must stay awake, to clean up if Fixpoint is killed.
func isSupervisor(pid int) bool {
	words, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cmdline") // a process that is gone has none
	return bytes.HasPrefix(words, []byte("/bin/sh\x00-c\x00"+supervisor))
}
