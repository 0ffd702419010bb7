// Package blowup studies a program whose compile time grows steeply: where the time goes, which pass made the IR so
// large, and which pattern of programs shows the growth.
//
// Size is the cause here, so nothing waits for the time limit. Each try runs at a size that takes about a tenth of a second.
package blowup

import (
	"bytes"
	"context"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/growth"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	// working is how long the slow pass takes in a try: far above the noise, and short enough for hundreds of them.
	working = 100 * time.Millisecond
	// disproportionate is more than one pass should spend on an instruction.
	disproportionate = 20 * time.Microsecond
)

// Blowup is a case with the place where its time goes.
type Blowup struct {
	judge.Case
	meter judge.Meter
	hot   verdict.PassCost
}

// Locate profiles a case. It reports false if the case is no blow-up, or if its target cannot be measured.
func Locate(ctx context.Context, c judge.Case) (Blowup, bool, error) {
	meter, measurable := c.Target.(judge.Meter)
	if !measurable || !verdict.IsBlowup(c.Result) || c.Result.Imposed {
		return Blowup{}, false, nil
	}
	profile, limit := c.Result.Profile, c.Target.Profile().Limits.CPU
	// A short run mostly gets as far as the place where a long one stays.
	for _, cpu := range []time.Duration{min(limit, time.Second+healthyTime(c.Module)), limit} {
		if len(profile) > 0 && (c.Result.Pass == "" || profile[0].Pass == c.Result.Pass) {
			break
		}
		cost, err := meter.Measure(ctx, c.Text, cpu, true)
		if err != nil || !cost.Ran() {
			return Blowup{}, false, err
		}
		profile = cost.Profile
	}
	if len(profile) == 0 {
		return Blowup{}, false, nil
	}
	c.Result.Profile = profile
	return Blowup{c, meter, profile[0]}, true, nil
}

func healthyTime(m *ir.Module) time.Duration { return growth.Healthy * time.Duration(m.Size()) }

// IsOnlyLarge reports whether no pass has taken more time than the size of its function explains.
func (b Blowup) IsOnlyLarge() bool {
	size := b.Module.Size()
	f := b.Module.Func(b.hot.Function)
	if f != nil {
		size = max(f.Size(), b.hot.Before)
	}
	return b.hot.Seconds < max(working, disproportionate*time.Duration(size)).Seconds()
}

// on returns the blow-up with another program and target.
func (b Blowup) on(m *ir.Module, meter judge.Meter) Blowup {
	b.Module, b.Text, b.Target, b.meter = m, irtext.Print(m), meter, meter
	return b
}

// spent profiles a program for at most that long, and returns the cost of the slow pass. It is empty if that has none.
func (b Blowup) spent(ctx context.Context, program []byte, cpu time.Duration) (verdict.PassCost, judge.Cost, error) {
	cost, err := b.meter.Measure(ctx, program, cpu, true)
	i := slices.IndexFunc(cost.Profile, func(c verdict.PassCost) bool { return c.Pass == b.hot.Pass })
	if i < 0 {
		return verdict.PassCost{}, cost, err
	}
	return cost.Profile[i], cost, err
}

// isLike reports whether a pass took at least that long, and in the calls that grow.
func (b Blowup) isLike(c verdict.PassCost, least time.Duration) bool {
	return c.Seconds >= least.Seconds() && !slices.ContainsFunc(b.hot.Growing(), func(function string) bool {
		return !slices.ContainsFunc(c.Calls, func(call verdict.CallCost) bool { return call.Function == function })
	})
}

// Test returns a test of whether a program keeps the slow pass busy for that long, in the same calls.
func (b Blowup) Test(least time.Duration) func(context.Context, []byte) (bool, error) {
	return func(ctx context.Context, program []byte) (bool, error) {
		rest := working + growth.Healthy*time.Duration(bytes.Count(program, []byte("\n")))
		c, _, err := b.spent(ctx, program, least+least/2+rest)
		return b.isLike(c, least), err
	}
}

// isSlow reports whether the slow pass takes far more than it should on the blow-up's own program.
func (b Blowup) isSlow(ctx context.Context) (bool, error) {
	least := max(working, disproportionate*time.Duration(b.Module.Size()))
	c, _, err := b.spent(ctx, b.Text, 2*least+working+healthyTime(b.Module))
	return c.Seconds >= least.Seconds(), err
}

// alone drops the functions that have no part in the blow-up.
func (b Blowup) alone(ctx context.Context) (Blowup, error) {
	f := b.Module.Func(b.hot.Function)
	if f == nil || len(slices.Collect(b.Module.Definitions())) == 1 {
		return b, nil
	}
	for _, kept := range []func(string) bool{func(name string) bool { return name == f.Name }, b.Module.Uses().ReachedFrom([]string{f.Name})} {
		m := b.Module.Keeping(kept)
		irtext.Prune(m)
		smaller := b.on(m, b.meter)
		slow, err := smaller.isSlow(ctx)
		if slow || err != nil {
			return smaller, err
		}
	}
	return b, nil
}
