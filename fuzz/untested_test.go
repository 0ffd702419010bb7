package fuzz

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
)

func refusing() *oracle.Target {
	return oracle.NewFuncTarget("refusing", func(context.Context, []byte) ([]byte, error) { return nil, errors.New("not today") }, oracle.Limits{})
}

func TestTargetThatCompilesNothingIsAnError(t *testing.T) {
	// With no limit, only the error can end it.
	summary, err := Run(t.Context(), hold(t), Settings{Targets: []*oracle.Target{panicking(), refusing()}, Only: []oracle.Verdict{oracle.Crash}})
	if err == nil || !strings.Contains(err.Error(), `"refusing" compiled none`) || !strings.Contains(err.Error(), "not today") || summary.Programs == 0 {
		t.Errorf("got %v after %d programs", err, summary.Programs)
	}
}

func TestBaselineThatCannotJudgeKeepsTheFailure(t *testing.T) {
	broken := oracle.NewFuncTarget("broken", func(context.Context, []byte) ([]byte, error) { panic("no licence") }, oracle.Limits{})
	for want, baseline := range map[string]*oracle.Target{"not today": refusing(), "even on an empty function": broken} {
		var warnings error
		s := Settings{Targets: []*oracle.Target{panicking("xor")}, Baseline: baseline, Count: 100, Warn: func(err error) { warnings = errors.Join(warnings, err) }}
		summary, err := Run(t.Context(), hold(t), s)
		if err != nil || len(summary.Findings) != 1 || !strings.Contains(summary.Findings[0].Case.Explanation, want) || warnings == nil {
			t.Errorf("want %q, got %s, %v, and the warnings %v", want, describe(summary), err, warnings)
		}
	}
}

func TestDeadlineKeepsWhatAnUnfinishedShardFound(t *testing.T) {
	// The first program crashes, and the shard gets stuck in its second batch.
	var calls atomic.Int64
	var first atomic.Pointer[[]byte]
	stuck := oracle.NewFuncTarget("stuck", func(ctx context.Context, program []byte) ([]byte, error) {
		first.CompareAndSwap(nil, &program)
		if bytes.Equal(program, *first.Load()) {
			panic("the first program")
		}
		if calls.Add(1) > 150 {
			<-ctx.Done()
		}
		return program, nil
	}, oracle.Limits{CPU: time.Hour})
	// The baseline makes the crash a suspect, which is confirmed only after the deadline.
	s := Settings{Targets: []*oracle.Target{stuck}, Baseline: panicking(), For: 2 * time.Second, Jobs: 1, NoReduce: true, Only: []oracle.Verdict{oracle.Crash}}
	summary := run(t, hold(t), s)
	if len(summary.Findings) != 1 || summary.Programs != 100 {
		t.Errorf("got %s", describe(summary))
	}
}

func TestSeedThatFailsIsFoundFirst(t *testing.T) {
	const text = "define i8 @f(i8 %x) {\n  %y = udiv i8 %x, 3\n  ret i8 %y\n}\n"
	seed := filepath.Join(t.TempDir(), "seed.ll")
	err := os.WriteFile(seed, []byte(text), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	summary := run(t, hold(t), Settings{Targets: []*oracle.Target{panicking("udiv")}, Seeds: []string{seed}, StopAfter: 1, NoReduce: true})
	if len(summary.Findings) != 1 || summary.Programs != 1 || !strings.Contains(summary.Findings[0].Case.Original, "udiv i8 %x, 3") {
		t.Errorf("got %s", describe(summary))
	}
}

func TestStoreAsSeedsLeavesRoomForFreshPrograms(t *testing.T) {
	seed := filepath.Join(t.TempDir(), "seed.ll")
	err := os.WriteFile(seed, []byte("declare void @old_bug()\ndefine i8 @f(i8 %x) {\n  call void @old_bug()\n  %y = add i8 %x, 3\n  ret i8 %y\n}\n"), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	store := hold(t)
	run(t, store, Settings{Targets: []*oracle.Target{panicking("@old_bug()\n ")}, Seeds: []string{seed}, StopAfter: 1, NoReduce: true})

	var mutants atomic.Int64
	counting := oracle.NewFuncTarget("counting", func(_ context.Context, program []byte) ([]byte, error) {
		if bytes.Contains(program, []byte("@old_bug")) {
			mutants.Add(1)
		}
		return program, nil
	}, oracle.Limits{})
	run(t, store, Settings{Targets: []*oracle.Target{counting}, Seeds: []string{sealed.Open(store).Dir()}, Count: 800, Only: []oracle.Verdict{oracle.Crash}})
	n := mutants.Load()
	if n < 40 || n > 400 {
		t.Errorf("%d of 800 programs come from the one finding", n)
	}
}

func TestWorkerTakesTheCampaignsLimits(t *testing.T) {
	// The crash comes only after the worker's own limit.
	slow := func(limit time.Duration) []*oracle.Target {
		return []*oracle.Target{oracle.NewFuncTarget("slow", func(ctx context.Context, _ []byte) ([]byte, error) {
			select {
			case <-ctx.Done():
				return nil, ctx.Err()
			case <-time.After(100 * time.Millisecond):
				panic("late")
			}
		}, oracle.Limits{CPU: limit})}
	}
	ctx, stop := context.WithCancel(t.Context())
	worked := make(chan error)
	c := Cluster{Listen: "0", Log: func(line string) {
		url, ok := strings.CutPrefix(line, "waiting for workers at ")
		if ok {
			go func() { worked <- Work(ctx, slow(time.Millisecond), 1, Cluster{URL: url}) }()
		}
	}}
	summary, err := Serve(ctx, hold(t), Settings{Targets: slow(time.Minute), Count: 2, NoReduce: true}, c)
	stop()
	err = errors.Join(err, <-worked)
	if err != nil || len(summary.Findings) != 1 || summary.Findings[0].Verdict != oracle.Crash || summary.Findings[0].Status != corpus.Failing {
		t.Errorf("got %s, %v", describe(summary), err)
	}
}
