package driver

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

func (t llc) hasOrderFlag() bool {
	return t.probe(t.bare("-"+verdict.OrderFlag), plainProgram).Ending == judge.Finished
}

// canImpose tries the topological order on a small function.
func (t llc) canImpose() bool {
	return t.abilities.get("imposed order", func() (combined bool) {
		setup := func(tracee *ptrace.Tracee) error {
			return observe.ImposeTopologicalOrder(tracee, func() { combined = true })
		}
		in := judge.Invocation{Input: []byte(plainProgram), CPU: probeCPU, Discard: true, Setups: []func(*ptrace.Tracee) error{setup}}
		r, err := filter{binary: t.binary}.With(t.bare()).Run(t.probing, in)
		return err == nil && r.Untraced == nil && r.Ending == judge.Finished && combined
	})
}

func (t llc) Orders() []string {
	switch {
	case t.command.Has(verdict.OrderFlag, "global-isel"): // the user has chosen, or there is no DAG
	case t.hasOrderFlag():
		return []string{judge.Topological, judge.Reverse}
	case t.canImpose():
		return []string{judge.Reverse, judge.Topological}
	}
	return t.filter.Orders()
}

func (t llc) HasOrderSwitch() bool { return t.hasOrderFlag() && t.filter.HasOrderSwitch() }

func (t llc) InOrder(topological bool) Driver {
	if t.hasOrderFlag() {
		return t.With(t.command.Without(verdict.OrderFlag).Plus("-" + verdict.OrderFlag + "=" + strconv.FormatBool(topological)))
	}
	t.imposed = topological
	return t
}

// inOrder executes a command with the topological order imposed, if that was asked for.
func (t llc) inOrder(ctx context.Context, c toolcmd.Command, in judge.Invocation) (ending.Run, error) {
	if !t.imposed {
		return t.execute(ctx, c, in)
	}
	in.Setups = append(slices.Clip(in.Setups), func(tracee *ptrace.Tracee) error {
		return observe.ImposeTopologicalOrder(tracee, func() {})
	})
	r, err := t.execute(ctx, c, in)
	if err == nil && r.Untraced != nil && r.Ending == judge.Finished {
		err = fmt.Errorf("cannot impose the topological order on %s: %w", t.name, r.Untraced)
	}
	return r, err
}
