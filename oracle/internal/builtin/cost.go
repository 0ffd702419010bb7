package builtin

import (
	"context"
	"fmt"
	"slices"

	"github.com/fixpoint/fixpoint/internal/engine"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// compareCosts turns r into the order verdict if one order gives more instructions than another, or if
// compiling the output again gives fewer.
func (c *checker) compareCosts(ctx context.Context, src *ir.Module, r *verdict.Result) error {
	costs := make([]int, len(c.compiled))
	for i, out := range c.compiled {
		costs[i] = c.compiler.Cost(out.Module)
	}
	best, worst := slices.Index(costs, slices.Min(costs)), slices.Index(costs, slices.Max(costs))
	found := verdict.Result{Verdict: verdict.Order, Judged: r.Judged, Orders: []string{c.options.Orders[worst]}}
	better, had := src, map[rewrite]int{}
	if costs[best] < costs[worst] {
		found.Evidence = verdict.Costlier
		found.Reason = fmt.Sprintf("%d instructions in %s order, %d in %s order",
			costs[worst], c.options.Orders[worst], costs[best], c.options.Orders[best])
		count := func(_ *ir.Func, pass, rule string) { had[rewrite{pass, rule}]++ }
		_, err := c.compiler.Compile(ctx, src, engine.Run{Order: c.orders[worst], Observe: count})
		if err != nil {
			return err
		}
	} else {
		better = c.compiled[worst].Module
	}
	// The first rewrite that the costlier run lacks names the finding.
	again, err := c.compiler.Compile(ctx, better, engine.Run{Order: c.orders[best], Observe: func(f *ir.Func, pass, rule string) {
		had[rewrite{pass, rule}]--
		if had[rewrite{pass, rule}] < 0 && found.Pass == "" {
			found.Pass, found.Rules, found.Function = pass, []string{rule}, f.Name
		}
	}})
	if err != nil || again.Failure != nil || c.compiler.Cost(again.Module) >= costs[worst] {
		return err
	}
	if found.Evidence == "" {
		found.Evidence = verdict.NoFixpoint
		found.Reason = fmt.Sprintf("a second run takes %d instructions down to %d", costs[worst], c.compiler.Cost(again.Module))
	}
	*r = verdict.Signed(found)
	return nil
}
