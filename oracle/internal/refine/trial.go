package refine

import (
	"context"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/inputs"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// runOverhead is what a run costs in steps beyond its instructions.
const runOverhead = 24

// attemptsPerInput bounds how many inputs are drawn for each informative one that is wanted.
const attemptsPerInput = 3

// leastDefined is how many inputs a long function gets even if that overdraws its steps.
const leastDefined = 4

// overdraft is how many times its steps a function gets that has too few inputs, or a changed block that has not run.
const overdraft = 4

// mostLongRuns is how often a function that runs out of steps is given many more.
const mostLongRuns = 2

// tally is what the runs of the source have shown so far.
type tally struct {
	// informative counts the inputs on which the source is defined and gives more than poison.
	defined, informative int
	// explored counts the steps that were spent on exploring.
	explored int
	// longRuns counts the runs that were repeated with longSteps.
	longRuns, longSteps int
	outOfSteps          bool
	// tooLarge says that an input needed too much memory. Like one that needs too many steps, it is only skipped.
	tooLarge    bool
	unsupported string
}

// test runs the source and the loaded subjects on a series of inputs.
func (c *Checker) test(ctx context.Context, hint *verdict.Witness, steps int) {
	c.generator.Reset(c.fn, false, c.loaded...)
	listed, whole := c.generator.ArgumentSpace(c.budget.exhaustive), c.generator.Space(c.budget.exhaustive) > 0
	c.targets, c.unrun = c.targets[:0], 0
	if c.steering != nil {
		c.steering.Reset()
	}
	if c.steering != nil && len(c.loaded) > 0 {
		c.findTargets()
		c.unrun = len(c.targets)
		c.explorer.Reset(&c.generator, c.targets)
	}
	const hintedShare = 8
	t := tally{longSteps: min(c.budget.longSteps, 16*steps)}
	enough := c.budget.enough
	if hint != nil {
		c.tryHint(hint, &t)
		// A program like this one failed, so more inputs are likely to pay.
		enough, steps = hintedShare*enough, max(steps, hintedShare*c.budget.leastSteps)
	}
	if len(c.targets) > 0 && doomedBlocks(c.fn.IR)[c.fn.IR.Entry().ID] {
		// No input can tell anything, as if all had been tried.
		listed, whole = 0, true
	}
	n := 0
	for round := 0; c.open(&t) && c.hasSteps(&t, steps) && (round%64 != 0 || ctx.Err() == nil); round++ {
		drawn := n >= listed && (whole || n >= listed+attemptsPerInput*enough || t.informative >= enough)
		if drawn && (whole || c.unrun == 0) {
			break
		}
		if drawn || c.explores(&t, n, whole) {
			c.explore(&t, round)
			continue
		}
		c.draw(&t, n, listed)
		n++
	}
	for i := range c.subjects {
		s := &c.subjects[i]
		if s.unchanged || s.fn != nil {
			c.conclude(s, &t, whole && n == listed, ctx.Err())
		}
	}
}

// hasSteps reports whether the test of a function may go on. One that has hardly been tested may overdraw its steps.
func (c *Checker) hasSteps(t *tally, steps int) bool {
	return c.spent < steps || t.defined < leastDefined && c.spent < overdraft*steps ||
		c.unrun > 0 && c.spent < min(overdraft*steps, c.budget.steps)
}

// explores reports whether the next input should be explored, and not drawn.
func (c *Checker) explores(t *tally, drawn int, whole bool) bool {
	// The first inputs are the simplest, and so give the best witnesses.
	const firstDrawn = 16
	if len(c.targets) == 0 || drawn < firstDrawn {
		return false
	}
	eighths := 2
	switch {
	case whole && c.unrun == 0:
		return false
	case whole:
	case c.unrun > 0 || c.loader.Facts.LoadsPointers:
		eighths = 6
	case len(c.loader.Facts.Accessed) > 0 || c.loader.Facts.Surroundings:
		eighths = 4
	}
	return 8*t.explored < eighths*c.spent
}

// draw tries input number n of those that the generator lists or draws.
func (c *Checker) draw(t *tally, n, listed int) {
	in := c.input(n, listed)
	if c.steering != nil {
		c.source.Compared, c.output.Compared = c.compared, c.compared
	}
	c.try(in, t, n, c.budget.runSteps)
	if c.steering != nil {
		c.source.Compared, c.output.Compared = nil, nil
		c.steering.Ran(in)
	}
	// Exactly sized buffers show accesses that the source does not make.
	if len(in.Buffers) > 0 && n%4 == 1 && c.source.Ending == interp.Returned && inputs.Tighten(in, &c.source) {
		c.try(in, t, n, c.budget.runSteps)
	}
}

// explore tries the explorer's next input.
func (c *Checker) explore(t *tally, n int) {
	before := c.spent
	in, steps := c.explorer.Next()
	c.spent += steps
	t.outOfSteps = t.outOfSteps || c.explorer.Steps > c.budget.runSteps
	if in != nil {
		c.try(in, t, n, c.explorer.Steps)
	}
	if in != nil && n%8 == 0 && c.source.Ending == interp.Returned {
		tight := inputs.Clone(in)
		if inputs.Tighten(tight, &c.source) {
			c.try(tight, t, n, c.explorer.Steps)
		}
	}
	t.explored += c.spent - before
}

// tryHint spends on one input what a thorough check would.
func (c *Checker) tryHint(hint *verdict.Witness, t *tally) {
	surroundings, _, _ := strings.Cut(strings.TrimPrefix(hint.Setting, settingPrefix), settingEnd)
	in, err := inputs.Parse(c.fn, hint.Args, surroundings)
	if err != nil {
		return
	}
	usual := c.budget
	c.budget = budgetFor(judge.Thorough)
	c.budget.variants, c.budget.shrinkTries = 3*c.budget.variants, usual.shrinkTries
	longSteps := t.longSteps
	t.longSteps = c.budget.longSteps
	c.try(in, t, 0, c.budget.runSteps)
	c.budget, c.spent, t.longSteps = usual, 0, longSteps
}

// open reports whether another input could change a result.
func (c *Checker) open(t *tally) bool {
	return slices.ContainsFunc(c.subjects, func(s subject) bool {
		return s.fn != nil && s.result.Verdict != verdict.Miscompile || s.unchanged && t.defined == 0 && t.unsupported == ""
	})
}

func (c *Checker) input(n, listed int) *interp.Input {
	if n < listed {
		// A prime stride spreads the inputs, in case the steps run out before the space does.
		const stride = 1_000_003
		return c.generator.Nth(n * stride % listed)
	}
	n -= listed
	if c.steering != nil && n > 256 && n%2 == 0 {
		in := c.generator.Steer(c.steering)
		if in != nil {
			return in
		}
	}
	return c.generator.Draw(n)
}

// conclude gives a subject its verdict. Complete says that every input was tried.
func (c *Checker) conclude(s *subject, t *tally, complete bool, interrupted error) {
	r := &s.result
	if r.Verdict == verdict.Miscompile {
		return
	}
	var unrun *ir.Block
	complete = complete && !t.outOfSteps && !t.tooLarge && t.unsupported == ""
	if !s.unchanged && !complete {
		unrun = c.unrunIn(s, s.ir.Name)
		s.called = slices.DeleteFunc(s.called, func(f *ir.Func) bool { return c.unrunIn(s, f.Name) != nil })
	}
	// Inputs that meet what is not modelled do not matter if others have run all that differs.
	covered := r.Judged && unrun == nil && len(c.targets) > 0
	r.Verdict, s.partial = verdict.Unknown, s.partial || unrun != nil
	switch {
	case s.unchanged:
		r.Verdict, r.Judged = verdict.OK, t.defined > 0
	case interrupted != nil:
		r.Reason = "interrupted"
	case s.differs:
	case t.unsupported != "" && !covered:
		r.Reason = notModelled(t.unsupported)
	case s.undecided > 0:
	case r.Judged && unrun != nil:
		r.Reason = neverRun(unrun)
	case r.Judged || complete:
		r.Verdict = verdict.OK
	case t.tooLarge:
		r.Reason = notModelled(interp.TooLarge)
	case t.outOfSteps:
		r.Reason = sourceTooLong
	default:
		r.Reason = neverDefined
	}
}
