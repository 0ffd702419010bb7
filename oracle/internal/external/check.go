package external

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
	"github.com/fixpoint/fixpoint/oracle/internal/machine"
	"github.com/fixpoint/fixpoint/oracle/internal/permute"
)

// Check judges one program in each order.
func (t *Tool) Check(ctx context.Context, p judge.Program, o judge.Options) (judge.Outcome, error) {
	orders, err := t.chooseOrders(o.Orders, false)
	if err != nil {
		return judge.Outcome{}, err
	}
	written, unreadable := t.read(ctx, p)
	if unreadable != nil && (errors.Is(unreadable, irfile.ErrEmpty) || !t.traits().Standard || slices.Contains(orders, judge.Permuted)) {
		return judge.Outcome{}, judge.Reject(unreadable)
	}
	outcomes := make([]judge.Outcome, len(orders))
	for i, order := range orders {
		given := written
		if order == judge.Permuted {
			given = printed(permute.Module(written.Module))
		}
		outcomes[i], err = t.inOrder(order).checkAlone(ctx, given, o)
		if errors.Is(err, judge.ErrRejected) {
			// Fixpoint's own reader gives the column, and says when a file is not IR at all.
			err = judge.Reject(cmp.Or(unreadable, fmt.Errorf("%s%w", p.Name, err)))
		}
		if err != nil {
			return judge.Outcome{}, err
		}
		if order == judge.Permuted {
			outcomes[i].Failing = given.Module
		}
	}
	outcome := gravest(orders, outcomes)
	if outcome.Verdict == verdict.Unknown && unreadable != nil {
		outcome.Result = machine.NotRun(unreadable.Error())
	}
	if o.Costs && outcome.Verdict == verdict.OK {
		return t.judgeCosts(ctx, written.Module, orders, outcomes, outcome)
	}
	return outcome, nil
}

func printed(m *ir.Module) judge.Program { return judge.Program{Text: irtext.Print(m), Module: m} }

// read gives a program both its forms. The text is good for the tool even when Fixpoint cannot read it.
func (t *Tool) read(ctx context.Context, p judge.Program) (_ judge.Program, err error) {
	if p.Text == nil && p.Module != nil {
		return printed(p.Module), nil
	}
	p.Module, err = t.Read(ctx, p)
	return p, err
}

// checkAlone judges a program in one order, in a process of its own.
func (t *Tool) checkAlone(ctx context.Context, p judge.Program, o judge.Options) (judge.Outcome, error) {
	in := judge.Invocation{Input: p.Text, Dump: true, Discard: !o.Costs && (t.traits().MachineCode || o.Effort == judge.Skip)}
	in.Watch = t.watch(size(p, ""), false)
	r, err := t.driver.Run(ctx, in)
	changesAgain, function := r.Complaint.Kind == diagnose.NoFixpoint, r.Function
	in.Fixpoint = judge.OneIteration
	if changesAgain && err == nil {
		r, err = t.driver.Run(ctx, in)
	}
	var out judge.Outcome
	switch {
	case err != nil || r.Complaint.Kind == diagnose.NoFixpoint:
	case r.Ending == judge.Finished:
		out, err = t.judgeFinished(ctx, p, r, o)
	default:
		out, err = t.judgeUnfinished(ctx, p, r)
	}
	if changesAgain && !verdict.Graver(out.Verdict, verdict.Order) {
		out.Result = noFixpoint(toolcmd.InstCombine, out.Result)
		out.Function = function
	}
	if out.Verdict != verdict.OK && out.Verdict != verdict.Unknown {
		out.Machine, out.Imposed = t.driver.BackEnd(p.Text), t.driver.ImposesOrder()
	}
	if err == nil && out.Verdict.IsFailure() && out.Pass == "" {
		out.Result, err = t.blame(ctx, p, out.Result)
	}
	return out, err
}

// watch has a run watched from when the tool has started.
func (t *Tool) watch(size int, quick bool) judge.Watch {
	start := cmp.Or(t.driver.Startup(), ending.Startup)
	return judge.Watch{From: start + start/4, Size: size, Quick: quick}
}

// judgeUnfinished judges a run that gave no output. An error about the program is to follow the program's name.
func (t *Tool) judgeUnfinished(ctx context.Context, p judge.Program, r ending.Run) (judge.Outcome, error) {
	if r.Ending == judge.Crashed {
		lacking := t.driver.Lacks(textOf(p, r.Function), r)
		if lacking != "" {
			r.Ending, r.Message = judge.Unsupported, lacking
		}
	}
	result, err := t.judgeOf(p).Verdict(ctx, r)
	if err == nil && result.Verdict == verdict.Slow && t.traits().Standard {
		// The pass in which time happened to run out may have had little of it.
		var cost judge.Cost
		cost, err = t.Measure(ctx, p.Text, r.CPU, true)
		result = verdict.Profiled(result, cost.Profile)
	}
	if errors.Is(err, judge.ErrRejected) && r.Complaint.Line > 0 {
		err = fmt.Errorf(":%d: %w", r.Complaint.Line, err)
	} else if errors.Is(err, judge.ErrRejected) {
		err = fmt.Errorf(": %w", err)
	}
	return judge.Outcome{Result: result, Refused: result.Verdict == verdict.Unknown}, err
}

// textOf returns one function of a program with what it needs, or the whole program if it has no such function.
func textOf(p judge.Program, function string) []byte {
	if p.Module == nil || p.Module.MLIR {
		return p.Text
	}
	part := llvm.Extract(p.Module, function)
	if part != nil {
		return llvm.Print(part)
	}
	return p.Text
}

// judgeOf returns the judge of the runs on one program.
func (t *Tool) judgeOf(p judge.Program) ending.Judge {
	return ending.Judge{
		Name: t.name(), Limits: t.driver.Limits(), Opaque: !t.traits().Standard, Source: t.driver.Source,
		Size: func(function string) ending.Size { return ending.Instructions(size(p, function)) },
		Rerun: func(ctx context.Context, cpu time.Duration, watched bool) (ending.Run, error) {
			in := judge.Invocation{Input: p.Text, CPU: cpu, Dump: true, Discard: true}
			if watched {
				in.Watch = t.watch(size(p, ""), false)
			}
			return t.driver.Run(ctx, in)
		},
	}
}

func unknown(reason string) verdict.Result {
	return verdict.Result{Verdict: verdict.Unknown, Reason: reason}
}

// judgeFinished judges a run that ended well.
func (t *Tool) judgeFinished(ctx context.Context, p judge.Program, r ending.Run, o judge.Options) (out judge.Outcome, err error) {
	out, err = t.behaviour(ctx, p, r, o)
	if err != nil {
		return out, err
	}
	out.Result = t.doubted(p.Module, out.Result)
	out.Result, err = t.orSlow(ctx, p, r, out.Result)
	return out, err
}
