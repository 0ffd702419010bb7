package proc

import (
	"context"
	"errors"
	"os/exec"
	"runtime"
	"slices"
)

// RunInForeground runs a command as a shell would: with no limits, and in this process's group, so that it has the terminal.
// follow is given its id, and returns once it or ctx has ended. If it is still running then, it is ended with all below it.
// The result has only the signal and the status.
func RunInForeground(ctx context.Context, cmd *exec.Cmd, follow func(pid int) error) (Result, error) {
	// The parent-death signal comes when this thread ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr, cmd.WaitDelay = inForeground(), drainTimeout
	err := cmd.Start()
	if err != nil {
		return Result{}, err
	}
	root := cmd.Process.Pid
	failed := follow(root)
	if isRunning(root) {
		all := append(descendants(root), root)
		terminate(all, func() bool { return slices.ContainsFunc(all, isRunning) })
	}
	err = errors.Join(ctx.Err(), failed, unlessExited(cmd.Wait()))
	if err != nil {
		return Result{}, err
	}
	var result Result
	result.Signal, result.Status = exitOf(cmd.ProcessState)
	return result, nil
}

func isRunning(pid int) bool {
	p, ok := readProcess(pid, 0)
	return ok && !p.zombie
}
