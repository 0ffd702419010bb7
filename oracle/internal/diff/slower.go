package diff

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	// Two runs of one compiler differ by far less than these, even on a busy machine.
	leastLoss, leastRatio = 150 * time.Millisecond, 2
	leastMemoryLoss       = 200 << 20
)

// slower returns a line for each pass and function that costs the target far more than the baseline. The profiles are
// runs of their own, so they also confirm the first.
func (u unit) slower(ctx context.Context, both [2]compilation) (lines []Function, _ error) {
	was, is := both[baseline], both[target]
	larger := was.memory > 0 && is.memory > max(leastRatio*was.memory, was.memory+leastMemoryLoss)
	if is.cpu < max(was.cpu+leastLoss, was.cpu+was.cpu/5) && !larger {
		return nil, nil
	}
	var profiles [2][]verdict.PassCost
	for i, s := range u.sides {
		tool, external := s.target.(judge.Tool)
		if !external || s.order == judge.Permuted {
			return nil, nil
		}
		cost, err := tool.InOrder(s.order).Measure(ctx, u.Text, u.limit, true)
		if err != nil || cost.Ending != judge.Finished {
			return nil, err
		}
		profiles[i] = cost.Profile
	}
	add := func(c verdict.PassCost, cause, reason string) {
		line := u.function(c.Function, Slower, reason)
		line.Cause, line.from = cause, &u
		lines = append(lines, line)
	}
	for _, c := range profiles[target] {
		before, known := secondsOf(profiles[baseline], c)
		if c.Seconds < max(leastRatio*before, before+leastLoss.Seconds()) {
			continue
		}
		reason := fmt.Sprintf("%.2f -> %.2f s", before, c.Seconds)
		if !known {
			reason = "under " + reason
		}
		add(c, "more time in "+c.Pass, reason)
	}
	if larger && len(profiles[target]) > 0 {
		add(profiles[target][0], "more memory", humanize.IBytes(was.memory)+" -> "+humanize.IBytes(is.memory))
	}
	return lines, nil
}

// secondsOf returns what a profile has for a pass on a function. If it has none, that is less than its least.
func secondsOf(profile []verdict.PassCost, like verdict.PassCost) (seconds float64, known bool) {
	i := slices.IndexFunc(profile, func(c verdict.PassCost) bool { return c.Pass == like.Pass && c.Function == like.Function })
	if i >= 0 {
		return profile[i].Seconds, true
	}
	const resolution = 0.01
	if len(profile) > 0 {
		seconds = profile[len(profile)-1].Seconds
	}
	return max(resolution, seconds), false
}
