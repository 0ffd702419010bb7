package search

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

// watched notices all that its target does. A shard's own observer stops once it has enough to keep.
type watched struct {
	judge.Target
	observer *observer
}

func (w watched) CheckBatch(ctx context.Context, programs []*ir.Module, o judge.Options) ([]judge.Outcome, error) {
	outcomes, err := w.Target.CheckBatch(ctx, programs, o)
	for i, outcome := range outcomes {
		w.observer.notice(programs[i], outcome)
	}
	return outcomes, err
}

// BenchmarkFeedback shows what mutating kept programs adds to how much of a compiler is reached, in pairs of rules
// or shapes of output.
func BenchmarkFeedback(b *testing.B) {
	for spec, programs := range map[string]int{"builtin --passes combine": 300_000, "opt-19 -passes=instcombine": 150_000} {
		for _, keeps := range []bool{false, true} {
			b.Run(fmt.Sprintf("%s/keeps=%t", spec, keeps), func(b *testing.B) {
				if tool, _, _ := strings.Cut(spec, " "); tool != toolcmd.Builtin {
					testenv.Need(b, tool)
				}
				target, err := oracle.NewTarget(b.Context(), spec, oracle.Limits{})
				if err != nil {
					b.Fatal(err)
				}
				defer target.Close()
				for b.Loop() {
					w := watched{sealed.Open(target), newObserver(&Pool{}, 0)}
					explore(b, w, programs, keeps)
					b.ReportMetric(float64(len(w.observer.seen)), "reached")
				}
			})
		}
	}
}

func explore(b *testing.B, target judge.Target, programs int, keeps bool) {
	profile := target.Profile()
	shard := Shard{Seed: 1, Count: profile.ShardSize, Pool: &Pool{}, SkipConfirm: func(verdict.Result) bool { return true }}
	shard.Settings.Orders = profile.Orders[:1]
	for ; shard.Index*shard.Count < programs; shard.Index++ {
		result, err := Run(b.Context(), target, shard)
		if err != nil {
			b.Fatal(err)
		}
		if shard.Pool = shard.Pool.Merge(result); !keeps {
			shard.Pool.Kept = nil
		}
	}
}
