package campaign

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// occurrence is a failure that has yet to be told from the bugs already known.
type occurrence struct {
	record.Job
	// times is how many failures with this signature it stands for.
	times int
	// confirmed says that it was a suspect, and has been picked and confirmed.
	confirmed bool
}

func (c *campaign) occurrenceOf(l *targetState, f search.Finding) occurrence {
	f.Seed = c.state.Seed
	return occurrence{Job: record.Job{Owner: l.spec(), Suspect: f.Unconfirmed || c.Baseline != nil, Case: f.Case}, times: max(f.Count, 1)}
}

// triage decides what an occurrence is.
func (c *campaign) triage(tx record.Tx, s occurrence) {
	if c.search().Drops(s.Case.Result) {
		return
	}
	related := tx.InGroup(verdict.Group(s.Case.Result))
	switch {
	case !verdict.IsFinal(s.Case.Result):
		c.triageLookAlike(tx, s, related)
	case !s.Suspect && len(related) == 0:
		c.file(tx, s)
	case !s.Suspect:
		c.meet(tx, record.Met{ID: related[0].ID, Novelty: record.Known})
		c.reduceIfNeeded(tx, related[0].ID, s)
		tx.Credit(related[0].ID, s.build(), s.times)
		tx.AddVariant(related[0].ID, s.Case)
	case len(related) > 0 && c.hasMet(related[0].ID):
		tx.Credit(related[0].ID, s.build(), s.times)
		tx.AddVariant(related[0].ID, s.Case)
	case c.Baseline != nil || !c.isConfirming(s.Case.Result):
		c.consider(tx, s, verdict.Group(s.Case.Result), 0)
	}
}

// isConfirming reports whether this campaign has a suspect with the same signature in its queue.
func (c *campaign) isConfirming(r verdict.Result) bool {
	return slices.ContainsFunc(c.jobs, func(j *job) bool { return j.isOpenSuspect() && j.Case.Result.Signature == r.Signature })
}

// triageLookAlike is for an occurrence that only reduction can tell from others: most miscompiles, and a hang in which
// nothing was seen to repeat. It counts for the bug that it resembles unless it is picked to be reduced.
func (c *campaign) triageLookAlike(tx record.Tx, s occurrence, related []record.Finding) {
	similar := likeliest(slices.DeleteFunc(slices.Clone(related), func(f record.Finding) bool { return !c.mayCount(s, f) }), s.Case)
	switch {
	case similar == nil && !s.Suspect && (len(related) == 0 || c.NoReduce):
		c.file(tx, s)
		return
	case similar == nil:
		c.consider(tx, s, verdict.Group(s.Case.Result), 0)
		return
	case !s.Suspect:
		c.meet(tx, record.Met{ID: similar.ID, Novelty: record.Known})
		c.reduceIfNeeded(tx, similar.ID, s)
	}
	if c.NoReduce || !c.consider(tx, s, similar.ID, 1) {
		tx.Credit(similar.ID, s.build(), s.times)
	} else if s.times > 1 {
		tx.Credit(similar.ID, s.build(), s.times-1)
	}
}

// mayCount keeps a resemblance from counting a finding that only another compiler is known to have.
func (c *campaign) mayCount(s occurrence, f record.Finding) bool {
	return c.hasMet(f.ID) || !s.Suspect && slices.Contains(f.Builds, s.build())
}

func (s occurrence) build() record.Build {
	return record.Build{Target: s.Case.Target, Version: s.Case.Version, Fails: true}
}

// likeliest returns the finding with the most opcodes among those whose opcodes the program all has.
func likeliest(related []record.Finding, bug record.Case) (best *record.Finding) {
	if len(related) == 0 {
		return nil
	}
	var has []string // what cannot be read resembles only the unreduced
	m, err := irtext.ParseAny("", []byte(bug.Original))
	if err == nil {
		has = irtext.ReducibleTo(m)
	}
	for i, f := range related {
		lacksOne := slices.ContainsFunc(f.Opcodes, func(op string) bool { return !slices.Contains(has, op) })
		if !lacksOne && (best == nil || len(f.Opcodes) > len(best.Opcodes)) {
			best = &related[i]
		}
	}
	return best
}

// file makes an occurrence a finding as it stands, or adds it to the one with its signature.
func (c *campaign) file(tx record.Tx, s occurrence) {
	met := tx.Add(s.Case)
	tx.Credit(met.ID, s.build(), s.times-1)
	c.meet(tx, met)
	c.reduceIfNeeded(tx, met.ID, s)
	if s.confirmed && met.Novelty != record.Known {
		c.backoffFor(verdict.Group(s.Case.Result)).reward()
	}
}

// reduceIfNeeded queues the reduction of a finding that has none behind or before it, once in a run.
func (c *campaign) reduceIfNeeded(tx record.Tx, id string, s occurrence) {
	if c.NoReduce || c.attempted[id] {
		return
	}
	c.attempted[id] = true
	if !c.isQueued(id) && !tx.Case(id).Minimal {
		c.enqueue(tx, record.Job{Owner: s.Owner, Finding: id, Case: s.Case})
	}
}

// consider queues an occurrence, unless too many of its kind have led to nothing new.
func (c *campaign) consider(tx record.Tx, s occurrence, kind string, lowestRank int) (queued bool) {
	s.Kind = kind
	if !s.confirmed {
		rank, picked := c.backoffFor(kind).pick(s.times)
		// A regression may hide among old bugs of its kind, and the baseline tells them apart cheaply.
		picked = picked || c.Baseline != nil && lowestRank == 0 && !shard.IsCostly(s.Case.Result)
		s.Rank = lowestRank + rank
		if !picked || !c.admit(tx, s.Rank) {
			return false
		}
	}
	c.enqueue(tx, s.Job)
	return true
}

// fileLeftovers files confirmed occurrences that time did not allow to reduce, if nothing else with their signature
// was met. Otherwise a campaign that saw a failure could report none.
func (c *campaign) fileLeftovers(tx record.Tx) {
	for _, j := range slices.Clone(c.jobs) {
		if j.Finding != "" || j.Suspect || j.inherited || c.hasEnough() {
			continue
		}
		if !slices.ContainsFunc(tx.InGroup(verdict.Group(j.Case.Result)), func(f record.Finding) bool { return c.hasMet(f.ID) }) {
			c.dequeue(tx, j)
			c.file(tx, occurrence{Job: j.Job, times: 1})
		}
	}
}
