// Package proc runs other programs under watchdogs, confined if need be, so that none outlives Fixpoint.
package proc

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"sync/atomic"
	"syscall"
	"time"
)

// Command is one run and its limits.
type Command struct {
	Path  string
	Args  []string
	Env   []string // added to this process's own
	Dir   string
	Stdin []byte
	CPU   time.Duration
	// Memory bounds the resident size of the process and its descendants, in bytes.
	Memory uint64
	// Stdout and Stderr say how many bytes to keep of each. Of a longer stream, both ends are kept.
	Stdout, Stderr int
	// Abort sends SIGABRT before SIGKILL, which makes LLVM's tools print where they were.
	Abort bool
	// Confine, if set, has the kernel confine the process. Where the kernel cannot, the run fails.
	Confine *Confinement
	// Observe, if set, runs beside the watchdogs and may trace the command. Run waits for it to return.
	Observe func(*Process)
	// HoldInput keeps Stdin back until Observe has called SendInput or has returned.
	HoldInput bool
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
	// Observer says that Command.Observe had seen enough.
	Observer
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
	passGate(ctx)
	err := ctx.Err()
	if err != nil {
		return Result{}, err
	}
	stdout, err := newStream(c.Stdout, len(c.Stdin))
	if err != nil {
		return Result{}, err
	}
	defer stdout.writeEnd.Close()
	stderr, err := newStream(c.Stderr, 0)
	if err != nil {
		return Result{}, err
	}
	defer stderr.writeEnd.Close()
	cmd := exec.Command(c.Path, c.Args...)
	cmd.Env, cmd.Dir = append(os.Environ(), c.Env...), c.Dir
	input := newInput(c.Stdin, c.HoldInput && c.Observe != nil)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = input, stdout.writeEnd, stderr.writeEnd
	cmd.SysProcAttr, cmd.WaitDelay = ownSession(), drainTimeout
	forks := isScript(cmd.Path) || c.Confine != nil && c.Confine.Children
	start := cmd.Start
	if c.Confine != nil && cmd.Err == nil {
		var temporary string
		if forks {
			temporary, err = r.Scratch()
			if err != nil {
				return Result{}, err
			}
			defer os.RemoveAll(temporary)
		}
		start = func() error { return startConfined(cmd, c.Confine.prepare(cmd, temporary)) }
	}

	// The run keeps its thread: the parent-death signal comes when that thread ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var earlier []int
	if c.HoldInput {
		earlier = allProcesses() // the observer will look for the command's, and need not read these
	}
	err = start()
	if err != nil {
		return Result{}, err
	}
	p := &Process{tree: r.newTree(cmd.Process.Pid, forks, earlier), input: input, logged: stderr.written}
	result, err := supervise(ctx, cmd, c, p)
	if err != nil {
		return Result{}, err
	}
	state := cmd.ProcessState
	result.Signal, result.Status = exitOf(state)
	if state.Success() && result.Watchdog == CPUTime && !c.Abort {
		result.Watchdog = None // it finished just before the signal
	}
	result.CPU = max(result.CPU, state.UserTime()+state.SystemTime())
	result.Stdout, result.Flooded = stdout.finish()
	result.Stderr, _ = stderr.finish()
	return result, ctx.Err()
}

// supervise watches a started command to its end, and kills what it leaves behind.
func supervise(ctx context.Context, cmd *exec.Cmd, c Command, p *Process) (Result, error) {
	t := p.tree
	noCoreDump(t.root)
	var ended atomic.Bool
	over, finish := context.WithCancel(ctx)
	p.over, p.end = over, func() {
		ended.Store(true)
		finish()
	}
	observed, exited := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(observed)
		defer p.SendInput()
		if c.Observe != nil {
			c.Observe(p)
		}
	}()
	var reap func() error
	go func() {
		defer close(exited)
		reap = awaitExit(cmd, observed)
	}()
	result := watch(over, t, c, exited, p.logged)
	if ended.Load() && result.Watchdog == None {
		result.Watchdog = Observer
	}
	t.kill(result.Watchdog == None && ctx.Err() == nil)
	finish()
	<-observed
	<-exited
	return result, unlessExited(reap())
}

// unlessExited drops the errors of a wait after which it is known how the process ended.
func unlessExited(err error) error {
	_, exited := errors.AsType[*exec.ExitError](err)
	if exited || errors.Is(err, exec.ErrWaitDelay) {
		return nil
	}
	return err
}

// exitOf returns the signal that ended a process, or else its status.
func exitOf(state *os.ProcessState) (_ syscall.Signal, status int) {
	wait, ok := state.Sys().(syscall.WaitStatus)
	if ok && wait.Signaled() {
		return wait.Signal(), 0
	}
	return 0, state.ExitCode()
}
