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
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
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
	if unreadable != nil && (errors.Is(unreadable, irfile.ErrEmpty) || t.family == judge.Filter || slices.Contains(orders, judge.Permuted)) {
		return judge.Outcome{}, judge.Reject(unreadable)
	}
	outcomes := make([]judge.Outcome, len(orders))
	for i, order := range orders {
		s := written
		if order == judge.Permuted {
			s = printed(permute.Module(written.module))
		}
		outcomes[i], err = t.inOrder(order).checkAlone(ctx, s, o)
		if errors.Is(err, judge.ErrRejected) {
			// Fixpoint's own reader gives the column, and says when a file is not IR at all.
			err = judge.Reject(cmp.Or(unreadable, fmt.Errorf("%s%w", p.Name, err)))
		}
		if err != nil {
			return judge.Outcome{}, err
		}
		if order == judge.Permuted {
			outcomes[i].Failing = s.module
		}
	}
	outcome := gravest(orders, outcomes)
	if outcome.Verdict == verdict.Unknown && unreadable != nil {
		outcome.Result = machine.NotRun(unreadable.Error())
	}
	if o.Costs && outcome.Verdict == verdict.OK {
		return t.judgeCosts(ctx, orders, outcomes, outcome)
	}
	return outcome, nil
}

func printed(m *ir.Module) subject { return subject{irtext.Print(m), m} }

// read gives a program both its forms. The text is good for the tool even when Fixpoint cannot read it.
func (t *Tool) read(ctx context.Context, p judge.Program) (subject, error) {
	if p.Text == nil && p.Module != nil {
		return printed(p.Module), nil
	}
	m, err := t.Read(ctx, p)
	return subject{p.Text, m}, err
}

// Read parses a program, with the tool's help if it is bitcode or has the syntax of a foreign dialect.
func (t *Tool) Read(ctx context.Context, p judge.Program) (*ir.Module, error) {
	switch {
	case p.Module != nil:
		return p.Module, nil
	case t.family == judge.MLIROpt:
		return t.parseMLIR(ctx, p.Name, p.Text)
	case t.family == judge.Filter:
		return irtext.Parse(p.Name, p.Text)
	case irtext.IsMLIR("", p.Text):
		return nil, fmt.Errorf("%s is MLIR, which %s does not read", p.Name, t.name)
	case !irfile.IsBitcode(p.Text):
		return llvm.Parse(p.Name, p.Text)
	}
	text, err := t.Sibling(ctx, "llvm-dis", nil, p.Text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Name, err)
	}
	return llvm.Parse(p.Name, text)
}

// checkAlone judges a program in one order, in a process of its own.
func (t *Tool) checkAlone(ctx context.Context, s subject, o judge.Options) (judge.Outcome, error) {
	r, err := t.run(ctx, judge.Invocation{Input: s.text, Dump: true, Discard: !o.Costs && (t.family == judge.Llc || o.Effort == judge.Skip)})
	var out judge.Outcome
	switch {
	case err != nil:
	case r.message.Kind == diagnose.NoFixpoint:
		return t.checkWithoutFixpoint(ctx, s, o, r)
	case r.Ending == judge.Rejected && r.message.Line > 0:
		err = judge.Reject(fmt.Errorf(":%d: %s refuses it: %s", r.message.Line, t.name, r.Message))
	case r.Ending == judge.Rejected:
		err = judge.Reject(fmt.Errorf(": %s refuses it: %s", t.name, r.Message))
	case r.Ending == judge.Unsupported:
		out.Result, out.Refused = unknown(t.name+" cannot compile it: "+r.Message), true
	case r.Ending == judge.Stalled:
		out.Result = unknown(t.name + " did not finish: " + r.Message)
	case r.Ending == judge.Crashed:
		out.Result, err = t.judgeCrash(ctx, s, r)
		out.Refused = out.Verdict == verdict.Unknown
	case r.Ending == judge.OutOfTime:
		out.Result, err = t.judgeTimeout(ctx, s, r)
	case r.Ending == judge.OutOfMemory:
		out.Result, err = t.judgeGrowth(ctx, s, r)
	default:
		out, err = t.judgeFinished(ctx, s, r, o)
	}
	return out, err
}

// judgeFinished judges a run that ended well.
func (t *Tool) judgeFinished(ctx context.Context, s subject, r run, o judge.Options) (out judge.Outcome, err error) {
	if out, err = t.behaviour(ctx, s, r, o); err != nil {
		return out, err
	}
	switch {
	case out.Verdict == verdict.Miscompile:
		narrowed := judge.Options{Effort: judge.Quick, Hint: out.Witness}
		out.Pass, err = t.blame(ctx, s, func(limited *Tool) (bool, error) {
			var again run
			if t.family != judge.Llc {
				if again, err = limited.run(ctx, judge.Invocation{Input: s.text}); err != nil || again.Ending != judge.Finished {
					return false, err
				}
			}
			seen, err := limited.behaviour(ctx, s, again, narrowed)
			return seen.Verdict == verdict.Miscompile, err
		})
	case !out.Verdict.IsFailure() && r.CPU > slowAfter(s.size("")):
		judged := out.Judged
		out.Result = slow(r, fmt.Sprintf("took %v of CPU time for %d instructions", r.CPU.Round(10*time.Millisecond), s.size("")))
		out.Pass, out.Judged = t.onlyPass(), judged
	}
	return out, err
}

// slowAfter is far more than a whole pipeline needs for a program of that size.
func slowAfter(size int) time.Duration { return time.Second + time.Duration(size)*5*time.Millisecond }
