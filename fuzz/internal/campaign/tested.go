package campaign

import (
	"cmp"
	"fmt"

	"github.com/dustin/go-humanize/english"

	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// startTallies gives each target its tally. A campaign that was stored without them has only its totals.
func (c *campaign) startTallies() {
	for len(c.state.Tallies) < len(c.targets) {
		c.state.Tallies = append(c.state.Tallies, record.Tally{Compiled: int(c.state.Programs), Judged: int(c.state.Judged)})
	}
}

// untested returns an error if a target has compiled nothing, unless the campaign has a new failure to show for it.
func (c *campaign) untested() error {
	if c.hasEnough() || c.hasNew() || c.replaysFailures && len(c.state.Met) > 0 {
		return nil
	}
	for i, t := range c.state.Tallies {
		_, _, share := c.place(i)
		switch target := c.state.Targets[i]; {
		case t.Compiled > 0 || share == 0:
		case t.Programs > 0:
			return fmt.Errorf("nothing was tested: %q compiled none of %s: %s", target, english.Plural(t.Programs, "program", ""), t.NotCompiled)
		case c.remote != nil:
			return fmt.Errorf("nothing was tested: %s", cmp.Or(t.NotCompiled, fmt.Sprintf("no worker answered a shard of %q", target)))
		default:
			return fmt.Errorf("nothing was tested: %s", cmp.Or(t.NotCompiled, fmt.Sprintf("the campaign ended before %q had compiled a program", target)))
		}
	}
	return nil
}

// isFutile reports whether a target has compiled nothing in its whole first round, so that hours would not help.
func (c *campaign) isFutile() bool {
	if c.futile == nil && c.state.Shards >= shortestRound*len(c.targets) && len(c.jobs) == 0 {
		c.futile = c.untested()
	}
	return c.futile != nil
}

// warnOfGaps says what a campaign that has ended leaves open.
func (c *campaign) warnOfGaps() {
	for i, t := range c.state.Tallies {
		if t.Compiled > 0 && t.Judged == 0 && c.wants(verdict.Miscompile) && len(c.state.Met) == 0 {
			tell(c.Warn, fmt.Errorf("%q was tested only for hangs and crashes, since no program could be compared: %s",
				c.state.Targets[i], cmp.Or(t.NotJudged, "none had a well-defined input")))
		}
	}
	n := c.openSuspects()
	if n > 0 && len(c.state.Met) == 0 {
		tell(c.Warn, fmt.Errorf("time ran out with %s yet to be confirmed, which the next campaign on the target takes up", english.Plural(n, "suspect", "")))
	}
}
