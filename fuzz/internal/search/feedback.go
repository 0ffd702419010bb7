package search

import (
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	// keptPerShard bounds the programs that a shard proposes, so that the pool turns over slowly.
	keptPerShard = 40
)

// observer turns outcomes into feedback.
type observer struct {
	pool *Pool
	// batch is how many programs share a run of the compiler.
	batch    int
	feedback Feedback
	seen     map[hash]bool
	// features holds those of every program, and failed counts the failures with each.
	features [][]hash
	failed   map[hash]stats
	attempts []attempt
}

func newObserver(pool *Pool, batch int) *observer {
	return &observer{pool: pool, batch: batch, seen: map[hash]bool{}, failed: map[hash]stats{}}
}

func (o *observer) observe(c candidate, outcome judge.Outcome) {
	o.features = append(o.features, c.features)
	cost := o.costOf(outcome)
	if cost > 0 {
		for _, feature := range c.features {
			o.failed[feature] = o.failed[feature].plus(stats{Failed: 1, Cost: cost})
		}
		return
	}
	if len(o.feedback.Kept) >= keptPerShard || c.module.MLIR {
		return
	}
	known := len(o.feedback.Seen)
	o.notice(outcome)
	if len(o.feedback.Seen) == known {
		return
	}
	o.keep(c.module)
	// A hang is two rewrites that undo each other. The output is the result of one rewrite, so a small edit of it
	// may make the opposite rewrite match too.
	if outcome.Output != nil && outcome.Output.Size() > 2 {
		o.keep(outcome.Output)
	}
}

// notice records the pairs of rules that the built-in compiler has fired. For real compilers, package feedback does this.
func (o *observer) notice(outcome judge.Outcome) {
	var previous hash
	for _, rule := range outcome.Rules {
		this := hashText(rule)
		o.see(previous.with(uint64(this)))
		previous = this
	}
}

func (o *observer) see(m hash) {
	if !o.seen[m] && !o.pool.Seen.has(m) {
		o.seen[m], o.feedback.Seen = true, append(o.feedback.Seen, m)
	}
}

// keep proposes a program for the pool, on account of the pair of rules that was seen last.
func (o *observer) keep(m *ir.Module) {
	for _, text := range programsOf(m) {
		if len(text) <= maxKeptText {
			o.feedback.Kept = append(o.feedback.Kept, keptProgram{text, o.feedback.Seen[len(o.feedback.Seen)-1]})
		}
	}
}

// suspects returns, for each feature that a failing program has had, how many programs had it and how many failed.
func (o *observer) suspects() map[hash]stats {
	if len(o.failed)+len(o.pool.Suspects) == 0 {
		return nil
	}
	counted := map[hash]stats{}
	for _, features := range o.features {
		for _, feature := range features {
			r := o.failed[feature]
			if r.Failed > 0 || o.pool.Suspects[feature].Failed > 0 {
				r.Tried = counted[feature].Tried + 1
				counted[feature] = r
			}
		}
	}
	return counted
}

// costOf returns about how many programs could have been run in the time that a failure takes: a miscompile is
// run again alone, a crash or a refusal wastes part of its batch, and a hang uses up the batch's whole time limit.
func (o *observer) costOf(outcome judge.Outcome) int {
	switch {
	case outcome.Verdict == verdict.Hang || outcome.Verdict == verdict.Slow:
		return max(600, 2*o.batch)
	case outcome.Verdict == verdict.Crash || outcome.Refused:
		return max(150, o.batch/4)
	case outcome.Verdict == verdict.Miscompile:
		return 50
	}
	return 0
}
