package campaign

import (
	"cmp"
	"slices"

	"github.com/fixpoint/fixpoint/internal/record"
)

// announcements holds what the user has been told, and is yet to be.
type announcements struct {
	// found lists the findings to announce once the update under way is on disk.
	found []string
	// unshown lists announced findings that may still get smaller.
	unshown []string
	// counted holds the findings that count towards StopAfter.
	counted map[string]bool
	// doubted says that the user knows of a failure that the baseline cannot judge.
	doubted bool
}

func newAnnouncements() announcements { return announcements{counted: map[string]bool{}} }

func (c *campaign) metAt(id string) int {
	return slices.IndexFunc(c.state.Met, func(m record.Met) bool { return m.ID == id })
}

func (c *campaign) hasMet(id string) bool { return c.metAt(id) >= 0 }

func (c *campaign) hasEnough() bool { return c.StopAfter > 0 && len(c.counted) >= c.StopAfter }

// hasNew reports whether the campaign has met a finding that fails it under any --fail-on.
func (c *campaign) hasNew() bool {
	return slices.ContainsFunc(c.state.Met, func(m record.Met) bool { return m.Novelty != record.Known && c.counted[m.ID] })
}

// meet notes that the campaign came across a finding.
func (c *campaign) meet(tx record.Tx, met record.Met) {
	i := c.metAt(met.ID)
	if i >= 0 {
		if met.Novelty == record.BackAgain {
			c.state.Met[i] = met
		}
		return
	}
	c.state.Met = append(c.state.Met, met)
	c.found = append(c.found, met.ID)
	if !tx.Finding(met.ID).Ignored {
		c.counted[met.ID] = true
	}
}

// follow notes that a finding has been merged into another.
func (c *campaign) follow(tx record.Tx, from string, into record.Met) {
	i := c.metAt(from)
	if i < 0 {
		return
	}
	c.state.Met = slices.Delete(c.state.Met, i, i+1)
	c.unshown = slices.DeleteFunc(c.unshown, func(id string) bool { return id == from })
	// A search that has stopped stays stopped.
	if !c.hasEnough() {
		delete(c.counted, from)
	}
	c.meet(tx, into)
}

func (c *campaign) encounter(id string) Encounter {
	f, bug, err := c.store.Finding(id)
	c.fail(err)
	return Encounter{f, c.state.Met[c.metAt(id)].Novelty, bug}
}

func (c *campaign) announce() {
	for _, id := range c.found {
		e := c.encounter(id)
		if c.err == nil {
			tell(c.Found, e)
		}
	}
	c.unshown, c.found = append(c.unshown, c.found...), nil
	c.show(func(id string) bool { return c.NoReduce || !c.isQueued(id) })
}

func (c *campaign) show(ready func(id string) bool) {
	c.unshown = slices.DeleteFunc(c.unshown, func(id string) bool {
		if !ready(id) {
			return false
		}
		e := c.encounter(id)
		if c.err == nil {
			tell(c.Reduced, e)
		}
		return true
	})
}

func (c *campaign) summary() (Summary, error) {
	c.show(func(string) bool { return true })
	s := Summary{Progress: c.progress(), Finished: c.state.Finished, Findings: []Encounter{}}
	for _, met := range c.state.Met {
		s.Findings = append(s.Findings, c.encounter(met.ID))
	}
	if c.err != nil {
		return Summary{}, c.err
	}
	s.Untested = cmp.Or(c.futile, c.untested())
	if !s.Finished {
		return s, nil
	}
	if s.Untested == nil {
		c.warnOfGaps()
	}
	return s, s.Untested
}
