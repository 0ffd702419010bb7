package campaign

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz/internal/feedback"
	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/oracle"
)

func newStore(t *testing.T) *corpus.Store {
	t.Helper()
	store, err := corpus.Hold(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { store.Close() })
	return store
}

func newTarget(t *testing.T, spec string) *oracle.Target {
	t.Helper()
	target, err := oracle.NewTarget(t.Context(), spec, oracle.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(target.Close)
	return target
}

// forShards returns the settings of a campaign of that many shards.
func forShards(target *oracle.Target, n int) Settings {
	return Settings{Targets: []*oracle.Target{target}, Count: n * profile(target).ShardSize, Jobs: 1}
}

// reporting returns a source whose shards compile all their programs, and each find those failures.
func reporting(findings ...search.Finding) Source {
	return Source{Run: func(_ context.Context, task shard.Task) (shard.Report, error) {
		tally := record.Tally{Programs: task.Count, Compiled: task.Count, Judged: task.Count}
		return shard.Report{Result: search.Result{Tally: tally, Findings: findings}}, nil
	}}
}

func mustRun(t *testing.T, store *corpus.Store, s Settings, source Source) Summary {
	t.Helper()
	summary, err := Run(t.Context(), store, s, source)
	if err != nil {
		t.Fatal(err)
	}
	return summary
}

// The built-in compiler miscompiles rounding with the fault sdiv-rounding, and loops on subtracting with subtract-negative.
const (
	rounding    = "define i8 @f(i8 %x, i8 %y) {\n  %s = xor i8 %x, %y\n  %q = sdiv i8 %s, 4\n  ret i8 %q\n}\n"
	subtracting = "define i8 @f(i8 %x, i8 %y) {\n  %s = xor i8 %x, %y\n  %q = add i8 %s, -5\n  ret i8 %q\n}\n"
	twoFaults   = "builtin --fault sdiv-rounding,subtract-negative"
)

func findingOf(t *testing.T, target *oracle.Target, program string) search.Finding {
	t.Helper()
	result, err := target.Check(t.Context(), "", []byte(program), oracle.CheckOptions{})
	if err != nil || !result.Verdict.IsFailure() {
		t.Fatalf("%s is %s on %s: %v", program, result.Verdict, target, err)
	}
	return search.NewFinding([]byte(program), judge.Outcome{Result: result}, profile(target))
}

func TestEachBugIsOneReducedFinding(t *testing.T) {
	store, target := newStore(t), newTarget(t, twoFaults)
	source := reporting(findingOf(t, target, rounding), findingOf(t, target, subtracting))
	s, announced := forShards(target, 3), 0
	s.Reduced = func(Encounter) { announced++ }
	for run, novelty := range []record.Novelty{record.New, record.Known} {
		summary := mustRun(t, store, s, source)
		if !summary.Finished || summary.Programs != int64(s.Count) || len(summary.Findings) != 2 || announced != 2*(run+1) {
			t.Fatalf("run %d announces %d findings, and ends as %+v", run, announced, summary)
		}
		for _, f := range summary.Findings {
			if f.Novelty != novelty || f.Count != int64(3*(run+1)) || !f.Case.Minimal || strings.Contains(f.Case.Reduced, "xor") {
				t.Errorf("in run %d, %q is %s, counts %d, and is reduced to\n%s", run, f.Signature, f.Novelty, f.Count, f.Case.Reduced)
			}
		}
	}
}

func TestBaselineDropsOnlyItsOwnBug(t *testing.T) {
	target := newTarget(t, twoFaults)
	s := forShards(target, 2)
	s.Baseline = newTarget(t, "builtin --fault subtract-negative")
	summary := mustRun(t, newStore(t), s, reporting(findingOf(t, target, rounding), findingOf(t, target, subtracting)))
	if len(summary.Findings) != 1 || summary.Findings[0].Verdict != oracle.Miscompile {
		t.Errorf("the findings are %+v", summary.Findings)
	}
}

func TestSuspectThatPassesIsNoFinding(t *testing.T) {
	suspect := findingOf(t, newTarget(t, twoFaults), subtracting)
	suspect.Unconfirmed, suspect.Target = true, "builtin"
	summary := mustRun(t, newStore(t), forShards(newTarget(t, "builtin"), 1), reporting(suspect))
	if len(summary.Findings) > 0 {
		t.Errorf("the findings are %+v", summary.Findings)
	}
}

func TestCampaignStopsAtItsFirstFinding(t *testing.T) {
	seed := filepath.Join(t.TempDir(), "seed.ll")
	err := os.WriteFile(seed, []byte(subtracting), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	s := Settings{Targets: []*oracle.Target{newTarget(t, "builtin --fault subtract-negative")}, Seeds: []string{seed}, Count: 50, StopAfter: 1, Jobs: 1}
	summary := mustRun(t, newStore(t), s, Source{})
	if len(summary.Findings) != 1 || summary.Findings[0].Verdict != oracle.Hang {
		t.Errorf("the findings are %+v", summary.Findings)
	}
}

func TestInterruptedCampaignCountsEachShardOnce(t *testing.T) {
	store, s := newStore(t), forShards(newTarget(t, "builtin"), 6)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	var early sync.WaitGroup
	early.Add(2)
	first, err := Run(ctx, store, s, Source{Run: func(ctx context.Context, task shard.Task) (shard.Report, error) {
		if task.Index < 2 {
			defer early.Done()
			return reporting().Run(ctx, task)
		}
		early.Wait()
		interrupt()
		return shard.Report{}, ctx.Err()
	}})
	if err != nil || first.Finished || first.Shards != 2 {
		t.Fatalf("the first run ends as %+v: %v", first, err)
	}
	second := mustRun(t, store, s, reporting())
	if !second.Resumed || !second.Finished || second.Programs != int64(s.Count) {
		t.Errorf("the second run ends as %+v", second)
	}
}

func TestCampaignThatTestsNothingIsAnError(t *testing.T) {
	for want, run := range map[string]shard.Runner{
		"it refuses everything": func(_ context.Context, task shard.Task) (shard.Report, error) {
			return shard.Report{Result: search.Result{Tally: record.Tally{Programs: task.Count, NotCompiled: "it refuses everything"}}}, nil
		},
		"a bug in Fixpoint": func(context.Context, shard.Task) (shard.Report, error) { return shard.Report{Defect: "it panics"}, nil },
		"the tool is gone": func(context.Context, shard.Task) (shard.Report, error) {
			return shard.Report{}, errors.New("the tool is gone")
		},
	} {
		_, err := Run(t.Context(), newStore(t), forShards(newTarget(t, "builtin"), 5), Source{Run: run})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestCampaignThatComparesNothingWarns(t *testing.T) {
	s, warnings := forShards(newTarget(t, "builtin"), 1), ""
	s.Warn = func(err error) { warnings += err.Error() }
	mustRun(t, newStore(t), s, Source{Run: func(_ context.Context, task shard.Task) (shard.Report, error) {
		return shard.Report{Result: search.Result{Tally: record.Tally{Programs: task.Count, Compiled: task.Count}}}, nil
	}})
	if !strings.Contains(warnings, "only for hangs and crashes") {
		t.Errorf("the warnings are %q", warnings)
	}
}

func TestSettingsThatMakeNoCampaign(t *testing.T) {
	target := newTarget(t, "builtin")
	one := []*oracle.Target{target}
	for want, s := range map[string]Settings{
		"needs a target":  {},
		"negative":        {Targets: one, Count: -1},
		"needs --seeds":   {Targets: one, Lit: true},
		"drop --baseline": {Targets: one, Baseline: target, Vary: []string{"all"}},
		"given twice":     {Targets: append(one, target)},
		"and confined":    {Targets: one, Lit: true, Seeds: []string{"tests"}},
	} {
		err := s.Check()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStoreGivesItsReducedFindingsAsSeeds(t *testing.T) {
	dir, target := t.TempDir(), newTarget(t, twoFaults)
	store, err := corpus.Hold(dir)
	if err != nil {
		t.Fatal(err)
	}
	mustRun(t, store, forShards(target, 1), reporting(findingOf(t, target, rounding)))
	store.Close()
	seeds, err := Settings{Seeds: []string{dir}}.loadSeeds(t.Context())
	texts := seeds.Texts()
	if err != nil || len(texts) != 1 || !strings.Contains(texts[0], "sdiv") || strings.Contains(texts[0], "xor") {
		t.Errorf("the seeds are %q: %v", texts, err)
	}
}

func TestBlockThatTwoShardsReachCountsOnce(t *testing.T) {
	store, s := newStore(t), forShards(newTarget(t, "builtin"), 2)
	source := Source{Run: func(ctx context.Context, task shard.Task) (shard.Report, error) {
		report, err := reporting().Run(ctx, task)
		report.Result.Gain = &feedback.Gain{Build: "build", Uncredited: []judge.Block{100, judge.Block(task.Index)}}
		return report, err
	}}
	for range 2 {
		summary := mustRun(t, store, s, source)
		if summary.Blocks != 3 {
			t.Errorf("%d blocks are counted", summary.Blocks)
		}
	}
}
