package proc

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

func inForeground() *syscall.SysProcAttr { return &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM} }

// latestID returns the last id that was given to a process or a thread.
func latestID() int {
	line, _ := os.ReadFile("/proc/loadavg") // without it, processes are found by listing them
	id, _ := strconv.Atoi(string(bytes.TrimSpace(line[bytes.LastIndexByte(line, ' ')+1:])))
	return id
}

// status is the text of /proc/PID/status, which is empty for a process that is gone.
type status string

func readStatus(pid int) status {
	text, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/status")
	return status(text)
}

// number returns 0 for a field that is missing.
func (s status) number(field string) uint64 {
	_, rest, _ := strings.Cut(string(s), "\n"+field+":")
	line, _, _ := strings.Cut(rest, "\n")
	n, _ := strconv.ParseUint(strings.TrimSpace(strings.TrimSuffix(line, "kB")), 10, 64)
	return n
}

func readMemory(pid int) (memoryUse, bool) {
	s := readStatus(pid)
	return memoryUse{code: (s.number("VmExe") + s.number("VmLib")) << 10, anonymous: s.number("RssAnon") << 10}, s != ""
}

// filterState returns the mode of a process's filters of system calls, and their number.
func filterState(pid int) [2]uint64 {
	s := readStatus(pid)
	return [2]uint64{s.number("Seccomp"), s.number("Seccomp_filters")}
}

func readThreads(pid int) (threads []Thread) {
	folder := "/proc/" + strconv.Itoa(pid) + "/task/"
	entries, _ := os.ReadDir(folder) // a process that is gone has none
	for _, entry := range entries {
		line, _ := os.ReadFile(folder + entry.Name() + "/stat")
		fields := bytes.Fields(line[bytes.LastIndexByte(line, ')')+1:])
		if len(fields) < 13 {
			continue
		}
		id, _ := strconv.Atoi(entry.Name())
		user, _ := strconv.Atoi(string(fields[11]))
		system, _ := strconv.Atoi(string(fields[12]))
		threads = append(threads, Thread{ID: id, CPU: time.Duration(user+system) * tick, Running: fields[0][0] == 'R', Blocked: fields[0][0] == 'D'})
	}
	return threads
}

// ThreadCPU returns the CPU time of the calling thread, to which the goroutine must be locked.
func ThreadCPU() time.Duration {
	var clock unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &clock) // every kernel has this clock
	return time.Duration(clock.Nano())
}
