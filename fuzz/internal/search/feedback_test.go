package search

import (
	"fmt"
	"testing"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

// BenchmarkFeedback shows what mutating kept programs adds: how much of a compiler 75,000 programs reach, in pairs
// of rules or shapes of output, and how many of them fail.
func BenchmarkFeedback(b *testing.B) {
	const programs = 75_000
	for _, spec := range []string{"builtin --passes combine", "opt-16 -passes=instcombine"} {
		for _, keeps := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/keeps=%t", spec, keeps), func(b *testing.B) {
				if spec[:3] == "opt" {
					testenv.Need(b, "opt-16")
				}
				public, err := oracle.NewTarget(b.Context(), spec, oracle.Limits{})
				if err != nil {
					b.Fatal(err)
				}
				defer public.Close()
				target := sealed.Open(public)
				for b.Loop() {
					pool, failures := explore(b, target, programs, keeps)
					b.ReportMetric(float64(pool.Seen.Count), "reached")
					b.ReportMetric(float64(failures), "failures")
				}
			})
		}
	}
}

func explore(b *testing.B, target judge.Target, programs int, keeps bool) (pool *Pool, failures int) {
	profile := target.Profile()
	shard := Shard{Seed: 1, Count: ShardSize(profile), Settings: Settings{Orders: profile.Orders[:1]}, Pool: &Pool{}}
	shard.Settled = func(verdict.Result) bool { return true }
	for ; shard.Index*shard.Count < programs; shard.Index++ {
		result, err := Run(b.Context(), target, shard)
		if err != nil {
			b.Fatal(err)
		}
		for _, f := range result.Findings {
			failures += f.Count
		}
		if shard.Pool = shard.Pool.Merge(result); !keeps {
			shard.Pool.Kept = nil
		}
	}
	return shard.Pool, failures
}
