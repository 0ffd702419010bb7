//go:build !linux

package proc

import (
	"os/exec"
	"syscall"
	"time"
)

func ownSession() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func noCoreDump(int) {}

func isMainThread() bool { return false }

func awaitExit(cmd *exec.Cmd, _ <-chan struct{}) (reap func() error) {
	err := cmd.Wait()
	return func() error { return err }
}

// readProcess has no /proc to read, so elapsed time stands in for CPU time and memory is not watched.
func readProcess(pid int, elapsed time.Duration) (process, bool) {
	return process{pid: pid, session: pid, usage: usage{cpu: elapsed, busy: true}}, true
}

func allProcesses() []int { return nil }

func limitCPU(int, time.Duration) {}

func stopThreads(int) {}

func stopSelf() { _ = syscall.Kill(syscall.Getpid(), syscall.SIGSTOP) }

func isSupervisor(int) bool { return false }
