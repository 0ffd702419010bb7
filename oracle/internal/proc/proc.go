// Package proc runs other programs under watchdogs, each in a process group that never outlives Fixpoint.
package proc

import (
	"bytes"
	"context"
	"errors"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"
)

// Command is one run and its limits.
type Command struct {
	Path  string
	Args  []string
	Env   []string // added to this process's own
	Stdin []byte
	CPU   time.Duration
	// Memory bounds the resident size of the whole group, in bytes.
	Memory uint64
	// Stdout and Stderr say how many bytes to keep of each. Of a longer stream, both ends are kept.
	Stdout, Stderr int
	// Abort sends SIGABRT before SIGKILL, which makes LLVM's tools print where they were.
	Abort bool
}

// Watchdog names the limit that ended a run.
type Watchdog uint8

// The watchdogs.
const (
	None Watchdog = iota
	CPUTime
	Memory
	// Idle ends a run that sleeps. Time spent waiting for a core or a disk, or suspended, does not count.
	Idle
)

// Result is what a run did.
type Result struct {
	Watchdog Watchdog
	// Signal ended the process, or is 0 if it exited with Status.
	Signal     syscall.Signal
	Status     int
	CPU        time.Duration
	PeakMemory uint64
	Stdout     []byte
	Stderr     []byte
	// Flooded says that Stdout lacks its middle.
	Flooded bool
}

// Succeeded reports whether the process exited with status 0 by itself.
func (r Result) Succeeded() bool { return r.Watchdog == None && r.Signal == 0 && r.Status == 0 }

// Run starts a command and waits for it. It fails only if the command cannot start or ctx ends.
func (r *Runner) Run(ctx context.Context, c Command) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	stdout, stderr := &ends{limit: c.Stdout}, &ends{limit: c.Stderr}
	cmd := exec.Command(c.Path, c.Args...)
	cmd.Env = append(os.Environ(), c.Env...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(c.Stdin), stdout, stderr
	cmd.SysProcAttr = ownGroup()
	// Only a descendant that has left the group can hold the pipes open for this long.
	cmd.WaitDelay = 5 * time.Second
	if err := cmd.Start(); err != nil {
		return Result{}, err
	}
	pid := cmd.Process.Pid
	r.enlist(pid)
	noCoreDump(pid)

	exited := make(chan struct{})
	var waitErr error
	go func() {
		defer close(exited)
		waitErr = waitAndSweep(cmd)
	}()
	result := watch(ctx, pid, c, exited, stderr.total.Load)
	<-exited
	r.discharge(pid)

	var exit *exec.ExitError
	if waitErr != nil && !errors.As(waitErr, &exit) && !errors.Is(waitErr, exec.ErrWaitDelay) {
		return Result{}, waitErr
	}
	state := cmd.ProcessState
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		result.Signal = status.Signal()
	} else if result.Status = state.ExitCode(); result.Status == 0 && result.Watchdog == CPUTime && !c.Abort {
		result.Watchdog = None // it finished just before the signal
	}
	result.CPU = max(result.CPU, state.UserTime()+state.SystemTime())
	result.Stdout, result.Stderr, result.Flooded = stdout.bytes(), stderr.bytes(), stdout.cut
	return result, ctx.Err()
}

func signalGroup(pid int, signal syscall.Signal) {
	_ = syscall.Kill(-pid, signal) // fails only if the group is already gone
}

// ends keeps the start and the end of a stream, where tools put what matters.
type ends struct {
	limit int
	data  []byte
	cut   bool
	total atomic.Int64
}

// pipeSize is how much a process can write before it has to wait for its reader.
const pipeSize = 64 << 10

func (e *ends) Write(p []byte) (int, error) {
	total := e.total.Add(int64(len(p)))
	if e.data = append(e.data, p...); len(e.data) > e.limit+e.limit/2 {
		e.trim()
	}
	// Tools write a page or a word at a time. Waking up for each costs both sides more than a long stream's content.
	if total > pipeSize && len(p) < pipeSize/4 {
		time.Sleep(shortestPause / 2)
	}
	return len(p), nil
}

func (e *ends) trim() {
	half := e.limit / 2
	e.data, e.cut = append(e.data[:half], e.data[len(e.data)-half:]...), true
}

func (e *ends) bytes() []byte {
	if e.cut || len(e.data) > e.limit {
		e.trim()
	}
	return e.data
}
