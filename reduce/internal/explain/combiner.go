package explain

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	// mostVisits bounds the visits whose states are looked at. Each takes a run of the tool.
	mostVisits = 192
	// steadyVisits without a change suggest that each visit undoes its own work.
	steadyVisits = 12
	// periods is how often states must repeat to be called a cycle.
	periods = 3
	// shownChanges is how many steps are shown of a loop whose states do not repeat.
	shownChanges = 3
	// ample is ample for the visits that show a loop to be in the combiner.
	ample = 2 * time.Second
)

// combiner stops a tool's combiner after a chosen number of visits, through its debug counter.
type combiner struct {
	tool    judge.Tool
	counter string
	text    []byte
	jobs    int
}

// explain says whether the loop is in the combiner. For opt it also gives r the states of the loop.
func (c combiner) explain(ctx context.Context, r *verdict.Result) (string, error) {
	name, lines := "InstCombine", bytes.Count(c.text, []byte("\n"))
	if c.tool.Profile().Tool.MachineCode {
		name = "the DAG combiner"
	}
	// No program that finishes comes near this many visits.
	many := 20_000 + 200*lines
	run, err := c.tool.Run(ctx, judge.Invocation{Input: c.text, Extra: []string{c.option(many), "-debug-counter-break-on-last"}, Discard: true, CPU: ample, Fixpoint: judge.OneIteration})
	if err != nil {
		return "", err
	}
	if !bytes.Contains(run.Stderr, []byte("DebugCounter::shouldExecute")) {
		return fmt.Sprintf("In %v the run does not reach %d visits of %s: the time goes elsewhere, or into single visits.", ample, many, name), nil
	}
	note := fmt.Sprintf("The loop is in %s: it is still at work after %d visits", name, many)
	if run, err = c.stopped(ctx, many); err != nil || run.Ending != judge.Finished {
		return note + ".", err
	}
	note += fmt.Sprintf(", and the run finishes if it is stopped there with %s.", c.option(many))
	if c.tool.Profile().Tool.MachineCode {
		return note, nil
	}
	more, err := c.trace(ctx, r, 100+20*lines)
	return note + "\n" + more, err
}

func (c combiner) option(visits int) string {
	return fmt.Sprintf("-debug-counter=%s=0-%d", c.counter, visits-1)
}

func (c combiner) stopped(ctx context.Context, visits int) (judge.Execution, error) {
	return c.tool.Run(ctx, judge.Invocation{Input: c.text, Extra: []string{c.option(visits)}, CPU: ample, Fixpoint: judge.OneIteration})
}

// A state is the function after some visit. Its key ignores names, which rewrites keep numbering afresh.
type state struct {
	visit     int
	key, text string
}

// trace looks at the states from a visit on, until they repeat.
func (c combiner) trace(ctx context.Context, r *verdict.Result, first int) (string, error) {
	var states []state
	looked := false
	for len(states) < mostVisits {
		more := make([]state, max(c.jobs, 4))
		var group errgroup.Group
		group.SetLimit(c.jobs)
		for i := range more {
			group.Go(func() (err error) {
				more[i], err = c.stateAfter(ctx, first+len(states)+i, r.Function)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return "", err
		}
		if states = append(states, more...); slices.ContainsFunc(more, func(s state) bool { return s.key == "" }) {
			return "Its states could not be read.", nil
		}
		if len(states) >= steadyVisits && len(changes(states)) == 1 && !looked {
			looked = true
			if note, err := c.withinVisit(ctx, r, states); note != "" || err != nil {
				return note, err
			}
		}
		if period := periodOf(states); period > 0 {
			r.Evidence, r.Steps = verdict.Cycle, changes(states[:period+1])
			return fmt.Sprintf("The function repeats every %d visits, seen for %d periods.", period, periods), nil
		}
	}
	steps := changes(states)
	if len(steps) == 1 {
		return fmt.Sprintf("The function is the same after each of %d visits: whatever a visit does, it also undoes.", len(states)), nil
	}
	r.Steps = steps[:min(len(steps), 1+shownChanges)]
	return fmt.Sprintf("The function keeps changing, with no repetition in %d visits.", len(states)), nil
}

// stateAfter returns a state with no key if the tool's output does not hold the function.
func (c combiner) stateAfter(ctx context.Context, visits int, function string) (state, error) {
	run, err := c.stopped(ctx, visits)
	if err != nil {
		return state{}, err
	}
	f := functionIn(run.Stdout, function)
	if f == nil {
		return state{}, nil
	}
	stripDebug(f)
	return state{visits, string(f.AppendKey(nil)), llvm.PrintFunc(f)}, nil
}

func functionIn(output []byte, name string) *ir.Func {
	if m, err := llvm.Parse("", output); err == nil {
		return m.Func(name)
	}
	return nil
}

func stripDebug(f *ir.Func) {
	isDebug := func(a ir.Attachment) bool { return a.Kind == "dbg" }
	f.Meta = slices.DeleteFunc(slices.Clone(f.Meta), isDebug)
	for op := range f.Ops() {
		if op.Meta = slices.DeleteFunc(slices.Clone(op.Meta), isDebug); op.Code == ir.Debug {
			op.Erase()
		}
	}
}

// periodOf returns the least period in which two or more distinct states recur often enough, or 0.
func periodOf(states []state) int {
	same := func(a, b state) bool { return a.key == b.key }
	for period := 2; period*periods < len(states); period++ {
		if slices.EqualFunc(states[period:], states[:len(states)-period], same) && len(changes(states[:period])) > 1 {
			return period
		}
	}
	return 0
}

// changes lists the first state, and each that differs from the one before it.
func changes(states []state) []verdict.Step {
	steps := []verdict.Step{{IR: states[0].text}}
	for i, s := range states[1:] {
		if s.key != states[i].key {
			steps = append(steps, verdict.Step{Rule: fmt.Sprint("visit ", s.visit), IR: s.text})
		}
	}
	return steps
}
