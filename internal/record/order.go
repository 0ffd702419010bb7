package record

import (
	"cmp"
	"slices"

	"github.com/fixpoint/fixpoint/internal/verdict"
)

// A holder is a Finding, or embeds one.
type holder interface{ finding() Finding }

func (f Finding) finding() Finding { return f }

// SortByRelevance puts the findings with the fewest needs first. Among equals, one that shares a trait with an earlier
// one waits until the others have had their turn, so that a list starts with different causes. Then regressions lead,
// then wrong code and hangs, and blow-ups come last, from the worst on.
func SortByRelevance[T holder](items []T) {
	slices.SortStableFunc(items, func(x, y T) int {
		a, b := x.finding(), y.finding()
		return cmp.Or(cmp.Compare(a.tier(), b.tier()), cmp.Compare(a.lateness(), b.lateness()), cmp.Compare(a.TenSeconds, b.TenSeconds))
	})
	seen, repeats := map[string]int{}, map[string]int{}
	for _, item := range items {
		f := item.finding()
		if f.Relevance == nil || !f.IsOpen() {
			continue
		}
		for _, trait := range f.Relevance.Traits {
			repeats[f.ID] = max(repeats[f.ID], seen[trait])
			seen[trait]++
		}
	}
	slices.SortStableFunc(items, func(x, y T) int {
		a, b := x.finding(), y.finding()
		return cmp.Or(cmp.Compare(a.tier(), b.tier()), cmp.Compare(repeats[a.ID], repeats[b.ID]))
	})
}

// tier is low for a finding that matters. One that has not been assessed comes between those without needs and those with.
func (f Finding) tier() int {
	const unassessed, perNeed, restsOnUndef = 1, 2, 100
	tier := unassessed
	if f.Relevance != nil {
		tier = perNeed * len(f.Relevance.Needs)
	}
	if f.Undef {
		tier += restsOnUndef
	}
	return tier
}

// lateness orders the findings of a tier. Most crashes of a back end only say that it has no rule for something.
func (f Finding) lateness() (n int) {
	if f.Relevance == nil || f.Relevance.Since == "" {
		n += 2
	}
	if f.Verdict != verdict.Miscompile && f.Verdict != verdict.Hang {
		n++
	}
	return n
}
