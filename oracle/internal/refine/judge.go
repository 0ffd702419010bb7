package refine

import (
	"cmp"
	"slices"

	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

func (c *Checker) run(m *interp.Machine, f *interp.Function, in *interp.Input, plan interp.Plan) {
	m.Run(f, in, plan)
	c.spent += m.Steps() + runOverhead + len(in.Args) + 16*len(in.Buffers)
}

// try judges every subject on input number n, if the source is well defined on it within some steps.
func (c *Checker) try(in *interp.Input, t *tally, n, steps int) {
	c.run(&c.source, c.fn, in, c.sourcePlan(steps))
	if c.source.Ending == interp.OutOfSteps && t.longRuns < mostLongRuns && t.defined == 0 {
		t.longRuns++
		c.run(&c.source, c.fn, in, interp.Plan{Steps: t.longSteps})
	}
	switch c.source.Ending {
	case interp.OutOfSteps:
		t.outOfSteps = true
		return
	case interp.Endless:
		t.outOfSteps = true
		c.tryEndless(in)
		return
	case interp.Unsupported:
		if c.source.Reason == interp.TooLarge {
			t.tooLarge = true
		} else {
			t.unsupported = cmp.Or(t.unsupported, c.source.Reason)
		}
		return
	case interp.Undefined:
		return
	}
	t.defined++
	result := c.source.Result
	if len(result) == 0 || slices.ContainsFunc(result, func(c interp.Cell) bool { return !c.Is(interp.Poison) }) {
		t.informative++
	}
	for i := range c.subjects {
		s := &c.subjects[i]
		if s.fn != nil && s.result.Verdict != verdict.Miscompile {
			c.trySubject(s, in, n)
		}
	}
}

// sourcePlan has a thorough check look out for a source that never ends.
func (c *Checker) sourcePlan(steps int) interp.Plan {
	if c.budget.steers {
		return interp.Plan{Steps: steps, RepeatsAfter: steps / 8}
	}
	return interp.Plan{Steps: steps}
}

// tryEndless runs the subjects on an input on which the source never ends. That is a match if they do not end either,
// after the same events. Anything else tells nothing, since many loops are promised to end.
func (c *Checker) tryEndless(in *interp.Input) {
	for i := range c.subjects {
		s := &c.subjects[i]
		if s.fn == nil || s.result.Verdict == verdict.Miscompile {
			continue
		}
		c.run(&c.output, s.fn, in, c.sourcePlan(4*c.source.Steps()))
		c.comparison.loader, c.comparison.output, c.comparison.module = &c.loader, &c.output, s.module.Module
		if c.output.Ending == interp.Endless && c.comparison.grade(&c.source) == same {
			c.noteMatch(s)
		}
	}
}

// noteMatch records that the last runs of the source and of a subject agree.
func (c *Checker) noteMatch(s *subject) {
	s.result.Judged = s.result.Judged || !c.source.Stalled
	s.noteCalled(c.source.Called)
	c.noteRun(&c.source)
	c.noteRun(&c.output)
}

// trySubject runs a subject on the input on which the source has just run, choosing in several ways if it has a choice.
func (c *Checker) trySubject(s *subject, in *interp.Input, n int) {
	for i := range c.budget.variants {
		variant := uint64(i)
		if i == c.budget.variants-1 {
			variant += uint64(n)
		}
		switch grade := c.judge(s, in, variant); {
		case grade == impossible:
			s.result = c.report(s, in, variant)
			return
		case grade == same:
			c.noteMatch(s)
		case c.source.Forbidden || c.output.Forbidden || c.source.OutOfMemory != c.output.OutOfMemory:
			return
		case i == 0 && c.source.Opaque+c.output.Opaque != "":
			s.undecided++
			s.partial, s.result.Reason = true, cmp.Or(s.result.Reason, notModelled(cmp.Or(c.source.Opaque, c.output.Opaque)))
		case i == 0:
			// Later variants only hunt: the search often cannot match their arbitrary values.
			s.undecided++
			s.differs = s.differs || c.output.Ending != interp.Unsupported
			s.result.Reason = cmp.Or(s.result.Reason, c.whyUndecided())
		}
		if len(c.output.Choices) == 0 {
			return
		}
	}
}

// judge runs a subject, and grades what it does against everything that the source may do.
func (c *Checker) judge(s *subject, in *interp.Input, variant uint64) grade {
	// A compiled loop may take more steps than its source, as when it is vectorized or unrolled.
	plan := interp.Plan{Steps: 8*c.source.Steps() + c.budget.runSteps, Variant: variant}
	plan.RepeatsAfter = 2*c.source.Steps() + c.budget.runSteps/8
	plan.Steps += s.extraSteps
	c.run(&c.output, s.fn, in, plan)
	if c.output.Ending == interp.OutOfSteps && s.longRuns < mostLongRuns && c.source.Doubt == "" {
		s.longRuns++
		plan.Steps += c.budget.longSteps / 2
		c.run(&c.output, s.fn, in, plan)
		if c.output.Ending == interp.Endless {
			s.extraSteps = plan.Steps
		}
	}
	if c.output.Ending == interp.OutOfSteps || c.output.Ending == interp.Unsupported {
		return possible
	}
	c.comparison.loader, c.comparison.output, c.comparison.module = &c.loader, &c.output, s.module.Module
	g := c.comparison.grade(&c.source)
	c.spent, c.comparison.steps = c.spent+c.comparison.steps, 0
	if g == possible && c.output.Doubt == "" && c.source.Opaque == "" {
		// A search that has often been in vain gets less, so that other inputs have their turn.
		runs := max(c.budget.searchRuns>>(s.undecided/2+min(int(variant), 2)), min(c.budget.searchRuns/4, 16))
		search := search{checker: c, input: in, runs: runs, grade: c.comparison.grade}
		g = search.all(c.output.Choices, c.output.Result)
	}
	if g == impossible && c.comparison.where.event == racing && c.comparison.race.exposure != nil {
		return c.judgeExposed(s, in, plan)
	}
	return g
}

// judgeExposed runs a subject again, while another thread writes bytes that it reads with too little care.
func (c *Checker) judgeExposed(s *subject, in *interp.Input, plan interp.Plan) grade {
	plan.Race = c.comparison.race.exposure
	c.run(&c.exposed, s.fn, in, plan)
	again := comparison{loader: &c.loader, output: &c.exposed, module: s.module.Module, exposed: true}
	if c.exposed.Ending == interp.OutOfSteps || c.exposed.Ending == interp.Unsupported || again.grade(c.comparison.source) != impossible {
		return same
	}
	return impossible
}

func (c *Checker) whyUndecided() string {
	switch c.output.Ending {
	case interp.OutOfSteps:
		return "the output runs out of steps where the source finishes"
	case interp.Unsupported:
		return notModelled(c.output.Reason)
	}
	return mayBeAllowedBy + cmp.Or(c.output.Doubt, c.source.Doubt, c.comparison.excuse, c.source.PoisonDoubt, c.source.Nondeterminism, "undef")
}
