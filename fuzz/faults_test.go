package fuzz

import (
	"cmp"
	"testing"

	"github.com/fixpoint/fixpoint/compiler"
	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/oracle"
)

// hunt runs a campaign on a fault until its first finding. It returns that, and how many programs it took.
func hunt(t testing.TB, fault compiler.Fault) (Encounter, int64) {
	t.Helper()
	const maxPrograms = 50_000 // programs: well under a minute's worth
	target, err := oracle.NewTarget(t.Context(), "builtin --fault "+fault.Name, oracle.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	store, err := corpus.Hold(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	settings := Settings{Targets: []*oracle.Target{target}, Count: maxPrograms, StopAfter: 1, Jobs: 1}
	if fault.Verdict == string(oracle.Slow) {
		settings.Only = []oracle.Verdict{oracle.Slow}
	}
	summary, err := Run(t.Context(), store, settings)
	if err != nil || len(summary.Findings) == 0 {
		t.Fatalf("nothing found in %d programs: %v", summary.Programs, err)
	}
	return summary.Findings[0], summary.Programs
}

func TestEveryFaultIsFound(t *testing.T) {
	sound := targets(t, "builtin")[0]
	for _, fault := range compiler.Faults() {
		t.Run(fault.Name, func(t *testing.T) {
			t.Parallel()
			found, _ := hunt(t, fault)
			if string(found.Verdict) != fault.Verdict {
				t.Errorf("the catalogue says %s, but the campaign found %s", fault.Verdict, found.Signature)
			}
			program := cmp.Or(found.Case.Reduced, found.Case.Original)
			r, err := sound.Check(t.Context(), "reduced", []byte(program), oracle.CheckOptions{})
			// A program of thousands of instructions may not be run to its end.
			finished := r.Verdict == oracle.Unknown && found.Verdict == oracle.Slow
			if err != nil || r.Verdict != oracle.OK && !finished {
				t.Errorf("with no fault: %v %s\n%s", err, r.Describe(), program)
			}
		})
	}
}

// BenchmarkFaults prints the time that one job takes to find and reduce each fault.
func BenchmarkFaults(b *testing.B) {
	for _, fault := range compiler.Faults() {
		b.Run(fault.Name, func(b *testing.B) {
			var programs int64
			for b.Loop() {
				_, programs = hunt(b, fault)
			}
			b.ReportMetric(b.Elapsed().Seconds()/float64(b.N), "s/finding")
			b.ReportMetric(float64(programs), "programs")
		})
	}
}
