package search

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

var errFound = errors.New("found")

// stopwatch counts programs up to the first that is miscompiled.
type stopwatch struct {
	judge.Target
	programs int
	found    bool
}

func (s *stopwatch) CheckBatch(ctx context.Context, programs []*ir.Module, o judge.Options) ([]judge.Outcome, error) {
	outcomes, err := s.Target.CheckBatch(ctx, programs, o)
	for i := 0; i < len(outcomes) && !s.found; i++ {
		s.programs, s.found = s.programs+1, outcomes[i].Verdict == verdict.Miscompile
	}
	if s.found {
		return nil, errFound
	}
	return outcomes, err
}

func builtin(b *testing.B, options ...string) judge.Target {
	b.Helper()
	target, err := oracle.NewTarget(b.Context(), toolcmd.New(toolcmd.Builtin, options...).String(), oracle.Limits{})
	if err != nil {
		b.Fatal(err)
	}
	return sealed.Open(target)
}

// BenchmarkAim reports for each patch the median number of programs that it takes to find the fault, with and without
// a baseline to aim by.
func BenchmarkAim(b *testing.B) {
	const campaigns, mostShards = 9, 20
	archive, err := txtar.ParseFile("testdata/patches.txtar")
	if err != nil {
		b.Fatal(err)
	}
	for pair := range slices.Chunk(archive.Files, 2) {
		b.Run(strings.TrimSuffix(pair[0].Name, ".rules"), func(b *testing.B) {
			rules := filepath.Join(b.TempDir(), pair[0].Name)
			err := os.WriteFile(rules, pair[0].Data, 0o600)
			if err != nil {
				b.Fatal(err)
			}
			patched := builtin(b, "--rules", rules)
			seeds, err := LoadSeeds(b.Context(), nil, []string{string(pair[1].Data)}, func(err error) { b.Error(err) })
			if err != nil {
				b.Fatal(err)
			}
			for unit, baseline := range map[string]judge.Target{"unaimed": nil, "aimed": builtin(b)} {
				var needed []int
				for seed := range uint64(campaigns) {
					target, shard := &stopwatch{Target: patched}, Shard{Seed: seed, Count: 500, Seeds: seeds, Baseline: baseline}
					for ; !target.found && shard.Index < mostShards; shard.Index++ {
						result, err := Run(b.Context(), target, shard)
						if err != nil && !target.found {
							b.Fatal(err)
						}
						shard.Pool = shard.Pool.Merge(result)
					}
					needed = append(needed, target.programs)
				}
				slices.Sort(needed)
				b.ReportMetric(float64(needed[campaigns/2]), unit)
			}
		})
	}
}
