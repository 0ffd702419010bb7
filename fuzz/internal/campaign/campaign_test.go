package campaign

import (
	"context"
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
)

func TestRoundsAreRestoredAtEveryShard(t *testing.T) {
	store, err := corpus.Hold(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer store.Close()
	err = sealed.Open(store).Update(func(tx record.Tx) {
		var running rounds
		for index := range 120 {
			var result search.Result
			err := json.Unmarshal(fmt.Appendf(nil, `{"lessons":{"kept":[{"text":"program","for":%d}]}}`, index+1), &result)
			if err != nil {
				t.Fatal(err)
			}
			if index%13 == 0 {
				running.savedAt = time.Time{}
			}
			var restored rounds
			err = running.add(tx, "c", result)
			if err != nil {
				t.Fatal(err)
			}
			err = restored.restore(tx, "c")
			if err != nil {
				t.Fatal(err)
			}
			ahead := 0
			for next := index + 1; next < index+30; next++ {
				want, ready := running.pool(next)
				got, also := restored.pool(next)
				if also != ready || got.Len() != want.Len() {
					t.Fatalf("after shard %d, shard %d sees %d seeds, but %d once restored", index, next, want.Len(), got.Len())
				}
				if ready {
					ahead++
				}
			}
			if ahead <= shortestRound {
				t.Fatalf("after shard %d only %d shards may run", index, ahead)
			}
		}
		pool, _ := running.pool(120)
		if pool.Len() < 100 || tx.Seed("c", running.resultKey(0)) != nil {
			t.Errorf("the pool has %d seeds, and old results must be gone", pool.Len())
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestBackoffThinsOutButNeverStops(t *testing.T) {
	var b backoff
	picks, last := 0, 0
	for occurrence := range 1_000_000 {
		_, picked := b.pick(1)
		if picked {
			picks, last = picks+1, occurrence
		}
	}
	if picks < 200 || picks > 400 || last < 950_000 {
		t.Errorf("%d occurrences were picked, the last at %d", picks, last)
	}
	b.reward()
	_, picked := b.pick(1)
	if !picked {
		t.Error("a new bug did not end the back-off")
	}
}

func TestCaseCannotNameAnotherCommand(t *testing.T) {
	target, err := oracle.NewTarget(t.Context(), "builtin", oracle.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	owner := &targetState{target: target, judged: sealed.Open(target)}
	for spec, allowed := range map[string]bool{"builtin": true, "builtin --passes combine": true, "cat": false, "": false} {
		_, err := owner.form(t.Context(), spec)
		if (err == nil) != allowed {
			t.Errorf("%q: %v", spec, err)
		}
	}
}

// BenchmarkCount measures what a server spends on counting a shard, given the report of a real one over and over.
func BenchmarkCount(b *testing.B) {
	target, err := oracle.NewTarget(b.Context(), "builtin", oracle.Limits{})
	if err != nil {
		b.Fatal(err)
	}
	size := profile(target).ShardSize
	report, err := shard.Run(b.Context(), sealed.Open(target), shard.Task{Count: size})
	if err != nil {
		b.Fatal(err)
	}
	store, err := corpus.Hold(b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	defer store.Close()
	b.ResetTimer()
	source := Source{Run: func(context.Context, shard.Task) (shard.Report, error) { return report, nil }}
	_, err = Run(b.Context(), store, Settings{Targets: []*oracle.Target{target}, Count: b.N * size}, source)
	if err != nil {
		b.Fatal(err)
	}
}
