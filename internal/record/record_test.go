package record

import (
	"slices"
	"strconv"
	"testing"
)

func TestObserveKeepsTheLatestOfEachBuild(t *testing.T) {
	var f Finding
	for version := range maxBuilds + 1 {
		f.Observe(Build{"opt", strconv.Itoa(version), true})
	}
	fixed := Build{"opt", "5", false}
	f.Observe(fixed)
	if len(f.Builds) != maxBuilds || f.Builds[0].Version != "1" || f.Builds[maxBuilds-1] != fixed || slices.Contains(f.Builds, Build{"opt", "5", true}) {
		t.Errorf("got %v", f.Builds)
	}
}

func TestFindingsThatMatterComeFirst(t *testing.T) {
	sorted := []Finding{
		{ID: "regression", Relevance: &Relevance{Since: "19"}},
		{ID: "plain", Relevance: &Relevance{}},
		{ID: "steep blow-up", Relevance: &Relevance{}, TenSeconds: 50},
		{ID: "mild blow-up", Relevance: &Relevance{}, TenSeconds: 5000},
		{ID: "unassessed"},
		{ID: "one need", Relevance: &Relevance{Needs: []Need{Options}}},
		{ID: "two needs", Relevance: &Relevance{Needs: []Need{Options, RareMachine}}},
		{ID: "undef", Relevance: &Relevance{Since: "19"}, Undef: true},
	}
	for i, later := range sorted[1:] {
		if ByRelevance(sorted[i], later) >= 0 {
			t.Errorf("%s does not come before %s", sorted[i].ID, later.ID)
		}
	}
	unassessed := 4
	for i, f := range sorted {
		if f.Matters() != (i < unassessed) {
			t.Errorf("%s matters: %v", f.ID, f.Matters())
		}
	}
}

func TestATallyKeepsTheFirstReason(t *testing.T) {
	tally := Tally{1, 2, 3, 4, 5, "first", ""}
	tally.Add(Tally{10, 20, 30, 40, 50, "second", "only"})
	if tally != (Tally{11, 22, 33, 44, 55, "first", "only"}) {
		t.Errorf("got %+v", tally)
	}
}
