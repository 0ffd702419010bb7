package store

import (
	"cmp"
	"slices"
	"testing"

	"github.com/cockroachdb/pebble/vfs"

	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

func unselected(node string) record.Case {
	r := verdict.Result{Verdict: verdict.Crash, Machine: "x86", Reason: "Cannot select: t5: " + node + " t2, t4"}
	return record.Case{Result: verdict.Signed(r), Target: "llc", Original: node}
}

// programsOf lists the program of a finding, and then those of its variants.
func programsOf(t *testing.T, s Store, id string) []string {
	t.Helper()
	c, err := s.Case(id)
	if err != nil {
		t.Fatal(err)
	}
	programs := []string{c.Original}
	for _, v := range c.Variants {
		programs = append(programs, v.Original)
	}
	return programs
}

func TestAFindingKeepsTheFirstCaseOfEachVariant(t *testing.T) {
	s := mustOpen(t, vfs.NewMem())
	id := add(t, s, unselected("v8bf16 = fadd")).ID
	for _, node := range []string{"v16bf16 = fadd", "v8bf16 = fmul", "v16bf16 = fmul"} {
		met := add(t, s, unselected(node))
		if met.ID != id {
			t.Errorf("%s is a finding of its own", node)
		}
	}
	revise(t, s, id, unselected("v8bf16 = fsub"))
	got, want := programsOf(t, s, id), []string{"v8bf16 = fsub", "v8bf16 = fadd", "v8bf16 = fmul"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFindingsThatNewSignaturesMergeLoseNoProgram(t *testing.T) {
	s := mustOpen(t, vfs.NewMem())
	nodes := []string{"v8bf16 = fadd", "v8bf16 = fmul", "v8bf16 = fsub"}
	var ids []string
	for _, node := range nodes {
		c := unselected(node)
		c.Result.Signature = "crash: x86: " + verdict.Unselected(c.Result.Reason)
		ids = append(ids, add(t, s, c).ID)
	}
	// Version 3 signed them so, and knew no variants.
	err := s.update(func(t *tx) {
		t.check(t.batch.DeleteAll(variantKey))
		put(t, versionKey, firstTraced)
	})
	err = cmp.Or(err, s.MigrateSignatures())
	if err != nil {
		t.Fatal(err)
	}
	findings, err := s.Findings()
	if err != nil || len(findings) != 1 || findings[0].Count != 3 {
		t.Fatalf("got %+v, %v", findings, err)
	}
	for _, id := range ids {
		got := slices.Sorted(slices.Values(programsOf(t, s, id)))
		if !slices.Equal(got, nodes) {
			t.Errorf("%s has %q", id, got)
		}
	}
}
