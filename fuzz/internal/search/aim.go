package search

import (
	"context"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	// aimedShare of the parents are programs that have reached the patch, once there are any.
	aimedShare choose.Percent = 90
	// variantShare of their mutants keep their operations, and so are likely to reach the patch again.
	variantShare choose.Percent = 80
	// A shard proposes its aimedPerShard smallest programs that reached the patch. A pool holds the latest maxAimed.
	aimedPerShard, maxAimed = 100, 1000
	// A parent is the smallest of this many, since an edit to a small program is likelier to touch what the patch matches.
	aimedDraws = 2
)

// aim finds the programs that reach a patch: those for which the target and the baseline give different output.
// A nil aim finds none.
type aim struct {
	baseline judge.Target
	options  judge.Options
	// parents holds the pool's programs, followed by this shard's, which start at the index own.
	parents []string
	own     int
	key     []byte
}

// newAim returns nil unless the baseline is a build of the same tool, and has the order whose output is kept.
func newAim(target judge.Profile, shard Shard) *aim {
	if shard.Baseline == nil {
		return nil
	}
	old, order := shard.Baseline.Profile(), slices.Concat(shard.Settings.Orders, target.Orders)[0]
	if old.Tool.Name != target.Tool.Name || slices.Contains(target.Orders, order) && !slices.Contains(old.Orders, order) {
		return nil
	}
	a := &aim{baseline: shard.Baseline, options: judge.Options{
		Orders: []string{order}, Effort: judge.Skip, Keep: true, SkipConfirm: func(verdict.Result) bool { return true },
	}}
	if shard.Pool != nil {
		a.parents, a.own = slices.Clip(shard.Pool.Aimed), len(shard.Pool.Aimed)
	}
	return a
}

// compare compiles a batch with the baseline, counts the programs that reach the patch, and keeps those that pass.
func (a *aim) compare(ctx context.Context, batch []candidate, outcomes []judge.Outcome, r *Result) error {
	if a == nil {
		return nil
	}
	olds, err := a.baseline.CheckBatch(ctx, modulesOf(batch), a.options)
	for i, old := range olds {
		before, after := a.digest(old), a.digest(outcomes[i])
		fails := outcomes[i].Verdict.IsFailure()
		if before == 0 || old.Verdict.IsFailure() || after == 0 && !fails {
			continue
		}
		r.Paired++
		if before == after {
			continue
		}
		r.Reached++
		if !fails {
			a.keep(batch[i])
		}
	}
	return err
}

func (a *aim) keep(c candidate) {
	const largest = 4 * maxKeptText
	text := irtext.Print(c.module)
	if len(text) <= largest {
		a.parents = append(a.parents, string(text))
	}
}

// digest is 0 for an outcome with no output.
func (a *aim) digest(o judge.Outcome) uint64 {
	if o.Output == nil {
		return o.Digest
	}
	a.key = a.key[:0]
	for f := range o.Output.Definitions() {
		a.key = f.AppendKey(a.key)
	}
	return xxhash.Sum64(a.key)
}

// pick returns a program to mutate, or "" if this one should come from elsewhere.
func (a *aim) pick(c *choose.Chooser, mlir bool) (parent string) {
	if a == nil || len(a.parents) == 0 || !c.Chance(aimedShare) {
		return ""
	}
	for range aimedDraws {
		text := choose.From(c, a.parents)
		if irfile.FormatOf("", []byte(text)).IsMLIR() == mlir && (parent == "" || compareLines(text, parent) < 0) {
			parent = text
		}
	}
	return parent
}

// proposed returns the shard's programs that are worth a place in the pool.
func (a *aim) proposed() []string {
	if a == nil {
		return nil
	}
	own := slices.SortedStableFunc(slices.Values(a.parents[a.own:]), compareLines)
	return own[:min(len(own), aimedPerShard)]
}

// compareLines orders programs by their number of lines. Counting bytes would favour small constants, which show few faults.
func compareLines(a, b string) int { return strings.Count(a, "\n") - strings.Count(b, "\n") }
