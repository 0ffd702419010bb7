package search

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// varying is a tool with named settings, of which the build lacks the one called "missing".
type varying struct {
	judge.Tool
	names []string
}

func (v varying) With(toolcmd.Command) judge.Tool { return v }

func (v varying) Settings([]string) (settings []judge.Setting) {
	for _, name := range v.names {
		settings = append(settings, judge.Setting{Name: name, Weight: 1, Draw: func(*rand.Rand) (toolcmd.Command, bool) {
			return toolcmd.Command{}, name != "missing"
		}})
	}
	return settings
}

func TestTimeGoesToSettingsThatYield(t *testing.T) {
	tool := varying{names: []string{"spent", "blocks", "bugs", "one bug", "refusing", "slow", "missing"}}
	shard, spent := Shard{Settings: Settings{Vary: []string{"all"}}}, map[string]time.Duration{}
	for shard.Index = range 2000 {
		_, setting := varied(tool, shard)
		r := Result{Tally: record.Tally{Programs: 100, Compiled: 100}, Trial: &Trial{Setting: setting, Took: laterTurn}}
		switch setting {
		case "blocks":
			r.NewBlocks = 200
		case "bugs":
			r.Trial.Bugs = []hash{hash(shard.Index + 1)}
		case "one bug":
			r.Trial.Bugs = []hash{0}
		case "refusing":
			r.Compiled = 5
		case "slow":
			r.Trial.Took, r.Compiled = 10*laterTurn, 1000
		}
		spent[setting] += r.Trial.Took
		shard.Pool = shard.Pool.Merge(r)
	}
	usual := spent["spent"]
	if spent["blocks"] < 3*usual || spent["bugs"] < 3*usual || spent["one bug"] > 2*usual || spent["slow"] > 2*usual ||
		spent["refusing"] == 0 || spent["refusing"] > usual/4 || spent["missing"]+spent[""] > 0 {
		t.Errorf("the time went to %v", spent)
	}
}

func TestEverySettingSoonHasATurn(t *testing.T) {
	var tool varying
	for i := range 100 {
		tool.names = append(tool.names, strconv.Itoa(i))
	}
	shard, spent := Shard{Settings: Settings{Vary: []string{"all"}}}, time.Duration(0)
	for ; shard.Pool == nil || len(shard.Pool.Yields) < 95; shard.Index++ {
		_, setting := varied(tool, shard)
		trial := &Trial{Setting: setting, Took: shard.Pool.turnOf(setting)}
		shard.Pool, spent = shard.Pool.Merge(Result{Tally: record.Tally{Compiled: 100}, NewBlocks: 1000, Trial: trial}), spent+trial.Took
	}
	whole := time.Duration(len(tool.names)) * laterTurn
	if spent > whole/2 {
		t.Errorf("that took %v, and a whole turn for each takes %v", spent, whole)
	}
}

func TestEachSettingAvoidsOnlyItsOwnFailures(t *testing.T) {
	failing := map[hash]stats{7: {Failed: 9, Cost: 900, Tried: 9}}
	var empty *Pool
	stored, err := empty.Merge(Result{Trial: &Trial{Setting: "avr"}, Feedback: Feedback{Suspects: failing}}).Marshal()
	if err != nil {
		t.Fatal(err)
	}
	pool, err := UnmarshalPool(stored)
	if err != nil || !pool.under("avr").Suspects[7].avoided() || pool.under("x86").Suspects[7].avoided() {
		t.Errorf("got %+v, %v", pool, err)
	}
}

func TestOnlyWhatAToolHasCanBeVaried(t *testing.T) {
	opt := judge.Profile{Command: toolcmd.New("opt")}
	for vary, fits := range map[string]bool{"all": true, "passes": true, "cpus": false, "colours": false} {
		err := (Settings{Vary: []string{vary}}).Check(opt)
		if (err == nil) != fits {
			t.Errorf("%s: %v", vary, err)
		}
	}
}

func TestSeedLosesItsProcessorToADrawnOne(t *testing.T) {
	seed := "define i8 @f(i8 %x) #0 {\n  %y = add i8 %x, 1\n  ret i8 %y\n}\nattributes #0 = { nounwind \"target-cpu\"=\"znver3\" }\n"
	seeds, err := LoadSeeds(t.Context(), nil, []string{seed}, func(err error) { t.Error(err) })
	if err != nil {
		t.Fatal(err)
	}
	target := judge.Abilities{Profile: judge.Profile{Command: toolcmd.New("llc", "-mtriple=mips"), ShardSize: 400}, Reads: ir.AllSyntax}
	for _, vary := range [][]string{nil, {"all"}} {
		batch, _ := newSource(target, Shard{Seeds: seeds, Settings: Settings{Vary: vary}}, 0).draw(1)
		text := string(llvm.Print(batch[0].module))
		if strings.Contains(text, "znver3") != (vary == nil) || !strings.Contains(text, "nounwind") {
			t.Errorf("varying %v gave\n%s", vary, text)
		}
	}
}

func TestOneVariedShardInEightHasAllOrders(t *testing.T) {
	p, both := judge.Profile{Orders: []string{judge.Topological, judge.Reverse}}, []string{judge.Permuted, judge.Written}
	for _, test := range []struct {
		shard Shard
		want  []string
	}{
		{Shard{}, []string{judge.Reverse}},
		{Shard{Settings: Settings{Orders: both}}, []string{judge.Written}},
		{Shard{Index: 7, Settings: Settings{Orders: both}}, both},
		{Shard{Settings: Settings{Orders: both, Only: []verdict.Kind{verdict.Order}}}, both},
		{Shard{Settings: Settings{Orders: p.Orders[:1]}}, p.Orders[:1]},
	} {
		got := test.shard.variedOrders(p)
		if !slices.Equal(got, test.want) {
			t.Errorf("shard %d with %+v has the orders %v", test.shard.Index, test.shard.Settings, got)
		}
	}
}
