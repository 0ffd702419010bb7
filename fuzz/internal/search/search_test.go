package search

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// recorder is a compiler that crashes on one opcode, if that is set, and remembers what it was given.
type recorder struct {
	judge.Target
	fatal    ir.Opcode
	programs []*ir.Module
	options  judge.Options
}

func (r *recorder) Profile() judge.Profile { return r.Abilities().Profile }

func (r *recorder) Abilities() judge.Abilities {
	return judge.Abilities{Profile: judge.Profile{Command: toolcmd.New("opt"), ShardSize: 2500}, Reads: ir.AllSyntax}
}

func (r *recorder) CheckBatch(_ context.Context, programs []*ir.Module, o judge.Options) ([]judge.Outcome, error) {
	r.programs, r.options = append(r.programs, programs...), o
	outcomes := make([]judge.Outcome, len(programs))
	for i, m := range programs {
		outcomes[i].Result = verdict.Result{Verdict: verdict.OK, Judged: true}
		for op := range m.Funcs[0].Ops() {
			if op.Code == r.fatal {
				outcomes[i].Result = verdict.Signed(verdict.Result{Verdict: verdict.Crash, Reason: "no"})
			}
		}
	}
	return outcomes, nil
}

// rounds runs shards one after another, each with the pool that the last one left, stored and read back.
func rounds(t *testing.T, target judge.Target, shard Shard, count int) (results []Result, pool *Pool) {
	t.Helper()
	for shard.Index = range count {
		result, err := Run(t.Context(), target, shard)
		if err != nil {
			t.Fatal(err)
		}
		var sent Result
		data, err := json.Marshal(result)
		if err != nil || json.Unmarshal(data, &sent) != nil {
			t.Fatalf("a result cannot be sent: %v", err)
		}
		stored, err := shard.Pool.Merge(sent).Marshal()
		if err != nil {
			t.Fatal(err)
		}
		shard.Pool, err = UnmarshalPool(stored)
		if err != nil {
			t.Fatal(err)
		}
		results = append(results, result)
	}
	return results, shard.Pool
}

func seedsOf(t *testing.T, texts ...string) *Seeds {
	t.Helper()
	seeds, err := LoadSeeds(t.Context(), nil, texts, func(err error) { t.Error(err) })
	if err != nil {
		t.Fatal(err)
	}
	return seeds
}

const smallSeed = `define i8 @seed(i8 %x) {
  %a = add i8 %x, 3
  %b = xor i8 %a, %x
  ret i8 %b
}`

func TestShardsRepeatAndLeaveTheirPool(t *testing.T) {
	shard := Shard{Seed: 5, Count: 300, Seeds: seedsOf(t, smallSeed)}
	first, pool := rounds(t, &recorder{fatal: ir.Mul}, shard, 3)
	second, _ := rounds(t, &recorder{fatal: ir.Mul}, shard, 3)
	if !reflect.DeepEqual(first, second) || len(first[0].Findings) != 1 {
		t.Errorf("two runs differ, or found nothing: %v and %v", first[0].Findings, second[0].Findings)
	}
	before, _ := pool.Marshal()
	pool.Merge(first...)
	after, _ := pool.Marshal()
	if !slices.Equal(before, after) {
		t.Error("Merge changed the pool that running shards read")
	}
}

func TestNoMutantOfAFewSeedsComesTwice(t *testing.T) {
	target := &recorder{}
	rounds(t, target, Shard{Count: 700, Seeds: seedsOf(t, smallSeed)}, 4)
	got := llvm.PrintFunc(target.programs[0].Funcs[0])
	if !strings.Contains(got, "%a = add i8 %x, 3\n  %b = xor i8 %a, %x\n  ret") {
		t.Errorf("the seed itself should come first, not\n%s", got)
	}
	seen := map[string]bool{}
	for _, m := range target.programs[1:] {
		key := string(m.Funcs[0].AppendKey(nil))
		if seen[key] {
			t.Fatalf("drawn twice:\n%s", llvm.Print(m))
		}
		seen[key] = true
	}
}

func TestAFrequentFailureIsAvoided(t *testing.T) {
	results, _ := rounds(t, &recorder{fatal: ir.SMin}, Shard{Count: 800, Pool: &Pool{}}, 6)
	first, last := results[0].Findings[0].Count, 0
	found := results[5].Findings
	if len(found) > 0 {
		last = found[0].Count
	}
	if first < 20 || last > first/4 {
		t.Errorf("failures went from %d in the first shard to %d in the last", first, last)
	}
}

func TestOnlyChoosesFindingsAndEffort(t *testing.T) {
	target := &recorder{fatal: ir.Add}
	results, _ := rounds(t, target, Shard{Count: 50, Settings: Settings{Only: []verdict.Kind{verdict.Hang}}}, 1)
	if len(results[0].Findings) > 0 || target.options.Effort != judge.Skip {
		t.Errorf("a hunt for hangs gave %v with effort %v", results[0].Findings, target.options.Effort)
	}
}

