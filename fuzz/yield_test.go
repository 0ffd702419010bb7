package fuzz_test

import (
	"flag"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/oracle"
)

var yieldTime = flag.Duration("for", time.Minute, "how long each campaign of BenchmarkYield runs")

// BenchmarkYield counts the different findings of three campaigns on one core each. To learn what a part of the search
// is worth, run it with and without that part.
func BenchmarkYield(b *testing.B) {
	wrong := fuzz.Settings{Only: []oracle.Verdict{oracle.Miscompile}}
	for _, hunt := range []struct {
		target   string
		settings fuzz.Settings
	}{
		{"opt-16 -passes=instcombine", wrong},
		{"opt-22 -passes=instcombine", wrong},
		{"llc-22", fuzz.Settings{Only: []oracle.Verdict{oracle.Hang, oracle.Crash}, Vary: []string{"all"}, NoReduce: true}},
	} {
		tool := strings.Fields(hunt.target)[0]
		b.Run(tool, func(b *testing.B) {
			testenv.Need(b, tool)
			signatures := map[string]bool{}
			for b.Loop() {
				for seed := uint64(1); seed <= 3; seed++ {
					hunt.settings.Seed = &seed
					for _, f := range findingsOf(b, hunt.target, hunt.settings) {
						signatures[f.Signature] = true
					}
				}
			}
			b.ReportMetric(float64(len(signatures)), "signatures")
		})
	}
}

func findingsOf(b *testing.B, spec string, s fuzz.Settings) []corpus.Finding {
	b.Helper()
	target, err := oracle.NewTarget(b.Context(), spec, oracle.Limits{CPU: time.Second})
	if err != nil {
		b.Fatal(err)
	}
	defer target.Close()
	store, err := corpus.Hold(b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	defer store.Close()
	s.Targets, s.For, s.Jobs = []*oracle.Target{target}, *yieldTime, 1
	_, err = fuzz.Run(b.Context(), store, s)
	if err != nil {
		b.Fatal(err)
	}
	findings, err := store.Findings()
	if err != nil {
		b.Fatal(err)
	}
	return findings
}
