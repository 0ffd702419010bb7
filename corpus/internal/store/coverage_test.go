package store

import (
	"strconv"
	"testing"

	"github.com/fixpoint/fixpoint/corpus/internal/kv"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/record"
)

func TestCoverageOfTheLatestBuildsIsKept(t *testing.T) {
	db, err := kv.Hold(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	s := Store{DB: db}
	err = s.Update(func(tx record.Tx) {
		for i := range keptScopes {
			tx.AddCoverage(record.Coverage{Scope: "release", Blocks: []judge.Block{judge.Block(i)}})
			tx.AddCoverage(record.Coverage{Scope: "night" + strconv.Itoa(i)})
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	for scope, want := range map[string]int{"release": keptScopes, "night0": 0, "night1": 1, "": 2*keptScopes - 1} {
		got, err := s.Coverage(scope)
		if err != nil || len(got) != want || scope == "release" && got[keptScopes-1].Blocks[0] != keptScopes-1 {
			t.Errorf("%q has %v, %v; want %d records", scope, got, err, want)
		}
	}
}
