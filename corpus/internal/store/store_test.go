package store

import (
	"fmt"
	"testing"

	"github.com/cockroachdb/pebble/vfs"

	"github.com/fixpoint/fixpoint/corpus/internal/kv"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

func openOn(disk vfs.FS) (Store, *kv.Local, error) {
	local, err := kv.OpenLocal(disk, "/night/store")
	return Store{kv.Over(local, "store")}, local, err
}

func mustOpen(t *testing.T, disk vfs.FS) Store {
	t.Helper()
	s, local, err := openOn(disk)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { local.Close() })
	return s
}

// miscompile returns a case that is reduced if it has opcodes.
func miscompile(pass string, opcodes ...string) record.Case {
	r := verdict.Result{Verdict: verdict.Miscompile, Evidence: verdict.WrongValue, Pass: pass, Opcodes: opcodes}
	return record.Case{Result: verdict.Signed(r), Target: "opt", Version: "1", Original: fmt.Sprint(pass, opcodes), Minimal: len(opcodes) > 0}
}

func apply(t *testing.T, s Store, change func(record.Tx) record.Met) (met record.Met) {
	t.Helper()
	err := s.Update(func(tx record.Tx) { met = change(tx) })
	if err != nil {
		t.Fatal(err)
	}
	return met
}

func add(t *testing.T, s Store, c record.Case) record.Met {
	t.Helper()
	return apply(t, s, func(tx record.Tx) record.Met { return tx.Add(c) })
}

func revise(t *testing.T, s Store, id string, c record.Case) record.Met {
	t.Helper()
	return apply(t, s, func(tx record.Tx) record.Met { return tx.Revise(id, c) })
}

func wantFindings(t *testing.T, s Store, want string) {
	t.Helper()
	all, err := s.Findings()
	got := ""
	for _, f := range all {
		got += fmt.Sprintf("[%s x%d %s]", f.Signature, f.Count, f.Status)
	}
	if err != nil || got != want {
		t.Fatalf("the store holds %s (%v), want %s", got, err, want)
	}
}

func TestIDsSurviveReduction(t *testing.T) {
	s := mustOpen(t, vfs.NewMem())
	first := add(t, s, miscompile("gvn"))
	again := add(t, s, miscompile("gvn"))
	if first.Novelty != record.New || again != (record.Met{ID: first.ID, Novelty: record.Known}) {
		t.Fatalf("two occurrences gave %v and %v", first, again)
	}
	met := revise(t, s, first.ID, miscompile("gvn", "add"))
	if met != first {
		t.Fatalf("a new signature turned %v into %v", first, met)
	}

	second := add(t, s, miscompile("gvn"))
	if second.ID == first.ID || second.Novelty != record.New {
		t.Fatalf("an unreduced occurrence was taken for the reduced finding: %v", second)
	}
	met = revise(t, s, second.ID, miscompile("gvn", "add"))
	if met != (record.Met{ID: first.ID, Novelty: record.Known}) {
		t.Fatalf("merging gave %v", met)
	}
	f, err := s.Finding(second.ID)
	if err != nil || f.ID != first.ID {
		t.Fatalf("the merged ID leads to %q, %v", f.ID, err)
	}

	third := add(t, s, miscompile("gvn"))
	if third.ID == first.ID || third.ID == second.ID {
		t.Fatalf("the ID %s was given out twice", third.ID)
	}
	revise(t, s, third.ID, miscompile("gvn", "shl"))
	wantFindings(t, s, "[miscompile: gvn: value: add x3 failing][miscompile: gvn: value: shl x1 failing]")
}

func TestFixedFindingComesBack(t *testing.T) {
	s := mustOpen(t, vfs.NewMem())
	id := add(t, s, miscompile("gvn", "add")).ID
	_, err := s.Amend(id, func(f *record.Finding) { f.Status = record.Fixed })
	if err != nil {
		t.Fatal(err)
	}
	variant := miscompile("gvn", "add")
	variant.Original = "what the fix missed"
	met := apply(t, s, func(tx record.Tx) record.Met {
		group := tx.InGroup("miscompile: gvn: value")
		if len(group) > 0 {
			t.Errorf("a fixed finding could take the credit for an occurrence: %v", group)
		}
		return tx.Add(variant)
	})
	c, _ := s.Case(id)
	if met.Novelty != record.BackAgain || c.Original != variant.Original {
		t.Errorf("got %v with the case %q", met, c.Original)
	}
	wantFindings(t, s, "[miscompile: gvn: value: add x2 back]")
}

func TestOlderSignaturesAreSignedAgain(t *testing.T) {
	s := mustOpen(t, vfs.NewMem())
	var ids []string
	for _, old := range []string{"one old name", "another"} {
		c := miscompile("gvn", "add")
		c.Result.Signature = old
		ids = append(ids, add(t, s, c).ID)
	}
	err := s.MigrateSignatures()
	if err != nil {
		t.Fatal(err)
	}
	wantFindings(t, s, "[miscompile: gvn: value: add x2 failing]")
	for _, id := range ids {
		_, err := s.Case(id)
		if err != nil {
			t.Error(err)
		}
	}
}

func TestOldCampaignsAndTheirSeedsAreDropped(t *testing.T) {
	s := mustOpen(t, vfs.NewMem())
	err := s.Update(func(tx record.Tx) {
		for i := range 2 * keptCampaigns {
			c := record.Campaign{Name: fmt.Sprint(i)}
			c.Started = c.Started.AddDate(0, 0, i)
			tx.StartCampaign(c)
			tx.PutSeed(c.Name, "key", []byte("seed"))
		}
		oldest, latest := tx.Seed("0", "key"), tx.Seed(fmt.Sprint(2*keptCampaigns-1), "key")
		if oldest != nil || latest == nil {
			t.Errorf("the oldest campaign has the seed %q and the latest %q", oldest, latest)
		}
	})
	all, _ := s.Campaigns()
	if err != nil || len(all) != keptCampaigns {
		t.Errorf("%d campaigns are kept, %v", len(all), err)
	}
}
