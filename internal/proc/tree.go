package proc

import (
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

// process is a reading of one process.
type process struct {
	pid, parent, session int
	zombie               bool
	// helper says that it is a thread, or a copy that a tracer has made. Neither signals its parent when it ends.
	helper bool
	// forked says that it still runs the program of its parent.
	forked bool
	// born is when it started, in ticks.
	born int
	usage
	// reaped is the part of the CPU time that its finished children used.
	reaped time.Duration
}

// tree is a process and its descendants: all that are in its session, which a new process group does not leave,
// and in any session that one of them is seen to start.
type tree struct {
	runner *Runner
	root   int
	// mu is for the watchdogs and an observer, who share the rest.
	mu sync.Mutex
	// sessions are registered with the supervisor.
	sessions map[int]bool
	// members has the root first. Parents precede children, so that a child's time is not counted again once reaped.
	members []int
	// unrelated holds the other processes of the last scan, which need not be read again.
	unrelated map[int]bool
	// forks says that it has had descendants, or is likely to.
	forks atomic.Bool
	// expired is set by [Process.Expire], until the watchdogs have seen it.
	expired atomic.Bool
	// tracee is the latest process that an observer has traced.
	tracee atomic.Pointer[ptrace.Tracee]
}

func (r *Runner) newTree(root int, forks bool, unrelated []int) *tree {
	r.register(root)
	t := &tree{runner: r, root: root, sessions: map[int]bool{root: true}, members: []int{root}, unrelated: map[int]bool{}}
	for _, pid := range unrelated {
		t.unrelated[pid] = true
	}
	t.forks.Store(forks)
	return t
}

// scan finds the members among all processes.
func (t *tree) scan() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.scanLocked()
}

func (t *tree) scanLocked() {
	var candidates []process
	unrelated := map[int]bool{}
	for _, pid := range allProcesses() {
		if t.unrelated[pid] {
			unrelated[pid] = true
			continue
		}
		p, ok := readProcess(pid, 0)
		if ok && pid != t.root && !p.zombie && !p.helper {
			candidates = append(candidates, p)
			unrelated[pid] = true // until it is found to be a member
		}
	}
	t.members, t.unrelated = []int{t.root}, unrelated
	inUse := map[int]bool{t.root: true}
	for known := 0; known < len(t.members); {
		known = len(t.members)
		for _, p := range candidates {
			if !unrelated[p.pid] || !t.sessions[p.session] && !slices.Contains(t.members, p.parent) {
				continue
			}
			delete(unrelated, p.pid)
			t.members, inUse[p.session] = append(t.members, p.pid), true
			t.forks.Store(true)
			if !t.sessions[p.session] {
				t.sessions[p.session] = true
				t.runner.register(p.session)
			}
		}
	}
	for session := range t.sessions {
		if !inUse[session] { // its number may be given to another
			delete(t.sessions, session)
			t.runner.unregister(session)
		}
	}
}

// read returns the members that still exist. Elapsed time stands in where CPU time cannot be read.
func (t *tree) read(elapsed time.Duration) (members []process) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, pid := range t.members {
		p, ok := readProcess(pid, elapsed)
		if ok && t.sessions[p.session] {
			members = append(members, p)
		}
	}
	return members
}

// abort sends SIGABRT to the member that did the work. Its wrappers live on to pass along what it prints.
func (t *tree) abort() {
	t.scan()
	members := t.read(0)
	if len(members) > 0 {
		_ = syscall.Kill(busiest(members).pid, syscall.SIGABRT) // fails only if it is already gone
	}
}

// kill ends all members. The root must not have been reaped, so that its number is still its own.
func (t *tree) kill(exited bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	// A scan reads every process of the machine, which is too slow for the usual compiler that just finished.
	if t.forks.Load() || !exited {
		t.scanLocked()
	}
	_ = syscall.Kill(-t.root, syscall.SIGKILL) // fails only if the group is already gone
	killed := map[int]bool{t.root: true}
	for slices.ContainsFunc(t.members, func(pid int) bool { return !killed[pid] }) {
		for _, pid := range t.members {
			killed[pid] = true
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		t.scanLocked() // one may have forked meanwhile
	}
	for session := range t.sessions {
		t.runner.unregister(session)
	}
	clear(t.sessions)
}
