package search

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/fuzz/internal/repeat"
	"github.com/fixpoint/fixpoint/internal/growth"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/pattern"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	// screened is the size at which a pattern is first compiled. A quadratic that matters has caught up with the linear
	// work of all other passes there, and a healthy program takes a tenth of a second.
	screened = 2400
	// suspicious is how long one pass must take at that size. It is what a quadratic takes that needs a second at the most.
	suspicious, mostInstructions = 45 * time.Millisecond, 10_000
	// enough is the time up to which a growth is measured, and steepest the least exponent that is a finding.
	enough, steepest = 800 * time.Millisecond, 1.8
	// patternsPerShard take a few seconds, after which the campaign tells the shards what it knows.
	patternsPerShard = 24
)

// huntsBlowups reports whether a shard looks for steep growth in place of judging programs. If other verdicts are
// wanted too, every other shard does.
func (s Shard) huntsBlowups(target judge.Target) bool {
	_, measurable := target.(judge.Meter)
	return measurable && s.Settings.Wants(verdict.Slow) && (len(s.Settings.Only) == 1 || s.Index%2 == 1)
}

// runBlowups repeats small programs, and follows those whose compile time grows faster than their size.
func runBlowups(ctx context.Context, meter judge.Meter, shard Shard) (result Result, err error) {
	abilities := meter.Abilities()
	abilities.RunsCode = nil
	source := newSource(abilities, shard, 0)
	known := slices.Clone(shard.Known)
	count := shard.Count
	if shard.MayEndEarly {
		count = min(count, patternsPerShard)
	}
	// Seeds may all be too large to repeat.
	const drawsPerPattern = 50
	for draws := 0; result.Programs < count && draws < drawsPerPattern*count; draws++ {
		p, valid := repeat.Pattern(source.c, source.one().module)
		if !valid {
			continue
		}
		h := hunt{meter: meter, pattern: p, known: known}
		found, err := h.follow(ctx)
		if err != nil {
			return result, err
		}
		result.Programs++
		if h.compiled {
			result.Compiled++
		}
		if found != nil {
			result.Findings, known = append(result.Findings, *found), append(known, verdict.Group(found.Result))
		}
		if found != nil && shard.MayEndEarly {
			break // the other shards should hear of it
		}
	}
	if result.Compiled == 0 {
		result.NotCompiled = "no program could be repeated and compiled; a seed must have a function of a few dozen instructions"
	}
	return result, nil
}

// A hunt is the following of one pattern.
type hunt struct {
	meter   judge.Meter
	pattern pattern.Pattern
	// known lists the groups of the blow-ups that have been found.
	known    []string
	compiled bool
}

// follow returns a finding if the pattern's time grows steeply in a new place. Each step costs more than the one before.
func (h *hunt) follow(ctx context.Context) (*Finding, error) {
	p := h.pattern
	size := cmp.Or(p.SizeFor(screened), p.Found/4)
	hot, err := h.hottest(ctx, size)
	if err != nil || hot.Seconds < suspicious.Seconds() {
		return nil, err
	}
	if hot.stopped {
		size = 4 // it may be exponential, which shows only at small sizes
	}
	if h.isKnown(hot.PassCost) {
		return nil, nil
	}
	// A third of the size takes a third of the time if the growth is linear, and a ninth if it is quadratic.
	const shorter, leastRatio = 3, 5.5
	small, err := h.hottest(ctx, max(1, size/shorter))
	if err != nil || small.Pass == hot.Pass && small.Seconds*leastRatio > hot.Seconds {
		return nil, err
	}
	g, err := growth.Measure(ctx, h.meter, p, growth.Bounds{Enough: enough, Size: cmp.Or(p.Found, math.MaxInt32), Instructions: mostInstructions})
	if err != nil || !growth.IsSteep(g) || g.Exponent < steepest || g.Points[len(g.Points)-1].Seconds < enough.Seconds() {
		return nil, err
	}
	return h.confirm(ctx, g)
}

type hotPass struct {
	verdict.PassCost
	stopped bool
}

func (h *hunt) hottest(ctx context.Context, size int) (hotPass, error) {
	cost, err := h.meter.Measure(ctx, h.pattern.At(size), enough, true)
	h.compiled = h.compiled || cost.Ran()
	if err != nil || len(cost.Profile) == 0 {
		return hotPass{}, err
	}
	return hotPass{cost.Profile[0], cost.Ending != judge.Finished}, nil
}

func (h *hunt) isKnown(hot verdict.PassCost) bool {
	r := verdict.Profiled(verdict.Result{Verdict: verdict.Slow}, []verdict.PassCost{hot})
	tool, ok := h.meter.(judge.Tool)
	if ok {
		r.Machine = tool.BackEnd(h.pattern.At(1))
	}
	return slices.Contains(h.known, verdict.Group(r))
}

// confirm has the oracle judge a program of the pattern, so that the finding is one that `check` and `replay` see too.
func (h *hunt) confirm(ctx context.Context, g verdict.Scaling) (*Finding, error) {
	size := growth.SizeFor(g, enough)
	last := g.Points[len(g.Points)-1]
	if last.Stopped && size == last.Size {
		size = g.Points[len(g.Points)-2].Size
	}
	c := judge.Case{Program: judge.Program{Name: "the program", Text: h.pattern.At(size)}, Target: h.meter, Result: verdict.Result{Verdict: verdict.Slow}}
	o := c.Options(judge.Skip)
	o.Costs = false
	outcome, err := judge.CheckOrRefuse(ctx, h.meter, c.Program, o)
	if err != nil || outcome.Verdict != verdict.Slow || len(outcome.Profile) == 0 || slices.Contains(h.known, verdict.Group(outcome.Result)) {
		return nil, err
	}
	profile := h.meter.Profile()
	g.Target = profile.Reading(profile.Command, c.Text).String()
	outcome.Growth = &g
	return new(NewFinding(c.Text, outcome, profile)), nil
}
