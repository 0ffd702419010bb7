package oracle

import (
	"context"
	"fmt"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
)

// regression looks for a failure of the target that the baseline does not share.
type regression struct {
	target, baseline judge.Target
	options          judge.Options
}

// find takes the outcome of a program that fails. An old bug may hide a new one in the same file, so it drops each
// function on which the baseline fails and looks again.
func (r regression) find(ctx context.Context, p judge.Program, first judge.Outcome) (Result, error) {
	old, err := r.askBaseline(ctx, p, first)
	if err != nil || !old.Verdict.IsFailure() {
		return first.Result, err
	}
	shared := Result{
		Verdict: Unknown, Reason: fmt.Sprintf("%s, but the baseline fails too: %s", first.Verdict, old.Signature),
		Judged: first.Judged, Functions: first.Functions, Compared: first.Compared,
	}
	m, err := judge.Read(ctx, r.target, p)
	if err != nil {
		return shared, ctx.Err() // it has no functions that Fixpoint can tell apart
	}
	for rest := parts(m, old.Function); len(rest) > 0; rest = rest[1:] {
		part := judge.Program{Name: p.Name, Text: irtext.Print(rest[0])}
		outcome, err := judge.CheckOrRefuse(ctx, r.target, part, r.options)
		if err != nil {
			return Result{}, err
		}
		if !outcome.Verdict.IsFailure() {
			continue
		}
		if old, err = r.askBaseline(ctx, part, outcome); err != nil || !old.Verdict.IsFailure() {
			return outcome.Result, err
		}
		rest = append(rest, parts(rest[0], old.Function)...)
	}
	return shared, nil
}

// askBaseline gives no failure if the baseline cannot read the program, which does not show the failure to be old.
func (r regression) askBaseline(ctx context.Context, p judge.Program, failure judge.Outcome) (Result, error) {
	if failure.Failing != nil {
		p = judge.Program{Name: p.Name, Module: failure.Failing}
	}
	old, err := judge.CheckOrRefuse(ctx, r.baseline, p, judge.Options{Hint: failure.Witness})
	return old.Result, err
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
