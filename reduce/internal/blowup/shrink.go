package blowup

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/fixpoint/fixpoint/internal/growth"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/pattern"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/reduce/internal/shrink"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// patience is the CPU time for shrinking a family. Each try is short, but a large program has thousands.
const patience = 6 * time.Second

// Shrunk returns a family with fewer lines whose time grows as steeply, or else the family itself, measured thoroughly.
// It also returns how many candidates it tried.
func (f Family) Shrunk(ctx context.Context, o shrink.Options, jobs int) (_ Family, tried int, err error) {
	size := growth.SizeFor(f.Growth, working+f.Growth.Points[0].CPU())
	hot, cost, err := f.from.spent(ctx, f.Pattern.At(size), 2*glance)
	if err != nil {
		return f, 0, err
	}
	// Losing one step of an exponential halves the time, so a candidate must keep clearly more than half.
	least := min(2*working, hot.CPU()*7/10)
	timed, stop := context.WithCancel(ctx)
	defer stop()
	var spent atomic.Int64
	holds := func(ctx context.Context, program []byte) (bool, error) {
		c, took, err := f.from.spent(ctx, program, cost.CPU+least/2)
		if time.Duration(spent.Add(int64(took.CPU))) > patience {
			stop()
		}
		return f.from.isLike(c, least), err
	}
	var smaller []pattern.Pattern
	if f.Pattern.Repeats() {
		smaller, tried, err = f.withFewerLines(timed, size, holds)
	} else {
		smaller, tried, err = f.withNumberInLess(ctx, timed, size, trial.Of(holds, jobs), o)
	}
	if ctx.Err() != nil || err != nil && timed.Err() == nil {
		return f, tried, cmp.Or(ctx.Err(), err)
	}
	for _, p := range smaller {
		shrunk, err := Family{Pattern: p, from: f.from}.Measured(ctx)
		if err != nil || growth.IsSteep(shrunk.Growth) && retest.ByGrowth(f.Growth, shrunk.Growth) == verdict.Fails {
			return shrunk, tried, err
		}
	}
	if !lastOf(f.Growth).Stopped {
		f, err = f.Measured(ctx)
	}
	return f, tried, err
}

// withFewerLines judges a candidate by its cost for its size. Where time grows with the instructions, it gets as many as
// the family had. Where it grows far faster it grows with the copies, and more of those would hide a weaker growth.
func (f Family) withFewerLines(ctx context.Context, size int, holds trial.Predicate) (_ []pattern.Pattern, tried int, _ error) {
	repeated := func(p pattern.Pattern) int { return max(1, p.Instructions(2)-p.Instructions(1)) }
	p, err := pattern.Shrink(f.Pattern, func(candidate pattern.Pattern) (bool, error) {
		tried++
		const cubic = 3
		if f.Growth.Exponent > cubic {
			return holds(ctx, candidate.At(size))
		}
		return holds(ctx, candidate.At(size*repeated(f.Pattern)/repeated(candidate)))
	})
	return []pattern.Pattern{p}, tried, err
}

// withNumberInLess shrinks one program of the family as any other is, until timed ends, and finds the number in it again.
// A program may keep its time at that size and lose the growth, so it goes back to the last one that has not.
func (f Family) withNumberInLess(ctx, timed context.Context, size int, t *trial.Trial, o shrink.Options) ([]pattern.Pattern, int, error) {
	m, err := irtext.ParseAny("", f.Pattern.At(size))
	if err != nil {
		return nil, 0, nil // the family stays as it is
	}
	var accepted []*ir.Module
	o.Accepted = func(m *ir.Module) { accepted = append(accepted, m.Clone()) }
	_, err = shrink.Module(timed, m, t.First, o)
	if err != nil && timed.Err() == nil {
		return nil, t.Tried, err
	}
	var best []pattern.Pattern
	for grows, lost, next := -1, len(accepted), len(accepted)-1; grows < next; next = (grows + lost) / 2 {
		p, found, err := f.growingNumber(ctx, accepted[next], size)
		switch {
		case err != nil:
			return nil, t.Tried, err
		case found:
			grows, best = next, []pattern.Pattern{p}
		default:
			lost = next
		}
		if lost == 0 {
			break
		}
	}
	return best, t.Tried, nil
}

// growingNumber looks for the family's number, which was at that size, in a smaller program. The pattern must take at least
// half of the time that the family took at its largest.
func (f Family) growingNumber(ctx context.Context, m *ir.Module, size int) (pattern.Pattern, bool, error) {
	found := f.Pattern.NumbersIn(m)
	// The shrinker may have lowered the number, or others may have its value.
	distance := func(p pattern.Pattern) int { return max(p.Found-size, size-p.Found) }
	slices.SortStableFunc(found, func(a, b pattern.Pattern) int { return distance(a) - distance(b) })
	last := lastOf(f.Growth)
	half := last.CPU() / 2
	for _, p := range found[:min(2, len(found))] {
		cost, err := f.from.meter.Measure(ctx, p.At(last.Size), half, false)
		if err != nil || cost.Ran() && cost.Ending != judge.Finished {
			p.Found = max(p.Found, f.Pattern.Found)
			return p, err == nil, err
		}
	}
	return pattern.Pattern{}, false, nil
}

// Failing returns a program of the family that fails as the blow-up does, under the full limits. It reports false if
// that would take that many instructions or more.
func (f Family) Failing(ctx context.Context, instructions int) (judge.Case, bool, error) {
	c := f.from.Case
	// The margins are for a faster machine, and for the error of going beyond what was measured.
	cpu := 2 * c.Target.Profile().Limits.CPU
	if c.Result.Verdict == verdict.Slow {
		cpu = min(cpu/4, thorough)
	}
	const tries = 3
	size := 0
	for range tries {
		size = max(size+1, growth.SizeFor(f.Growth, cpu))
		c.Text = f.Pattern.At(size)
		var err error
		c.Module, err = irtext.ParseAny("", c.Text)
		if err != nil || c.Module.Size() >= instructions {
			return c, false, nil // the family has no such program
		}
		r, err := retest.Of(c).On(ctx, c.Target)
		if err != nil || r.Answer == verdict.Fails && c.Result.Verdict == r.Result.Verdict {
			c.Result = r.Result
			return c, err == nil, err
		}
		if verdict.Graver(r.Result.Verdict, c.Result.Verdict) {
			break // the sizes go from quick to endless
		}
		cpu *= 2
	}
	return c, false, nil
}
