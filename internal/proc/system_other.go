//go:build !linux

package proc

import (
	"os/exec"
	"syscall"
	"time"
)

func ownGroup() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

func noCoreDump(int) {}

func waitAndSweep(cmd *exec.Cmd) error {
	defer signalGroup(cmd.Process.Pid, syscall.SIGKILL)
	return cmd.Wait()
}

// usageOf has no /proc to read, so elapsed time stands in for CPU time and memory is not watched.
func usageOf(_ int, elapsed time.Duration) usage { return usage{cpu: elapsed, busy: true} }

func followersOf(int) usage { return usage{} }
