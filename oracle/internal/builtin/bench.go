package builtin

import (
	"bytes"
	"context"
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/engine"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
	"github.com/fixpoint/fixpoint/oracle/internal/wave"
)

// bench checks one program after another on one goroutine.
type bench struct {
	*target
	options judge.Options
	orders  []engine.Order
	checker *refine.Checker
	waves   *wave.Checker

	// compiled holds the current program in each order.
	compiled []engine.Compiled
	// outputs holds the distinct modules among those. Most orders give the same, which is then judged once.
	outputs []*ir.Module
	// finals says, for each order, which output it ended with.
	finals []int
	// makers lists the orders that gave each output, and keys holds its encoding.
	makers [][]int
	keys   [][]byte
	arena  []byte
}

func newBench(t *target, effort judge.Effort) *bench {
	return &bench{target: t, checker: refine.New(effort), waves: wave.New(effort)}
}

func (b *bench) configure(o judge.Options) error {
	if len(o.Orders) == 0 {
		o.Orders = b.profile.Orders
	}
	b.options, b.orders = o, b.orders[:0]
	for _, name := range o.Orders {
		order, err := engine.ParseOrder(name)
		if err != nil {
			return err
		}
		b.orders = append(b.orders, order)
	}
	return nil
}

func (b *bench) check(ctx context.Context, src *ir.Module) (out judge.Outcome, err error) {
	if out.Rules, err = b.compileAll(ctx, src); err != nil {
		return out, err
	}
	out.Output = b.compiled[0].Module
	if failure := b.failure(); failure != nil {
		out.Result = *failure
		return out, nil
	}
	out.Verdict = verdict.OK
	if b.options.Effort != judge.Skip {
		if out.Result, err = b.behaviour(ctx, src); err != nil {
			return out, err
		}
		if !out.Verdict.IsFailure() {
			b.checkUniformity(src, &out.Result)
		}
	}
	if b.options.Costs && !out.Verdict.IsFailure() {
		err = b.compareCosts(ctx, src, &out.Result)
	}
	return out, err
}

// compileAll fills compiled and outputs. If asked, it returns the rules that fired in the first order.
func (b *bench) compileAll(ctx context.Context, src *ir.Module) (fired []string, err error) {
	b.compiled, b.outputs, b.makers, b.keys, b.arena = b.compiled[:0], b.outputs[:0], b.makers[:0], b.keys[:0], b.arena[:0]
	b.finals = append(b.finals[:0], make([]int, len(b.orders))...)
	for i, order := range b.orders {
		if i > 0 && b.compiled[0].Rewrites == 0 && b.compiled[0].Failure == nil {
			// Nothing applies anywhere, so there is nothing to do in another order.
			b.compiled, b.makers[0] = append(b.compiled, b.compiled[0]), append(b.makers[0], i)
			continue
		}
		run := engine.Run{Order: order, KeepStages: b.options.Effort != judge.Skip}
		if i == 0 && b.options.Feedback {
			run.Observe = func(_ *ir.Func, _, rule string) { fired = append(fired, rule) }
		}
		c, err := b.compiler.Compile(ctx, src, run)
		if err == nil && c.Failure == nil && !b.collect(c, i) {
			c, err = b.compiler.Compile(ctx, src, engine.Run{Order: order, Verify: true})
		}
		if err != nil {
			return nil, err
		}
		b.compiled = append(b.compiled, c)
	}
	return fired, nil
}

// collect notes what an order gave, and reports whether all of it is valid IR.
func (b *bench) collect(c engine.Compiled, order int) bool {
	for _, m := range append(c.Stages, c.Module) {
		start := len(b.arena)
		b.arena = strconv.AppendBool(b.arena, m.RefCounted)
		for f := range m.Definitions() {
			b.arena = f.AppendKey(b.arena)
		}
		key := b.arena[start:]
		if i := slices.IndexFunc(b.keys, func(k []byte) bool { return bytes.Equal(k, key) }); i >= 0 {
			b.makers[i], b.finals[order] = append(b.makers[i], order), i
			continue
		}
		for f := range m.Definitions() {
			if c.Rewrites > 0 && f.Verify() != nil {
				return false
			}
		}
		b.finals[order] = len(b.outputs)
		b.outputs, b.makers, b.keys = append(b.outputs, m), append(b.makers, []int{order}), append(b.keys, key)
	}
	return true
}

// builds returns the distinct final forms of the current program.
func (b *bench) builds(src *ir.Module, outcome *judge.Outcome) (all []build) {
	for i, m := range b.outputs {
		var orders []string
		for order, final := range b.finals {
			if final == i {
				orders = append(orders, b.options.Orders[order])
			}
		}
		if orders != nil {
			all = append(all, build{src, m, orders, outcome})
		}
	}
	return all
}

// failure returns the gravest hang or crash, with the orders that have that verdict.
func (b *bench) failure() (worst *verdict.Result) {
	for i, c := range b.compiled {
		if c.Failure != nil && (worst == nil || verdict.Graver(c.Failure.Verdict, worst.Verdict)) {
			worst = c.Failure
		}
		if c.Failure != nil && c.Failure.Verdict == worst.Verdict {
			worst.Orders = append(worst.Orders, b.options.Orders[i])
		}
	}
	return worst
}

// behaviour compares every output with the source.
func (b *bench) behaviour(ctx context.Context, src *ir.Module) (verdict.Result, error) {
	results := b.checker.Check(ctx, src, b.options.Hint, b.outputs...)
	worst, judged := 0, false
	var failing []int
	for i, r := range results {
		if verdict.Graver(r.Verdict, results[worst].Verdict) {
			worst = i
		}
		if judged = judged || r.Judged; r.Verdict == verdict.Miscompile {
			failing = append(failing, b.makers[i]...)
		}
	}
	result := results[worst]
	if result.Judged = judged; result.Verdict != verdict.Miscompile {
		return result, nil
	}
	for i, name := range b.options.Orders {
		if slices.Contains(failing, i) {
			result.Orders = append(result.Orders, name)
		}
	}
	err := b.blame(ctx, src, b.orders[b.makers[worst][0]], &result)
	if result.Pass == "" && b.outputs[worst].RefCounted && !src.RefCounted {
		// Counts are checked only in a whole module, which no state that blame tries is.
		result.Pass, result.Rules = "refcount", []string{"count-references"}
	}
	return verdict.Signed(result), err
}

// checkUniformity turns r into a miscompile if the compiler's uniformity analysis is wrong about the source.
// One lane alone, as behaviour runs it, could never show that.
func (b *bench) checkUniformity(src *ir.Module, r *verdict.Result) {
	for f := range src.Definitions() {
		if len(f.Body.Blocks) == 1 || src.MLIR {
			continue // only control flow makes the analysis hard
		}
		if uniform := b.compiler.Uniform(f); uniform != nil && wave.Obstacle(f) == "" {
			if found := b.waves.Check(src, f, uniform, b.options.Hint); found.Verdict == verdict.Miscompile {
				found.Pass, found.Rules, found.Orders = "uniform", []string{"analysis"}, b.options.Orders
				*r = verdict.Signed(found)
				return
			}
		}
	}
}
