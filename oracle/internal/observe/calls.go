package observe

import (
	"slices"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

const (
	// deepestStack is how many frames of 32 bytes fill the usual stack of 8 MiB.
	deepestStack = 1 << 18
	// falseReturns is how often the inner calls of a recursion may hit a breakpoint before it is removed, since each hit
	// is a stop that tells nothing.
	falseReturns = 8
)

// calls are the calls that have been in progress on one thread since some moment. A breakpoint where each returns
// tells exactly which function keeps running, where samples only guess.
type calls struct {
	t      *ptrace.Tracee
	thread int
	// frames is innermost first, and loses those that return.
	frames []ptrace.Frame
	// passed counts the hits of each breakpoint that were not the return.
	passed map[uint64]int
}

func watchCalls(t *ptrace.Tracee) (*calls, error) {
	frames, err := settledStack(t)
	if err != nil {
		return nil, err
	}
	c := &calls{t: t, thread: t.Thread(), frames: frames, passed: map[uint64]int{}}
	for _, frame := range c.frames[min(1, len(c.frames)):] {
		_, known := c.passed[frame.PC]
		if !known {
			c.passed[frame.PC] = 0
			err := t.Break(frame.PC)
			if err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

// settledStack returns the stack of the stopped thread. The linker's stubs cannot be unwound, so a thread that is in one
// runs on for a moment. A few percent of samples land there.
func settledStack(t *ptrace.Tracee) ([]ptrace.Frame, error) {
	const tries, moment = 4, 50 * time.Microsecond
	frames := t.Stack(deepestStack)
	for try := 0; try < tries && len(frames) <= 1; try++ {
		_, err := t.Next(t.CPU() + moment)
		if err != nil {
			return nil, err
		}
		frames = t.Stack(deepestStack)
	}
	return frames, nil
}

// reached drops the calls that have returned, if a breakpoint is one of its own.
func (c *calls) reached(address uint64) error {
	if !c.breaksAt(address) {
		return nil
	}
	if c.t.Thread() == c.thread {
		for len(c.frames) > 1 && c.frames[0].End <= c.t.Registers.RSP {
			c.frames = c.frames[1:]
		}
	}
	needed := slices.ContainsFunc(c.frames[min(1, len(c.frames)):], func(f ptrace.Frame) bool { return f.PC == address })
	c.passed[address]++
	if needed && c.passed[address] < falseReturns {
		return nil
	}
	delete(c.passed, address)
	return c.t.Clear(address)
}

// lasting returns the calls that have not returned. Of a recursion it keeps only the outermost call, since the
// depth differs from run to run.
func (c *calls) lasting() (lasting []Call) {
	if c.t.Thread() != c.thread {
		return nil
	}
	now := c.t.Stack(deepestStack)
	count := map[uint64]int{}
	for _, frame := range now {
		count[frame.Function]++
	}
	// Comparing with the present stack finds the returns whose breakpoints were removed.
	for i := 1; i <= min(len(now), len(c.frames)); i++ {
		frame, before := now[len(now)-i], c.frames[len(c.frames)-i]
		if frame.End != before.End || frame.Function != before.Function {
			break
		}
		call := Call{Symbol: c.t.NameAt(frame.Function)}
		m, ok := c.t.ModuleAt(frame.PC)
		if ok {
			call.File, call.Address, call.HasLines = m.Path, frame.PC-m.Bias-uint64(min(1, len(now)-i)), m.HasLines()
		}
		// A function that is on the stack this often is a recursion, unless it is one of the pass managers, which nest.
		const recursion = 3
		lasting = append(lasting, call)
		if count[frame.Function] >= recursion && !mangled.Dispatcher.MatchString(call.Symbol) && !strings.Contains(call.Symbol, "Pass") && call.Symbol != "" {
			break
		}
	}
	slices.Reverse(lasting)
	return lasting
}

func (c *calls) breaksAt(address uint64) bool {
	_, own := c.passed[address]
	return own
}

// place returns the next instruction of the call that keeps running, or 0.
func (c *calls) place() uint64 {
	now := c.t.Stack(deepestStack)
	if c.t.Thread() != c.thread || len(c.frames) == 0 || len(now) < len(c.frames) {
		return 0
	}
	return now[len(now)-len(c.frames)].PC
}

func (c *calls) stop() error {
	for address := range c.passed {
		err := c.t.Clear(address)
		if err != nil {
			return err
		}
	}
	clear(c.passed)
	return nil
}

// drives reports whether a period is the work of one worklist: the call that keeps running itself visits
// instructions, or the program is a DAG, which has no other kind of loop.
func (c *calls) drives(period []event) bool {
	return slices.ContainsFunc(period, func(e event) bool { return e.level == selectionDAG || e.action == visit && c.made(e) })
}

// made reports whether the call that keeps running was the direct caller of a probe.
func (c *calls) made(e event) bool {
	return len(c.frames) > 0 && c.t.FunctionAt(e.caller) == c.frames[0].Function
}
