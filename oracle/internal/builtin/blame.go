package builtin

import (
	"context"
	"slices"

	"github.com/fixpoint/fixpoint/internal/engine"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// rewrite is one change that the compiler made to a function.
type rewrite struct{ pass, rule string }

// rewrites compiles src and lists what was done to one function. It returns the module after the first n of those.
func (c *checker) rewrites(ctx context.Context, src *ir.Module, order engine.Order, function string, n int) ([]rewrite, *ir.Module, error) {
	var made []rewrite
	state := src.ShallowClone()
	_, err := c.compiler.Compile(ctx, src, engine.Run{Order: order, Observe: func(f *ir.Func, pass, rule string) {
		if f.Name != function {
			return
		}
		made = append(made, rewrite{pass, rule})
		if len(made) == n {
			state.Funcs[slices.Index(src.Funcs, src.Func(function))] = f.Clone()
		}
	}})
	return made, state, err
}

// blame finds a rewrite before which the function is right on some input and after which it is wrong on it.
func (c *checker) blame(ctx context.Context, src *ir.Module, order engine.Order, r *verdict.Result) error {
	made, _, err := c.rewrites(ctx, src, order, r.Function, 0)
	if err != nil {
		return err
	}
	// An interrupted compilation gives some earlier state, and the error is picked up below.
	after := func(n int) *ir.Module {
		_, state, _ := c.rewrites(ctx, src, order, r.Function, n)
		return state
	}
	witness := r.Witness
	fails := func(n int) bool {
		found := c.refiner.Check(ctx, src, witness, after(n))[0]
		if found.Verdict == verdict.Miscompile {
			witness = found.Witness
		}
		return found.Verdict == verdict.Miscompile
	}
	// A later pass may hide the damage, so look first for the end of a pass that shows it.
	endsPass := func(n int) bool { return n == len(made) || made[n].pass != made[n-1].pass }
	wrong := 1
	for wrong <= len(made) && (!endsPass(wrong) || !fails(wrong)) {
		wrong++
	}
	if wrong > len(made) {
		return ctx.Err()
	}
	wrong = firstFailing(wrong, fails)
	guilty := made[wrong-1]
	r.Pass, r.Rules = guilty.pass, []string{guilty.rule}
	r.Steps = []verdict.Step{
		{IR: irtext.PrintFunc(src, after(wrong-1).Func(r.Function))},
		{Rule: guilty.rule, IR: irtext.PrintFunc(src, after(wrong).Func(r.Function))},
	}
	return ctx.Err()
}

// firstFailing bisects from a state that fails to one whose predecessor does not. Each failure may bring a new
// witness, on which a state that has passed would fail, so the predecessor is always tried last.
func firstFailing(wrong int, fails func(int) bool) int {
	for wrong > 1 && fails(wrong-1) {
		wrong--
		for right := 0; wrong-right > 1; {
			middle := (right + wrong) / 2
			if fails(middle) {
				wrong = middle
			} else {
				right = middle
			}
		}
	}
	return wrong
}
