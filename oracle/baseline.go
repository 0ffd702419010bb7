package oracle

import (
	"context"
	"fmt"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// regression looks for a failure of the target that the baseline does not share.
type regression struct {
	target, baseline judge.Target
	options          judge.Options
}

// find takes the outcome of a program that fails. An old bug may hide a new one in the same file, or hide that the
// baseline has this one too. So it drops each function on which the baseline fails, and looks again.
func (r regression) find(ctx context.Context, p judge.Program, first judge.Outcome) (Result, error) {
	old, err := r.askBaseline(ctx, p, first)
	if err != nil || isNew(first, old) {
		return first.Result, err
	}
	result := first.Result
	if old.Answer == verdict.Fails {
		result = shared(first, old)
	}
	m, err := judge.Read(ctx, r.target, p)
	if err != nil {
		return result, ctx.Err() // it has no functions that Fixpoint can tell apart
	}
	for rest := parts(m, old.Result.Function); len(rest) > 0; rest = rest[1:] {
		part := judge.Program{Name: p.Name, Text: irtext.Print(rest[0])}
		outcome, err := judge.CheckOrRefuse(ctx, r.target, part, r.options)
		if err != nil {
			return Result{}, err
		}
		if !outcome.Verdict.IsFailure() {
			continue
		}
		old, err = r.askBaseline(ctx, part, outcome)
		smaller := parts(rest[0], old.Result.Function)
		if err != nil || isNew(outcome, old) || old.Answer != verdict.Fails && len(smaller) == 0 {
			return outcome.Result, err
		}
		if old.Answer == verdict.Fails && retest.Repeats(first.Result, outcome.Result) {
			result = shared(first, old)
		}
		rest = append(rest, smaller...)
	}
	return result, nil
}

// isNew reports whether a failure stands. A baseline that cannot read the program does not show it to be old.
func isNew(failure judge.Outcome, old retest.Retest) bool {
	if old.Answer == verdict.FailsOtherwise {
		return failure.Function != "" && failure.Function == old.Result.Function
	}
	return old.Answer != verdict.Fails
}

func shared(failure judge.Outcome, old retest.Retest) Result {
	return Result{
		Verdict: Unknown, Reason: fmt.Sprintf("%s, but the baseline fails too: %s", failure.Verdict, old.Result.Signature),
		Judged: failure.Judged, Functions: failure.Functions, Compared: failure.Compared,
	}
}

func (r regression) askBaseline(ctx context.Context, p judge.Program, failure judge.Outcome) (retest.Retest, error) {
	if failure.Failing != nil {
		p = judge.Program{Name: p.Name, Text: irtext.Print(failure.Failing)}
	}
	return retest.Bug{Program: p, Result: failure.Result}.On(ctx, r.baseline)
}

// parts returns the module without the function at fault, or its two halves if that is not known.
func parts(m *ir.Module, atFault string) []*ir.Module {
	all := slices.Collect(m.Definitions())
	without := func(dropped ...*ir.Func) *ir.Module {
		part := m.ShallowClone()
		for _, f := range dropped {
			part.Funcs[slices.Index(part.Funcs, f)] = f.Declaration()
		}
		return part
	}
	switch f := m.Func(atFault); {
	case len(all) < 2:
		return nil
	case slices.Contains(all, f):
		return []*ir.Module{without(f)}
	}
	return []*ir.Module{without(all[len(all)/2:]...), without(all[:len(all)/2]...)}
}
