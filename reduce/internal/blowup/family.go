package blowup

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/growth"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/pattern"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Family is a pattern of programs whose compile time grows steeply, with the target on which it does.
type Family struct {
	Pattern pattern.Pattern
	Growth  verdict.Scaling
	// from has the target, and the place where the time goes at the working size.
	from Blowup
}

// Target is the command on which the time grows. It may run fewer passes than the blow-up's.
func (f Family) Target() judge.Meter { return f.from.meter }

const (
	// A first look at a pattern measures this far, and the last one that far.
	glance, thorough = 3 * working, 8 * working
	// mostNumbers bounds the numbers of a program that are tried, since each takes some runs.
	mostNumbers = 10
	// mostInstructions is as large as a program of a family gets, unless the blow-up's own is larger.
	mostInstructions = 10_000
)

// Family looks for what makes the program large: lines that repeat, or a number. If it may narrow the command, it also
// looks in the input of the slow pass, which may repeat where the program does not.
func (b Blowup) Family(ctx context.Context, mayNarrow bool) (Family, bool, error) {
	b, err := b.alone(ctx)
	if err != nil {
		return Family{}, false, err
	}
	starts := []Blowup{b}
	if mayNarrow {
		inPass, isolated, err := b.inPass(ctx)
		switch {
		case err != nil:
			return Family{}, false, err
		case isolated && 4*inPass.Module.Size() <= 5*b.Module.Size():
			starts = []Blowup{inPass, b}
		case isolated:
			starts = []Blowup{b, inPass} // what inflates it is part of the story, and makes a shorter one
		}
	}
	most := max(mostInstructions, 2*b.Module.Size())
	for _, start := range starts {
		for _, p := range slices.Concat(pattern.Repeats(start.Module), numbers(start.Module)) {
			f, steep, err := start.try(ctx, p, most)
			if steep || err != nil {
				return f, steep, err
			}
		}
	}
	return Family{}, false, nil
}

func numbers(m *ir.Module) []pattern.Pattern {
	all := pattern.Numbers(m, false)
	return all[:min(mostNumbers, len(all))]
}

func bounds(p pattern.Pattern, enough time.Duration, instructions int) growth.Bounds {
	b := growth.Bounds{Enough: enough, Size: math.MaxInt32, Instructions: instructions}
	if !p.Repeats() {
		b.Size = 4 * p.Found // the number that was found was large enough
	}
	return b
}

// try measures a pattern, and reports whether its time grows steeply in the slow pass.
func (b Blowup) try(ctx context.Context, p pattern.Pattern, instructions int) (f Family, steep bool, err error) {
	f = Family{Pattern: p, from: b}
	f.Growth, err = growth.Measure(ctx, b.meter, p, bounds(p, glance, instructions))
	if err != nil || !growth.IsSteep(f.Growth) || lastOf(f.Growth).Seconds < glance.Seconds() {
		return f, false, err
	}
	hot, cost, err := b.spent(ctx, p.At(lastOf(f.Growth).Size), 2*glance)
	f.from.hot = hot
	// The other passes grow too, and at this size they still count.
	const share = 3
	return f, hot.Seconds*share >= cost.CPU.Seconds(), err
}

func lastOf(g verdict.Scaling) verdict.Point { return g.Points[len(g.Points)-1] }

// Measured returns the family with its growth measured far enough to be reported. If this time not even the first
// program finishes, the growth stays as it was.
func (f Family) Measured(ctx context.Context) (Family, error) {
	g, err := growth.Measure(ctx, f.from.meter, f.Pattern, bounds(f.Pattern, thorough, 2*max(mostInstructions, f.from.Module.Size())))
	if len(g.Points) > 0 {
		f.Growth = g
	}
	return f, err
}

// On measures the family's growth on another target, as far as is needed to name it.
func (f Family) On(ctx context.Context, meter judge.Meter) (verdict.Scaling, error) {
	b := bounds(f.Pattern, glance, math.MaxInt32)
	b.Size = min(b.Size, lastOf(f.Growth).Size*2)
	return growth.Measure(ctx, meter, f.Pattern, b)
}
