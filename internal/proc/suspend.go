package proc

import (
	"os"
	"slices"
	"syscall"
)

// Suspend stops this process as Ctrl-Z does, along with the commands that it runs, and returns when it is continued.
// The commands have sessions of their own, so the terminal does not stop them, and they would run on without watchdogs.
func Suspend() {
	// While this is held, no command starts, and no thread of someone else's process is stopped.
	syscall.ForkLock.Lock()
	defer syscall.ForkLock.Unlock()
	var stopped []int
	// One that is still running may start another.
	for known := -1; known < len(stopped); {
		known = len(stopped)
		for _, pid := range descendants(os.Getpid()) {
			if !slices.Contains(stopped, pid) && !isSupervisor(pid) {
				stopThreads(pid)
				stopped = append(stopped, pid)
			}
		}
	}
	stopSelf()
	for _, pid := range stopped {
		_ = syscall.Kill(pid, syscall.SIGCONT) // fails only if it is gone
	}
}

// descendants returns the processes below one, each after its parent.
func descendants(root int) []int {
	children := map[int][]int{}
	for _, pid := range allProcesses() {
		p, ok := readProcess(pid, 0)
		if ok {
			children[p.parent] = append(children[p.parent], pid)
		}
	}
	found := children[root]
	for i := 0; i < len(found); i++ {
		found = append(found, children[found[i]]...)
	}
	return found
}
