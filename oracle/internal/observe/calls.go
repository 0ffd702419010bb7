package observe

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

const (
	deepestStack = 1 << 18
	// falseReturns is how often a recursion may pass a breakpoint before that is given up.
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
	c := &calls{t: t, thread: t.Thread(), passed: map[uint64]int{}}
	c.frames, _ = t.Stack(deepestStack)
	for _, frame := range c.frames[min(1, len(c.frames)):] {
		if _, known := c.passed[frame.PC]; !known {
			c.passed[frame.PC] = 0
			if err := t.Break(frame.PC); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

// reached takes in a breakpoint, which may be someone else's.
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

// lasting returns the calls that have not returned. It ends at the outermost call of a recursion, since how deep
// one stays is chance.
func (c *calls) lasting() (lasting []Call) {
	if c.t.Thread() != c.thread {
		return nil
	}
	now, _ := c.t.Stack(deepestStack)
	count := map[uint64]int{}
	for _, frame := range now {
		count[frame.Function]++
	}
	// The stack of now shows a return whose breakpoint was given up.
	for i := 1; i <= min(len(now), len(c.frames)); i++ {
		frame, before := now[len(now)-i], c.frames[len(c.frames)-i]
		if frame.End != before.End || frame.Function != before.Function {
			break
		}
		call := Call{Symbol: c.t.NameAt(frame.Function)}
		if m, ok := c.t.ModuleAt(frame.PC); ok {
			call.File, call.Address, call.HasLines = m.Path, frame.PC-m.Bias-uint64(min(1, len(now)-i)), m.HasLines()
		}
		// Pass managers nest, but not as deep.
		const recursion = 3
		lasting = append(lasting, call)
		if count[frame.Function] >= recursion && !dispatcher.MatchString(call.Symbol) && !strings.Contains(call.Symbol, "Pass") && call.Symbol != "" {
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

// place returns the instruction at which the call that keeps running is or goes on, or 0.
func (c *calls) place() uint64 {
	now, _ := c.t.Stack(deepestStack)
	if c.t.Thread() != c.thread || len(c.frames) == 0 || len(now) < len(c.frames) {
		return 0
	}
	return now[len(now)-len(c.frames)].PC
}

func (c *calls) stop() error {
	for address := range c.passed {
		if err := c.t.Clear(address); err != nil {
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

// made reports whether the call that keeps running made an event itself.
func (c *calls) made(e event) bool {
	return len(c.frames) > 0 && c.t.FunctionAt(e.caller) == c.frames[0].Function
}
