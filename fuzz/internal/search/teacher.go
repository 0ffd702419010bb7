package search

import (
	"math/bits"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	// keptPerShard bounds the programs that a shard proposes, so that the pool turns over slowly.
	keptPerShard = 40
	// A program that takes busyVisits steps for each operation is close to a loop.
	busyVisits = 6
)

// teacher turns outcomes into lessons.
type teacher struct {
	pool *Pool
	// batch is how many programs share a run of the compiler.
	batch   int
	lessons Lessons
	seen    map[mark]bool
	// traits holds those of every program, and failed counts the failures with each.
	traits        [][]mark
	failed        map[mark]record
	before, after []mark
}

func newTeacher(pool *Pool, batch int) *teacher {
	return &teacher{pool: pool, batch: batch, seen: map[mark]bool{}, failed: map[mark]record{}}
}

func (t *teacher) observe(c candidate, outcome judge.Outcome) {
	t.traits = append(t.traits, c.traits)
	if cost := t.costOf(outcome); cost > 0 {
		for _, trait := range c.traits {
			t.failed[trait] = t.failed[trait].plus(record{Failed: 1, Cost: cost})
		}
		return
	}
	if len(t.lessons.Kept) >= keptPerShard || c.module.MLIR {
		return
	}
	known := len(t.lessons.Seen)
	t.notice(c.module, outcome)
	if len(t.lessons.Seen) == known {
		return
	}
	t.keep(c.module)
	// A hang is two rewrites that undo each other. The output stands just past one of them, where a small
	// edit may lift the guard of the other.
	if outcome.Output != nil && outcome.Output.Size() > 2 {
		t.keep(outcome.Output)
	}
}

// notice records what the compiler did with a program: pairs of rules if it names them, and otherwise the
// shapes that it made, as a stand-in.
func (t *teacher) notice(input *ir.Module, outcome judge.Outcome) {
	var previous mark
	for _, rule := range outcome.Rules {
		this := hashText(rule)
		t.see(previous.with(uint64(this)))
		previous = this
	}
	if len(outcome.Rules) > 0 || outcome.Output == nil {
		return
	}
	effort := bits.Len(uint(outcome.Visits / (busyVisits * input.Size())))
	t.before, t.after = shapesOf(input, t.before[:0]), shapesOf(outcome.Output, t.after[:0])
	for _, shape := range t.after {
		if _, old := slices.BinarySearch(t.before, shape); !old {
			t.see(shape.with(uint64(effort)))
		}
	}
}

func (t *teacher) see(m mark) {
	if !t.seen[m] && !t.pool.Seen.has(m) {
		t.seen[m], t.lessons.Seen = true, append(t.lessons.Seen, m)
	}
}

// keep proposes a program for the latest thing seen.
func (t *teacher) keep(m *ir.Module) {
	for _, text := range programsOf(m) {
		if len(text) <= maxKeptText {
			t.lessons.Kept = append(t.lessons.Kept, keeper{text, t.lessons.Seen[len(t.lessons.Seen)-1]})
		}
	}
}

// suspects counts the programs so far with each trait that has ever failed.
func (t *teacher) suspects() map[mark]record {
	if len(t.failed)+len(t.pool.Suspects) == 0 {
		return nil
	}
	counted := map[mark]record{}
	for _, traits := range t.traits {
		for _, trait := range traits {
			if r := t.failed[trait]; r.Failed > 0 || t.pool.Suspects[trait].Failed > 0 {
				r.Tried = counted[trait].Tried + 1
				counted[trait] = r
			}
		}
	}
	return counted
}

// costOf returns about how many programs could have been run in the time that a failure takes: a miscompile is
// run again alone, a crash or a refusal wastes part of its batch, and a hang uses up the batch's whole time limit.
func (t *teacher) costOf(outcome judge.Outcome) int {
	switch {
	case outcome.Verdict == verdict.Hang || outcome.Verdict == verdict.Slow:
		return max(600, 2*t.batch)
	case outcome.Verdict == verdict.Crash || outcome.Refused:
		return max(150, t.batch/4)
	case outcome.Verdict == verdict.Miscompile:
		return 50
	}
	return 0
}
