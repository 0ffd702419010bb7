package search

import (
	"context"
	"fmt"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
)

// watched notices all that its target does. A shard's own observer stops once it has enough to keep.
type watched struct {
	judge.Target
	observer *observer
}

func (w watched) CheckBatch(ctx context.Context, programs []*ir.Module, o judge.Options) ([]judge.Outcome, error) {
	outcomes, err := w.Target.CheckBatch(ctx, programs, o)
	for _, outcome := range outcomes {
		w.observer.notice(outcome)
	}
	return outcomes, err
}

// BenchmarkFeedback shows what mutating kept programs adds to the pairs of rules that the built-in compiler fires.
func BenchmarkFeedback(b *testing.B) {
	target, err := oracle.NewTarget(b.Context(), "builtin --passes combine", oracle.Limits{})
	if err != nil {
		b.Fatal(err)
	}
	defer target.Close()
	for _, keeps := range []bool{false, true} {
		b.Run(fmt.Sprintf("keeps=%t", keeps), func(b *testing.B) {
			for b.Loop() {
				w := watched{sealed.Open(target), newObserver(&Pool{}, 0)}
				explore(b, w, 300_000, keeps)
				b.ReportMetric(float64(len(w.observer.seen)), "pairs")
			}
		})
	}
}

func explore(b *testing.B, target judge.Target, programs int, keeps bool) {
	profile := target.Profile()
	shard := Shard{Seed: 1, Count: profile.ShardSize, Pool: &Pool{}}
	shard.Settings.Orders = profile.Orders[:1]
	for ; shard.Index*shard.Count < programs; shard.Index++ {
		result, err := Run(b.Context(), target, shard)
		if err != nil {
			b.Fatal(err)
		}
		shard.Pool = shard.Pool.Merge(result)
		if !keeps {
			shard.Pool.Kept = nil
		}
	}
}