func TestModuleHoldsWhatACampaignDraws(t *testing.T) {
	target := &recorder{}
	rounds(t, target, Shard{Seed: 9, Count: 40}, 1)
	all := Module(target.Abilities(), 9, 40)
	err := all.Verify()
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range target.programs {
		want, got := llvm.PrintFunc(m.Funcs[0]), llvm.PrintFunc(all.Func(m.Funcs[0].Name))
		if got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func TestMutantsOfClashingSeedsCanShareAModule(t *testing.T) {
	target := &recorder{}
	rounds(t, target, Shard{Count: 500, Seeds: seedsOf(t, `@g = global i8 1
declare void @use(i8)
define void @f1() {
  %v = load i8, ptr @g
  call void @use(i8 %v)
  ret void
}`, `@g = external global i16
declare void @use(i16)
declare i16 @f3()
define internal i16 @helper() {
  %v = call i16 @f3()
  ret i16 %v
}
define void @f1() {
  %v = call i16 @helper()
  store i16 %v, ptr @g
  call void @use(i16 %v)
  ret void
}`)}, 1)
	meanings := map[string]string{}
	agree := func(name, meaning string, defined bool) {
		earlier, taken := meanings[name]
		if taken && (defined || earlier != meaning) {
			t.Fatalf("@%s is both %s and %s", name, earlier, meaning)
		}
		meanings[name] = meaning
	}
	for _, m := range target.programs {
		err := m.Verify()
		if err != nil {
			t.Fatalf("%v\n%s", err, llvm.Print(m))
		}
		for _, f := range m.Funcs {
			agree(f.Name, llvm.PrintFunc(f), !f.IsDeclaration())
		}
		for _, g := range m.Globals {
			agree(g.Name, g.Type.String(), g.Init != nil)
		}
	}
}

func TestModuleOfMLIRReachesItsLastProgram(t *testing.T) {
	target := judge.Abilities{Profile: judge.Profile{Command: toolcmd.New("mlir-opt", "--canonicalize"), ShardSize: 400}, Reads: ir.AllSyntax}
	if Module(target, 1, 3000).Func("f2999") == nil {
		t.Error("the module ends early")
	}
}

// largest notes the size of its largest batch.
type largest struct {
	recorder
	ops int
}

func (l *largest) CheckBatch(ctx context.Context, programs []*ir.Module, o judge.Options) ([]judge.Outcome, error) {
	ops := 0
	for _, m := range programs {
		ops += m.Size()
	}
	l.ops, l.programs = max(l.ops, ops), nil
	return l.recorder.CheckBatch(ctx, programs, o)
}

func TestLargeSeedMakesSmallBatches(t *testing.T) {
	const size = 5000
	seed := "define void @f(ptr %p) {\n" + strings.Repeat("  store i8 1, ptr %p\n", size) + "  ret void\n}\n"
	target := &largest{}
	results, _ := rounds(t, target, Shard{Count: 30, Seeds: seedsOf(t, seed), Pool: &Pool{}}, 1)
	if results[0].Programs != 30 || target.ops > maxLargeOps+2*size {
		t.Errorf("%d programs, with up to %d instructions at once", results[0].Programs, target.ops)
	}
}

func TestLargeSeedIsNotWidenedThroughout(t *testing.T) {
	var seed strings.Builder
	seed.WriteString("define i32 @f(i32 %v0) {\n")
	for i := range 2000 {
		fmt.Fprintf(&seed, "  %%v%d = mul i32 %%v%d, %%v0\n", i+1, i)
	}
	seed.WriteString("  ret i32 %v2000\n}\n")
	target := &recorder{}
	rounds(t, target, Shard{Count: 100, Seeds: seedsOf(t, seed.String()), Pool: &Pool{}}, 1)
	for _, m := range target.programs {
		size := legalSize(m)
		if size > 4000 {
			t.Fatalf("a mutant has a legalized size of %d", size)
		}
	}
}

func TestHugeSeedIsRunOnce(t *testing.T) {
	var warning error
	seed := "define void @f(ptr %p) {\n" + strings.Repeat("  store i8 1, ptr %p\n", 30_000) + "  ret void\n}\n"
	seeds, err := LoadSeeds(t.Context(), nil, []string{seed}, func(err error) { warning = err })
	if err != nil || warning == nil {
		t.Fatalf("the error is %v, and the warning %v", err, warning)
	}
	target := &recorder{}
	rounds(t, target, Shard{Count: 20, Seeds: seeds}, 2)
	huge := slices.DeleteFunc(target.programs, func(m *ir.Module) bool { return m.Size() < 1000 })
	if len(huge) != 1 {
		t.Errorf("%d programs are huge", len(huge))
	}
}
