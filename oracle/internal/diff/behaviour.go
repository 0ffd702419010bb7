package diff

import (
	"context"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// checkBehaviour runs the functions that changed, marks those that are miscompiled, and counts those that it could compare.
func (u unit) checkBehaviour(ctx context.Context, output []byte, functions []Function) (compared int, _ error) {
	var changed []string
	for _, f := range functions {
		if f.Status != Same && f.Reason == "" {
			changed = append(changed, f.Function)
		}
	}
	if len(changed) == 0 {
		return 0, nil
	}
	s := u.sides[target]
	source, unreadable := judge.Read(ctx, s.target, u.program())
	var compiled *ir.Module
	if unreadable == nil && !s.command.Tool.MachineCode {
		compiled, unreadable = judge.Read(ctx, s.target, judge.Program{Name: u.file, Text: output})
	}
	if unreadable != nil {
		return 0, ctx.Err()
	}
	uses := source.Uses()
	for pending := withCallers(source, uses, changed); len(pending) > 0; {
		seen, err := u.screen(ctx, source.Keeping(uses.ReachedFrom(pending)), compiled)
		if err != nil || seen.Verdict != verdict.Miscompile {
			// Any function that was not compared may be one that changed.
			return max(compared, min(compared+seen.Compared, len(changed)-(seen.Functions-seen.Compared))), err
		}
		i := slices.IndexFunc(functions, func(f Function) bool { return f.Function == seen.Function })
		if i < 0 {
			break
		}
		err = u.confirm(ctx, source, uses, seen, &functions[i])
		if err != nil {
			return 0, err
		}
		// What calls a wrong function would only show it again.
		pending = slices.DeleteFunc(pending, func(name string) bool { return uses.ReachedFrom([]string{name})(seen.Function) })
		if functions[i].Status == Miscompile {
			compared++
		}
	}
	return min(compared, len(changed)), nil
}

// screen compares a part of the source with its output. IR has that at hand, while machine code is compiled to be run.
func (u unit) screen(ctx context.Context, part, compiled *ir.Module) (verdict.Result, error) {
	if compiled != nil {
		// That is about a third of what compiling costs.
		const startingSteps, stepsPerByte = 1 << 18, 16
		return refine.Within(startingSteps+stepsPerByte*len(u.Text)).Check(ctx, part, nil, compiled)[0], ctx.Err()
	}
	// A batch compiles once, straight to an object.
	s := u.sides[target]
	outs, err := s.target.CheckBatch(ctx, []*ir.Module{part}, judge.Options{
		Orders: s.orders(), Effort: judge.Thorough, Slack: 1, SkipConfirm: func(verdict.Result) bool { return true },
	})
	if err != nil {
		return verdict.Result{}, err
	}
	outs[0].Functions = refine.CountFunctions(part)
	return outs[0].Result, nil
}

// confirm has the oracle judge a function that seems miscompiled, which knows the options that allow a difference.
func (u unit) confirm(ctx context.Context, source *ir.Module, uses ir.Uses, seen verdict.Result, f *Function) error {
	alone := judge.Program{Name: u.file, Text: irtext.Print(source.Keeping(uses.ReachedFrom([]string{f.Function})))}
	for _, p := range []judge.Program{alone, u.program()} {
		now, err := u.sides[target].check(ctx, p, judge.Options{Hint: seen.Witness})
		if err != nil {
			return err
		}
		if now.Verdict == verdict.Miscompile && now.Function == f.Function {
			old, err := u.sides[baseline].check(ctx, p, judge.Options{Hint: now.Witness})
			if old.Verdict == verdict.Miscompile && old.Function != f.Function {
				old.Result = verdict.Result{Verdict: verdict.OK}
			}
			u.blame(f, now.Result, old.Result, true)
			return err
		}
		if now.Verdict == verdict.Unknown && now.Function == f.Function {
			f.Reason = now.Reason
			break
		}
	}
	return nil
}

// withCallers adds what reaches a changed function that only its module can call, since it is judged through those.
func withCallers(m *ir.Module, uses ir.Uses, changed []string) []string {
	callers := ir.Uses{}
	for f := range m.Definitions() {
		for _, callee := range uses[f.Name] {
			callers[callee] = append(callers[callee], f.Name)
		}
	}
	for f := range m.Definitions() {
		if interp.IsEntry(f) {
			delete(callers, f.Name)
		}
	}
	reached := callers.ReachedFrom(changed)
	return slices.DeleteFunc(definedNames(m), func(name string) bool { return !reached(name) })
}
