package inputs_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/oracle/internal/inputs"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

func load(t *testing.T, params, body string) *interp.Function {
	t.Helper()
	m, err := llvm.ParseOpaque("case.ll", []byte("declare void @use()\ndefine void @f("+params+") {\n"+body+"\nret void\n}"))
	if err != nil {
		t.Fatal(err)
	}
	var loader interp.Loader
	err = loader.Reset("")
	if err != nil {
		t.Fatal(err)
	}
	module := interp.Index(m)
	return loader.Load(&module, m.Func("f"), interp.Source)
}

func spelled(f *interp.Function, in *interp.Input) string {
	args, _ := inputs.Spell(f, in)
	return strings.Join(args, ";")
}

func TestSpellings(t *testing.T) {
	table, err := os.ReadFile("testdata/spellings.tsv")
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		f := load(t, row[0], "")
		in, err := inputs.Parse(f, strings.Split(row[1], ";"), "")
		if err != nil && !strings.HasPrefix("!"+err.Error(), row[2]) {
			t.Errorf("%s: %v", line, err)
		} else if err == nil && spelled(f, in) != row[2] {
			t.Errorf("%s: got %s", line, spelled(f, in))
		}
	}
}

func TestDrawnInputsAreReadBackFromTheirSpelling(t *testing.T) {
	f := load(t, "i7 %a, i96 %b, <2 x half> %c, {i1, double} %d, ptr %p, ptr %q", "%v = load i16, ptr %p\ncall void @use()")
	var g inputs.Generator
	g.Reset(f, false)
	for n := range 500 {
		in := g.Draw(n)
		args, surroundings := inputs.Spell(f, in)
		back, err := inputs.Parse(f, args, surroundings)
		if err != nil || !reflect.DeepEqual(back.Args, in.Args) || back.Surroundings != in.Surroundings || spelled(f, back) != spelled(f, in) {
			t.Fatalf("input %d, %q in %q, comes back as %+v: %v", n, args, surroundings, back, err)
		}
	}
}

func TestASmallSpaceIsListedInFull(t *testing.T) {
	f := load(t, "i2 %a, i1 noundef %b", "")
	var g inputs.Generator
	g.Reset(f, false)
	seen := map[string]bool{}
	for n := range g.Space(100) {
		seen[spelled(f, g.Nth(n))] = true
	}
	if len(seen) != 10 || !seen["poison;true"] || g.Space(9) != 0 {
		t.Errorf("got %v", seen)
	}
}

func TestMostInputsSuitTheFunction(t *testing.T) {
	f := load(t, "i32 noundef range(i32 70, 75) %a, ptr noundef dereferenceable(100) %p, ptr %q",
		"%field = getelementptr {[50 x i64], i8}, ptr %q, i64 0, i32 1\nstore i8 1, ptr %field")
	var g inputs.Generator
	var m interp.Machine
	g.Reset(f, false)
	const draws = 200
	defined := 0
	for n := range draws {
		m.Run(f, g.Draw(n), interp.Plan{Steps: 1 << 12})
		if m.Ending == interp.Returned {
			defined++
		}
	}
	if defined < draws/2 {
		t.Errorf("the function is defined on %d of %d inputs", defined, draws)
	}
}

func TestShrinkingKeepsOnlyWhatMatters(t *testing.T) {
	f := load(t, "i32 %a, i32 %b", "")
	in, err := inputs.Parse(f, []string{"-12345", "0x7f31"}, "")
	if err != nil {
		t.Fatal(err)
	}
	var m interp.Machine
	m.Run(f, in, interp.Plan{Steps: 16})
	small := inputs.Shrink(&m, in, 1000, func(in *interp.Input) bool { return in.Args[1].Bits&1 != 0 })
	got := spelled(f, small)
	if got != "0;1" {
		t.Errorf("got %s", got)
	}
}

func TestExploredInputsAreReadBackFromTheirSpelling(t *testing.T) {
	f := load(t, "ptr %p, i32 %n", `%q = load ptr, ptr %p
		%at = getelementptr i16, ptr %q, i32 %n
		%v = load i16, ptr %at
		call void @use()
		%again = load ptr, ptr %p
		store i16 %v, ptr %again`)
	var g inputs.Generator
	var e inputs.Explorer
	g.Reset(f, false)
	e.Reset(&g, []inputs.Target{{Entry: f, Block: f.BlockNumber(f.IR.Entry())}})
	const tries = 200
	defined := 0
	for range tries {
		in, _ := e.Next()
		if in == nil {
			continue
		}
		defined++
		args, surroundings := inputs.Spell(f, in)
		back, err := inputs.Parse(f, args, surroundings)
		if err != nil || !reflect.DeepEqual(back, in) {
			t.Fatalf("%q in %q comes back as %+v: %v", args, surroundings, back, err)
		}
	}
	if defined < tries/3 {
		t.Errorf("the function is defined on %d of %d inputs", defined, tries)
	}
}
