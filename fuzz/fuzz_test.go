package fuzz

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
)

func hold(t *testing.T) *corpus.Store {
	t.Helper()
	store, err := corpus.Hold(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	return store
}

func run(t *testing.T, store *corpus.Store, s Settings) Summary {
	t.Helper()
	s.Warn = func(err error) { t.Error(err) }
	summary, err := Run(t.Context(), store, s)
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

func targets(t *testing.T, specs ...string) (all []*oracle.Target) {
	t.Helper()
	for _, spec := range specs {
		target, err := oracle.NewTarget(t.Context(), spec, oracle.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, target)
	}
	return all
}

// confusing is an optimizer whose bugs are to take the first word of each pair for the second.
func confusing(pairs ...string) *oracle.Target {
	return oracle.NewFuncTarget("confusing", func(_ context.Context, program []byte) ([]byte, error) {
		return []byte(strings.NewReplacer(pairs...).Replace(string(program))), nil
	}, oracle.Limits{})
}

// panicking is an optimizer that crashes on any of the words, with a message for each.
func panicking(words ...string) *oracle.Target {
	return oracle.NewFuncTarget("panicking", func(_ context.Context, program []byte) ([]byte, error) {
		for _, word := range words {
			if bytes.Contains(program, []byte(" "+word+" ")) {
				panic("cannot handle " + word)
			}
		}
		return program, nil
	}, oracle.Limits{})
}

func describe(s Summary) string {
	var lines []string
	for _, e := range s.Findings {
		lines = append(lines, fmt.Sprintf("%s %s %s x%d\n%s", e.Novelty, e.ID, e.Signature, e.Count, e.Case.Reduced))
	}
	return fmt.Sprintf("%d shards, %d programs, %d judged\n%s", s.Shards, s.Programs, s.Judged, strings.Join(lines, ""))
}

func TestResultsDependOnNeitherJobsNorInterruptions(t *testing.T) {
	// Enough shards that the later ones draw on what the first round taught.
	s := Settings{Targets: targets(t, "builtin --passes combine --fault umin-expand"), Count: 10_500, Seed: new(uint64(5)), Jobs: 1}
	s.Only = []oracle.Verdict{oracle.Hang}
	want := run(t, hold(t), s)
	if len(want.Findings) == 0 || want.Programs != 10_500 {
		t.Fatalf("the campaign has nothing to compare: %s", describe(want))
	}

	store := hold(t)
	s.Jobs = 3
	var got Summary
	for runs := 0; !got.Finished; runs++ {
		ctx, interrupt := context.WithCancel(t.Context())
		s.Found = func(Encounter) {
			if runs == 0 {
				interrupt() // before the first reduction
			}
		}
		s.Progress = func(p Progress) {
			if runs == 1 && p.Shards > 4 {
				interrupt()
			}
		}
		var err error
		got, err = Run(ctx, store, s)
		if err != nil || got.Resumed != (runs > 0) || runs == 0 && got.Finished {
			t.Fatalf("run %d: %+v, %v", runs, got.Progress, err)
		}
		interrupt()
	}
	if describe(got) != describe(want) {
		t.Errorf("with three jobs and interruptions:\n%s\nwith one job:\n%s", describe(got), describe(want))
	}
}

func TestTwoBugsWithOneSignatureBeforeReduction(t *testing.T) {
	store := hold(t)
	var announced []string
	s := Settings{Targets: []*oracle.Target{confusing("= lshr i", "= ashr i", "= urem i", "= udiv i")}, Count: 2400, Jobs: 1}
	s.Found = func(e Encounter) {
		_, _, err := store.Finding(e.ID)
		if err != nil {
			t.Errorf("announced before it was stored: %v", err)
		}
		announced = append(announced, e.ID)
	}
	summary := run(t, store, s)
	for _, opcode := range []string{"lshr", "urem"} {
		if !slices.ContainsFunc(summary.Findings, func(e Encounter) bool { return slices.Equal(e.Opcodes, []string{opcode}) }) {
			t.Errorf("no finding is signed by %s alone: %s", opcode, describe(summary))
		}
	}
	for _, id := range announced {
		_, _, err := store.Finding(id)
		if err != nil {
			t.Error(err)
		}
	}
}

func TestAnotherCompilersFindingIsNotCounted(t *testing.T) {
	store := hold(t)
	old := run(t, store, Settings{Targets: []*oracle.Target{confusing("= lshr i", "= ashr i")}, Count: 800})
	for _, f := range old.Findings {
		_, err := sealed.Open(store).Amend(f.ID, func(f *corpus.Finding) { f.Builds[0].Version = "older" })
		if err != nil {
			t.Fatal(err)
		}
	}
	newer := oracle.NewFuncTarget("confusing", func(_ context.Context, program []byte) ([]byte, error) {
		// Each program that fails has the opcode of the old bug.
		if bytes.Contains(program, []byte("= lshr i")) {
			program = bytes.ReplaceAll(program, []byte("= add i"), []byte("= sub i"))
		}
		return program, nil
	}, oracle.Limits{})
	summary := run(t, store, Settings{Targets: []*oracle.Target{newer}, Count: 2400})
	hasShift := func(e Encounter) bool { return slices.Equal(e.Opcodes, []string{"lshr"}) }
	if !slices.ContainsFunc(old.Findings, hasShift) || len(summary.Findings) == 0 || slices.ContainsFunc(summary.Findings, hasShift) {
		t.Errorf("first %s\nthen %s", describe(old), describe(summary))
	}
}

func TestBaselineKeepsOnlyRegressions(t *testing.T) {
	summary := run(t, hold(t), Settings{Targets: []*oracle.Target{panicking("udiv", "xor")}, Baseline: panicking("udiv"), Count: 1200})
	if len(summary.Findings) != 1 || !strings.Contains(summary.Findings[0].Signature, "cannot handle xor") || !summary.Findings[0].Case.Minimal {
		t.Errorf("got %s", describe(summary))
	}
}

func TestFindingIsFixedAndComesBack(t *testing.T) {
	store := hold(t)
	s := Settings{Targets: []*oracle.Target{panicking("xor")}, StopAfter: 1}
	wantMet := func(want Novelty) {
		t.Helper()
		summary := run(t, store, s)
		if len(summary.Findings) != 1 || summary.Findings[0].Novelty != want {
			t.Fatalf("got %s, want one that is %s", describe(summary), want)
		}
	}
	wantReplayed := func(target *oracle.Target, want corpus.Status) {
		t.Helper()
		all, err := Replay(t.Context(), store, ReplayOptions{Target: target})
		if err != nil || len(all) != 1 || all[0].Status != want {
			t.Fatalf("got %+v, %v; want %s", all, err, want)
		}
	}
	refusing := oracle.NewFuncTarget("refusing", func(context.Context, []byte) ([]byte, error) { return nil, context.Canceled }, oracle.Limits{})

	wantMet(New)
	wantMet(Known)
	wantReplayed(s.Targets[0], corpus.Failing)
	wantReplayed(refusing, corpus.Failing)
	wantReplayed(panicking(), corpus.Fixed)
	wantMet(BackAgain)
	wantReplayed(panicking(), corpus.Fixed)
	wantReplayed(s.Targets[0], corpus.Back)
}

func TestUnreducedFindingIsReducedWhenMetAgain(t *testing.T) {
	store := hold(t)
	s := Settings{Targets: []*oracle.Target{confusing("= lshr i", "= ashr i")}, StopAfter: 1, NoReduce: true}
	first := run(t, store, s).Findings[0]
	s.NoReduce = false
	second := run(t, store, s).Findings[0]
	if first.Case.Reduced != "" || second.ID != first.ID || !second.Case.Minimal || second.Signature == first.Signature {
		t.Errorf("first %+v\nthen %+v", first, second)
	}
}
