package diff

import (
	"cmp"
	"slices"
)

// Group holds the functions that have one status for one cause, the gravest first.
type Group struct {
	Status    Status
	New       bool
	Cause     string
	Functions []Function
}

// Groups returns all that is not the same, by cause: new failures, regressions, old failures and then the rest.
// Within a status, the largest group comes first.
func (r Report) Groups() (groups []Group) {
	type key struct {
		status Status
		isNew  bool
		cause  string
	}
	places := map[key]int{}
	for _, f := range slices.SortedStableFunc(slices.Values(r.Functions), Graver) {
		if f.Status == Same {
			break
		}
		k := key{f.Status, f.New, cmp.Or(f.Cause, f.Reason)}
		_, ok := places[k]
		if !ok {
			places[k] = len(groups)
			groups = append(groups, Group{Status: f.Status, New: f.New, Cause: k.cause})
		}
		groups[places[k]].Functions = append(groups[places[k]].Functions, f)
	}
	slices.SortStableFunc(groups, func(a, b Group) int {
		return cmp.Or(Graver(Function{Status: a.Status, New: a.New}, Function{Status: b.Status, New: b.New}), len(b.Functions)-len(a.Functions))
	})
	return groups
}
