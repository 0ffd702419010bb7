package proc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

// Process is a running command, as Command.Observe is given it. The watchdogs go on beside it.
type Process struct {
	tree  *tree
	input *heldInput
	// logged counts what the command has written to its standard error.
	logged func() int64
	// over ends with the run, and end ends the run.
	over context.Context
	end  func()
	// longestStop replaces the constant of that name if it is set.
	longestStop time.Duration
}

// Await returns true once the command has used some CPU time, or false if it ends first.
func (p *Process) Await(cpu time.Duration) bool {
	start := time.Now()
	for used := time.Duration(0); p.pause(min(scanPause, cpu-used)); {
		used = 0
		for _, member := range p.members(time.Since(start)) {
			used += member.cpu
		}
		if used >= cpu {
			return true
		}
	}
	return false
}

func (p *Process) pause(d time.Duration) bool {
	select {
	case <-p.over.Done():
		return false
	case <-time.After(max(shortestPause, d)):
		return true
	}
}

// members reads the process and its descendants. A scan for those is slow, so it is left out while the process itself
// is working and is not known to have any.
func (p *Process) members(elapsed time.Duration) []process {
	root, ok := readProcess(p.tree.root, elapsed)
	if !ok {
		return nil
	}
	if root.busy && !p.tree.forks.Load() {
		return []process{root}
	}
	p.tree.scan()
	return p.tree.read(elapsed)
}

// ID returns that of the process that was started.
func (p *Process) ID() int { return p.tree.root }

// Logged returns how many bytes of the command's standard error have been read.
func (p *Process) Logged() int64 { return p.logged() }

// End kills the command, whose result then has the watchdog Observer.
func (p *Process) End() { p.end() }

// Expire has the watchdogs treat the command as if its CPU time were used up.
func (p *Process) Expire() { p.tree.expired.Store(true) }

// SendInput ends the wait that Command.HoldInput asks for.
func (p *Process) SendInput() { p.input.release() }

// Attach traces the process that has done the most work, which behind a wrapper is the real tool, while f runs.
// Its error is that of f, is ErrTracerStuck, or wraps ptrace.ErrCannotTrace or ptrace.ErrEnded.
func (p *Process) Attach(f func(*ptrace.Tracee) error) error {
	members := p.members(0)
	if len(members) == 0 {
		return ptrace.ErrEnded
	}
	space, err := ptrace.ReadSpace(busiest(members).pid, &p.tree.runner.images)
	if err != nil {
		return err
	}
	return p.trace(space, f)
}

// AttachAtStart is Attach for a command that has HoldInput set. It waits until one of its processes has loaded a
// symbol, and traces that one before it has seen any input. f calls SendInput once it has set its breakpoints.
func (p *Process) AttachAtStart(symbol string, f func(*ptrace.Tracee) error) error {
	// A command that has slept through this many readings, a tenth of a second, waits for its input and loads nothing more.
	const readingsAsleep = 50
	for asleep := 0; asleep < readingsAsleep; {
		members := p.members(0)
		for _, member := range members {
			// The loader maps each library in steps, so look only when it has mapped them all.
			if member.busy && member.cpu < loadingCPU {
				continue
			}
			space, err := ptrace.ReadSpace(member.pid, &p.tree.runner.images)
			if err != nil {
				return err
			}
			if space.Address(symbol) != 0 {
				return p.trace(space, f)
			}
		}
		asleep++
		if slices.ContainsFunc(members, func(member process) bool { return member.busy }) {
			asleep = 0
		}
		if !p.pause(2 * shortestPause) {
			return ptrace.ErrEnded
		}
	}
	return fmt.Errorf("%w, because the command waits for its input and has no symbol %s", ptrace.ErrCannotTrace, symbol)
}

// loadingCPU is more than mapping a tool's libraries takes, and less than starting it.
const loadingCPU = 6 * time.Millisecond

// longestStop is how long a tracer may keep a process stopped. Its longest task is to compare printings of 16 MB, which
// takes a few seconds on a busy machine.
const longestStop = 20 * time.Second

// ErrTracerStuck says that the function that was given a tracee is still running, and has been given up. The command
// has been ended.
var ErrTracerStuck = errors.New("the tracer got stuck, which is a bug in Fixpoint")

func (p *Process) trace(space *ptrace.Space, f func(*ptrace.Tracee) error) error {
	done := make(chan error, 2)
	stuck := func() {
		p.End()
		done <- ErrTracerStuck
	}
	go func() {
		done <- onDisposableThread(func() error {
			return ptrace.Trace(space, ptrace.Watchdog{Limit: cmp.Or(p.longestStop, longestStop), Stuck: stuck}, func(t *ptrace.Tracee) error {
				p.tree.tracee.Store(t)
				return f(t)
			})
		})
	}()
	return <-done
}

func busiest(members []process) process {
	return slices.MaxFunc(members, func(a, b process) int { return cmp.Compare(a.cpu-a.reaped, b.cpu-b.reaped) })
}

// onDisposableThread calls f on a thread that runs nothing afterwards.
func onDisposableThread(f func() error) error {
	done := make(chan error)
	go func() {
		runtime.LockOSThread()
		if !isMainThread() {
			done <- f()
			return
		}
		// The main thread never ends. While it is held here, the next goroutine gets another.
		defer runtime.UnlockOSThread()
		done <- onDisposableThread(f)
	}()
	return <-done
}
