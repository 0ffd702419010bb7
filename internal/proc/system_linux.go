package proc

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// ownGroup also asks for a parent-death signal, which covers the moment before the guardian knows the group.
func ownGroup() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

func noCoreDump(pid int) {
	_ = unix.Prlimit(pid, unix.RLIMIT_CORE, &unix.Rlimit{}, nil) // fails only if it has already exited
}

// waitAndSweep kills what the leader leaves behind before reaping it, while its id cannot be reused.
func waitAndSweep(cmd *exec.Cmd) error {
	var info unix.Siginfo
	for errors.Is(unix.Waitid(unix.P_PID, cmd.Process.Pid, &info, unix.WEXITED|unix.WNOWAIT, nil), unix.EINTR) {
		continue
	}
	signalGroup(cmd.Process.Pid, syscall.SIGKILL)
	return cmd.Wait()
}

// tick is the unit of the times in /proc.
const tick = 10 * time.Millisecond

// status is the part of /proc/PID/stat that the watchdogs need.
type status struct {
	usage
	// reaped is the CPU time of the children that the process has waited for.
	reaped time.Duration
}

func statusOf(pid string) (s status) {
	line, _ := os.ReadFile("/proc/" + pid + "/stat") // a process that is gone uses nothing
	// The fields are counted from the state, since the name before it may hold spaces.
	fields := bytes.Fields(line[bytes.LastIndexByte(line, ')')+1:])
	if len(fields) < 22 {
		return s
	}
	number := func(i int) int {
		n, _ := strconv.Atoi(string(fields[i]))
		return n
	}
	s.busy = fields[0][0] != 'S' && fields[0][0] != 'Z'
	s.reaped = time.Duration(number(13)+number(14)) * tick
	s.cpu = time.Duration(number(11)+number(12))*tick + s.reaped
	s.resident = uint64(number(21) * os.Getpagesize())
	return s
}

func usageOf(pid int, _ time.Duration) usage {
	s := statusOf(strconv.Itoa(pid))
	// The process's own CPU clock is finer than a tick; this is how clock_getcpuclockid names it.
	var clock unix.Timespec
	if unix.ClockGettime(int32(^pid<<3|2), &clock) == nil {
		s.cpu = time.Duration(clock.Nano()) + s.reaped
	}
	return s.usage
}

// followersOf sums the other members of a process group, as when a script runs the compiler.
func followersOf(leader int) (sum usage) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil || pid == leader {
			continue
		}
		if group, err := unix.Getpgid(pid); err != nil || group != leader {
			continue
		}
		s := statusOf(entry.Name())
		sum = usage{sum.cpu + s.cpu, sum.resident + s.resident, sum.busy || s.busy}
	}
	return sum
}
