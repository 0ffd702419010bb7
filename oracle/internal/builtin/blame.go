package builtin

import (
	"context"
	"slices"
	"sort"

	"github.com/fixpoint/fixpoint/internal/engine"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// lookBack is how many rewrites before the one that bisection finds are also suspected.
const lookBack = 32

// rewrite is one change that the compiler made to a function.
type rewrite struct{ pass, rule string }

// rewrites compiles src and lists what was done to one function. It returns the module after the first n of those.
func (b *bench) rewrites(ctx context.Context, src *ir.Module, order engine.Order, function string, n int) ([]rewrite, *ir.Module, error) {
	var made []rewrite
	state := src.ShallowClone()
	_, err := b.compiler.Compile(ctx, src, engine.Run{Order: order, Observe: func(f *ir.Func, pass, rule string) {
		if f.Name != function {
			return
		}
		if made = append(made, rewrite{pass, rule}); len(made) == n {
			state.Funcs[slices.Index(src.Funcs, src.Func(function))] = f.Clone()
		}
	}})
	return made, state, err
}

// blame finds, by bisection, a rewrite before which the function is right and after which it is wrong.
func (b *bench) blame(ctx context.Context, src *ir.Module, order engine.Order, r *verdict.Result) error {
	made, _, err := b.rewrites(ctx, src, order, r.Function, 0)
	if err != nil {
		return err
	}
	// An interrupted compilation gives some earlier state, and the error is picked up below.
	after := func(n int) *ir.Module {
		_, state, _ := b.rewrites(ctx, src, order, r.Function, n)
		return state
	}
	guilty := sort.Search(len(made), func(i int) bool {
		return b.checker.Check(ctx, src, r.Witness, after(i+1))[0].Verdict == verdict.Miscompile
	})
	if guilty == len(made) {
		return ctx.Err()
	}
	// A state may have been wrong already without the checker being sure. Then this rewrite is sound by itself,
	// and an earlier one is not.
	for i := guilty; i >= max(0, guilty-lookBack); i-- {
		if b.checker.Check(ctx, after(i), r.Witness, after(i+1))[0].Verdict == verdict.Miscompile {
			guilty = i
			break
		}
	}
	before, wrong := after(guilty), after(guilty+1)
	r.Pass, r.Rules = made[guilty].pass, []string{made[guilty].rule}
	r.Steps = []verdict.Step{
		{IR: llvm.PrintFunc(before.Func(r.Function))},
		{Rule: made[guilty].rule, IR: llvm.PrintFunc(wrong.Func(r.Function))},
	}
	return ctx.Err()
}
