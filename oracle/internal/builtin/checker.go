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

// checker checks one program after another on one goroutine.
type checker struct {
	*target
	options judge.Options
	orders  []engine.Order
	refiner *refine.Checker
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

func newChecker(t *target, effort judge.Effort) *checker {
	return &checker{target: t, refiner: refine.New(effort), waves: wave.New(effort)}
}

func (c *checker) configure(o judge.Options) error {
	if len(o.Orders) == 0 {
		o.Orders = c.profile.Orders
	}
	c.options, c.orders = o, c.orders[:0]
	for _, name := range o.Orders {
		order, err := engine.ParseOrder(name)
		if err != nil {
			return err
		}
		c.orders = append(c.orders, order)
	}
	return nil
}

func (c *checker) check(ctx context.Context, src *ir.Module) (out judge.Outcome, err error) {
	out.Rules, err = c.compileAll(ctx, src)
	if err != nil {
		return out, err
	}
	out.Output = c.compiled[0].Module
	failure := c.failure()
	if failure != nil {
		out.Result = *failure
		return out, nil
	}
	result, isSlow := slow(src, c.compiled[0])
	if isSlow {
		out.Result = result
		return out, nil
	}
	out.Verdict = verdict.OK
	if c.options.Effort != judge.Skip {
		out.Result, err = c.behaviour(ctx, src)
		if err != nil {
			return out, err
		}
		if !out.Verdict.IsFailure() {
			c.checkUniformity(src, &out.Result)
		}
	}
	if c.options.Costs && !out.Verdict.IsFailure() {
		err = c.compareCosts(ctx, src, &out.Result)
	}
	return out, err
}

// compileAll fills compiled and outputs. If asked, it returns the rules that fired in the first order.
func (c *checker) compileAll(ctx context.Context, src *ir.Module) (fired []string, err error) {
	c.compiled, c.outputs, c.makers, c.keys, c.arena = c.compiled[:0], c.outputs[:0], c.makers[:0], c.keys[:0], c.arena[:0]
	c.finals = append(c.finals[:0], make([]int, len(c.orders))...)
	for i, order := range c.orders {
		if i > 0 && c.compiled[0].Rewrites == 0 && c.compiled[0].Failure == nil {
			// Nothing applies anywhere, so there is nothing to do in another order.
			c.compiled, c.makers[0] = append(c.compiled, c.compiled[0]), append(c.makers[0], i)
			continue
		}
		run := engine.Run{Order: order, KeepStages: c.options.Effort != judge.Skip, MostWork: int(c.profile.Limits.CPU / perStep)}
		if i == 0 && c.options.Feedback {
			run.Observe = func(_ *ir.Func, _, rule string) { fired = append(fired, rule) }
		}
		out, err := c.compiler.Compile(ctx, src, run)
		if err == nil && out.Failure == nil && !c.collect(out, i) {
			out, err = c.compiler.Compile(ctx, src, engine.Run{Order: order, Verify: true})
		}
		if err != nil {
			return nil, err
		}
		c.compiled = append(c.compiled, out)
	}
	return fired, nil
}

// collect notes what an order gave, and reports whether all of it is valid IR.
func (c *checker) collect(out engine.Compiled, order int) bool {
	for _, m := range append(out.Stages, out.Module) {
		start := len(c.arena)
		c.arena = strconv.AppendBool(c.arena, m.RefCounted)
		for f := range m.Definitions() {
			c.arena = f.AppendKey(c.arena)
		}
		key := c.arena[start:]
		i := slices.IndexFunc(c.keys, func(k []byte) bool { return bytes.Equal(k, key) })
		if i >= 0 {
			c.makers[i], c.finals[order] = append(c.makers[i], order), i
			continue
		}
		for f := range m.Definitions() {
			if out.Rewrites > 0 && f.Verify() != nil {
				return false
			}
		}
		c.finals[order] = len(c.outputs)
		c.outputs, c.makers, c.keys = append(c.outputs, m), append(c.makers, []int{order}), append(c.keys, key)
	}
	return true
}

// builds returns the distinct final forms of the current program.
func (c *checker) builds(src *ir.Module, outcome *judge.Outcome) (all []build) {
	for i, m := range c.outputs {
		var orders []string
		for order, final := range c.finals {
			if final == i {
				orders = append(orders, c.options.Orders[order])
			}
		}
		if orders != nil {
			all = append(all, build{src, m, orders, outcome})
		}
	}
	return all
}

// failure returns the gravest hang or crash, with the orders that have that verdict.
func (c *checker) failure() (worst *verdict.Result) {
	for i, out := range c.compiled {
		if out.Failure != nil && (worst == nil || verdict.Graver(out.Failure.Verdict, worst.Verdict)) {
			worst = out.Failure
		}
		if out.Failure != nil && out.Failure.Verdict == worst.Verdict {
			worst.Orders = append(worst.Orders, c.options.Orders[i])
		}
	}
	return worst
}

// behaviour compares every output with the source.
func (c *checker) behaviour(ctx context.Context, src *ir.Module) (verdict.Result, error) {
	results := c.refiner.Check(ctx, src, c.options.Hint, c.outputs...)
	worst, judged := 0, false
	var failing []int
	for i, r := range results {
		if verdict.Graver(r.Verdict, results[worst].Verdict) {
			worst = i
		}
		judged = judged || r.Judged
		if r.Verdict == verdict.Miscompile {
			failing = append(failing, c.makers[i]...)
		}
	}
	result := results[worst]
	result.Judged = judged
	if result.Verdict != verdict.Miscompile {
		return result, nil
	}
	for i, name := range c.options.Orders {
		if slices.Contains(failing, i) {
			result.Orders = append(result.Orders, name)
		}
	}
	err := c.blame(ctx, src, c.orders[c.makers[worst][0]], &result)
	if result.Pass == "" && c.outputs[worst].RefCounted && !src.RefCounted {
		// Counts are checked only in a whole module, which no state that blame tries is.
		result.Pass, result.Rules = "refcount", []string{"count-references"}
	}
	return verdict.Signed(result), err
}

// checkUniformity turns r into a miscompile if the compiler's uniformity analysis is wrong about the source.
// One lane alone, as behaviour runs it, could never show that.
func (c *checker) checkUniformity(src *ir.Module, r *verdict.Result) {
	for f := range src.Definitions() {
		if len(f.Body.Blocks) == 1 || src.MLIR {
			continue // only control flow makes the analysis hard
		}
		uniform := c.compiler.Uniform(f)
		if uniform != nil && wave.Obstacle(f) == "" {
			found := c.waves.Check(src, f, uniform, c.options.Hint)
			if found.Verdict == verdict.Miscompile {
				found.Pass, found.Rules, found.Orders = "uniform", []string{"analysis"}, c.options.Orders
				*r = verdict.Signed(found)
				return
			}
		}
	}
}
