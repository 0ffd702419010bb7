package record

import (
	"slices"
	"strconv"
	"testing"

	"github.com/fixpoint/fixpoint/internal/verdict"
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
		{ID: "regression", Relevance: &Relevance{Since: "19", Traits: []string{"ldexp"}}},
		{ID: "wrong code", Relevance: &Relevance{}, Verdict: verdict.Miscompile},
		{ID: "plain", Relevance: &Relevance{}},
		{ID: "steep blow-up", Relevance: &Relevance{}, TenSeconds: 50},
		{ID: "mild blow-up", Relevance: &Relevance{}, TenSeconds: 5000},
		{ID: "like the regression", Relevance: &Relevance{Since: "19", Traits: []string{"fma", "ldexp"}}, TenSeconds: 1},
		{ID: "unassessed"},
		{ID: "one need", Relevance: &Relevance{Needs: []Need{Options}}},
		{ID: "two needs", Relevance: &Relevance{Needs: []Need{Options, RareMachine}}},
		{ID: "undef", Relevance: &Relevance{Since: "19"}, Undef: true},
	}
	got := slices.Clone(sorted)
	slices.Reverse(got)
	SortByRelevance(got)
	for i, f := range got {
		if f.ID != sorted[i].ID {
			t.Errorf("%s is in the place of %s", f.ID, sorted[i].ID)
		}
	}
	unassessed := 6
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
