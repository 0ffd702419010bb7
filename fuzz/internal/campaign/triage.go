package campaign

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// showing is a failure that has yet to be told from the bugs already known.
type showing struct {
	record.Job
	// times is how many failures with this signature it stands for.
	times int
	// vetted says that it was a suspect, and has been picked and confirmed.
	vetted bool
}

func (c *campaign) showingOf(l *lane, version string, f search.Finding) showing {
	bug := record.Case{Result: f.Result, Target: runline.Command{Words: f.Words}.Target(), Version: version, Seed: c.state.Seed, Original: f.Text}
	return showing{Job: record.Job{Owner: Spec(l.target), Suspect: f.Unconfirmed || c.Baseline != nil, Case: bug}, times: max(f.Count, 1)}
}

// triage decides what a showing is. A signature that reduction adds nothing to says so outright. Otherwise only
// reduction can tell, so the showing counts for the bug it resembles unless it is picked to be reduced.
func (c *campaign) triage(tx record.Tx, s showing) {
	family := tx.Family(verdict.Unreduced(s.Case.Result))
	kin := resembled(family, s.Case)
	if s.Suspect && kin != nil && !c.hasMet(kin.ID) {
		kin = nil
	}
	if !s.Suspect && kin == nil && (len(family) == 0 || c.NoReduce) {
		c.file(tx, s)
		return
	}
	if kin == nil {
		c.consider(tx, s, shard.Kind(s.Case.Result), 0)
		return
	}
	if !s.Suspect {
		c.meet(tx, record.Met{ID: kin.ID, Novelty: record.Known})
		c.reduceIfNeeded(tx, kin.ID, s)
	}
	if isSelfEvident(s.Case.Result) || c.NoReduce || !c.consider(tx, s, kin.ID, 1) {
		tx.Credit(kin.ID, s.build(), s.times)
	} else if s.times > 1 {
		tx.Credit(kin.ID, s.build(), s.times-1)
	}
}

func (s showing) build() record.Build {
	return record.Build{Target: s.Case.Target, Version: s.Case.Version, Fails: true}
}

// isSelfEvident reports whether a signature names its bug with no help from reduction.
func isSelfEvident(r verdict.Result) bool {
	r.Opcodes = []string{"any"}
	return verdict.Signed(r).Signature == verdict.Unreduced(r)
}

// resembled returns the finding with the most opcodes among those whose opcodes the program all has.
func resembled(family []record.Finding, bug record.Case) (best *record.Finding) {
	if len(family) == 0 {
		return nil
	}
	if isSelfEvident(bug.Result) {
		return &family[0]
	}
	var has []string // what cannot be read resembles only the unreduced
	if m, err := irtext.Parse("", []byte(bug.Original)); err == nil {
		has = irtext.ReducibleTo(m)
	}
	for i, f := range family {
		lacksOne := slices.ContainsFunc(f.Opcodes, func(op string) bool { return !slices.Contains(has, op) })
		if !lacksOne && (best == nil || len(f.Opcodes) > len(best.Opcodes)) {
			best = &family[i]
		}
	}
	return best
}

// file makes a showing a finding as it stands, or adds it to the one with its signature.
func (c *campaign) file(tx record.Tx, s showing) {
	met := tx.Add(s.Case)
	tx.Credit(met.ID, s.build(), s.times-1)
	c.meet(tx, met)
	c.reduceIfNeeded(tx, met.ID, s)
	if s.vetted && met.Novelty != record.Known {
		c.backoffFor(shard.Kind(s.Case.Result)).reward()
	}
}

// reduceIfNeeded queues the reduction of a finding that has none behind or before it, once in a run.
func (c *campaign) reduceIfNeeded(tx record.Tx, id string, s showing) {
	if c.NoReduce || c.attempted[id] {
		return
	}
	c.attempted[id] = true
	if !c.isQueued(id) && !tx.Case(id).Minimal {
		c.enqueue(tx, record.Job{Owner: s.Owner, Finding: id, Case: s.Case})
	}
}

// consider queues a showing, unless too many of its kind have led to nothing new.
func (c *campaign) consider(tx record.Tx, s showing, kind string, lowestRank int) (queued bool) {
	s.Kind = kind
	if !s.vetted {
		rank, picked := c.backoffFor(kind).pick(s.times)
		// A regression may hide among old bugs of its kind, and the baseline tells them apart cheaply.
		picked = picked || c.Baseline != nil && lowestRank == 0 && !shard.IsCostly(s.Case.Result)
		if s.Rank = lowestRank + rank; !picked || !c.makeRoom(tx, s.Rank) {
			return false
		}
	}
	c.enqueue(tx, s.Job)
	return true
}

// fileLeftovers files confirmed showings that time did not allow to reduce, if nothing else of their family
// was met. Otherwise a campaign that saw a failure could report none.
func (c *campaign) fileLeftovers(tx record.Tx) {
	for _, j := range slices.Clone(c.jobs) {
		if j.Finding != "" || j.Suspect || j.inherited || c.hasEnough() {
			continue
		}
		if !slices.ContainsFunc(tx.Family(verdict.Unreduced(j.Case.Result)), func(f record.Finding) bool { return c.hasMet(f.ID) }) {
			c.dequeue(tx, j)
			c.file(tx, showing{Job: j.Job, times: 1})
		}
	}
}
