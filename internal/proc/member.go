package proc

import (
	"os"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

// Member is a process that [Runner.Follow] has met.
type Member struct {
	ID       int
	follower *follower
	// born tells it from a later process with the same id.
	born int
	// busy says that it is being watched.
	busy atomic.Bool

	// These are the follower's: when its code last changed, when that was last checked, and the size of that code.
	met, inspected time.Time
	offered        uint64

	// space was read when its code had the size loaded.
	space  *ptrace.Space
	loaded uint64
}

// memoryUse is in bytes.
type memoryUse struct{ code, anonymous uint64 }

// Thread is a reading of one thread.
type Thread struct {
	ID  int
	CPU time.Duration
	// Blocked says that it waits and cannot be interrupted.
	Running, Blocked bool
}

// IsAlive reports whether the process has yet to end.
func (m *Member) IsAlive() bool {
	p, ok := readProcess(m.ID, 0)
	return ok && !p.zombie && p.born == m.born
}

// Space returns the code that the process has loaded. It is the same value until that changes.
func (m *Member) Space() (*ptrace.Space, error) {
	size, _ := readMemory(m.ID) // a process that is gone has no code
	if m.space != nil && size.code == m.loaded {
		return m.space, nil
	}
	space, err := m.follower.runner.ReadSpace(m.ID)
	if err == nil {
		m.space, m.loaded = space, size.code
	}
	return space, err
}

// Forget has Space read the code afresh, as it must once the process has become another program.
func (m *Member) Forget() { m.space = nil }

// CodeFiles returns the paths of the code that the process has loaded, without opening any.
func (m *Member) CodeFiles() []string { return ptrace.CodeFiles(m.ID) }

// Memory returns how many bytes of the process's memory are its own, and not those of a file.
func (m *Member) Memory() uint64 {
	size, _ := readMemory(m.ID)
	return size.anonymous
}

// Threads reads those of the process.
func (m *Member) Threads() []Thread { return readThreads(m.ID) }

// Watchdog returns the one for a tracer of the process, which ends [Runner.Follow] if the tracer gets stuck.
func (m *Member) Watchdog() ptrace.Watchdog {
	return ptrace.Watchdog{Limit: longestStop, Stuck: m.follower.giveUp}
}

// HasOwnFilter reports whether the process is under a filter of system calls that Fixpoint is not under. Such a
// filter may kill it for forking.
func (m *Member) HasOwnFilter() bool { return filterState(m.ID) != filterState(os.Getpid()) }

// A Launch is how a process was started.
type Launch struct {
	// Program is the file that runs, and Dir the present folder.
	Program, Dir string
	Args, Env    []string
	// Owner is the id of its user.
	Owner int
}

// Launch returns that of the process.
func (m *Member) Launch() Launch { return LaunchOf(m.ID) }

// ReadSpace lists the code of a process.
func (r *Runner) ReadSpace(pid int) (*ptrace.Space, error) { return ptrace.ReadSpace(pid, &r.images) }

// LaunchOf leaves out what cannot be read.
func LaunchOf(pid int) (l Launch) {
	folder := "/proc/" + strconv.Itoa(pid)
	words := func(name string) []string {
		text, _ := os.ReadFile(folder + name)
		return strings.Split(strings.TrimRight(string(text), "\x00"), "\x00")
	}
	l.Program, _ = os.Readlink(folder + "/exe")
	info, err := os.Stat(folder)
	if err == nil {
		l.Owner = int(info.Sys().(*syscall.Stat_t).Uid)
	}
	l.Dir, _ = os.Readlink(folder + "/cwd")
	l.Args, l.Env = words("/cmdline"), words("/environ")
	return l
}

// End ends the process, which must no longer be traced.
func (m *Member) End() { terminate([]int{m.ID}, m.IsAlive) }

// terminate lets processes remove their temporary files, as LLVM's tools and make do, and kills those that do not end.
func terminate(pids []int, anyAlive func() bool) {
	const grace = time.Second
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		if !anyAlive() {
			return
		}
		for _, pid := range pids {
			_ = syscall.Kill(pid, signal) // fails only if it is gone
		}
		for start := time.Now(); anyAlive() && time.Since(start) < grace; {
			time.Sleep(followPause)
		}
	}
}
