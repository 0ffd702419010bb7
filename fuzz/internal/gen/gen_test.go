package gen

import (
	"bytes"
	"regexp"
	"slices"
	"testing"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

var profiles = map[string]judge.Abilities{
	"newest opt": {Profile: judge.Profile{Command: toolcmd.New(toolcmd.Opt)}, Reads: ir.AllSyntax},
	"oldest opt": {Profile: judge.Profile{Command: toolcmd.New(toolcmd.Opt)}},
	"builtin":    {Profile: judge.Profile{Command: toolcmd.New(toolcmd.Builtin)}, Reads: ir.AllSyntax},
	"llc":        {Profile: judge.Profile{Command: toolcmd.New(toolcmd.Llc)}, Reads: ir.AllSyntax, RunsCode: func() bool { return true }},
	"gpu":        {Profile: judge.Profile{Command: toolcmd.New("opt"), Machine: "amdgcn--"}, Reads: ir.AllSyntax},
}

func init() {
	for _, machine := range []string{"x86_64", "aarch64", "riscv64"} {
		profiles["llc for "+machine] = judge.Abilities{
			Profile: judge.Profile{Command: toolcmd.New(toolcmd.Llc), Machine: machine}, Reads: ir.AllSyntax, Compiles: anything,
		}
	}
	profiles["managed"] = judge.Abilities{Profile: judge.Profile{Command: toolcmd.New(toolcmd.Opt, "-passes=guard-widening,place-safepoints")}}
	profiles["pipeline"] = judge.Abilities{Profile: judge.Profile{Command: toolcmd.New(toolcmd.Opt, "-O2")}, Reads: ir.AllSyntax, Compiles: anything}
}

func anything(m *ir.Module) int { return len(m.Funcs) }

func TestProgramsVerifyAndReadBack(t *testing.T) {
	for name, profile := range profiles {
		w := NewWriter(choose.Seeded(1, 0), profile)
		for i := range 1000 {
			if i%5 == 0 {
				w.Restyle()
			}
			m := w.Program("f")
			text := llvm.Print(m)
			err := m.Verify()
			if err != nil {
				t.Fatalf("%s: %v\n%s", name, err, text)
			}
			_, err = llvm.Parse(name, text)
			if err != nil {
				t.Fatalf("%v\n%s", err, text)
			}
		}
	}
}

func TestEveryIdiomIsValid(t *testing.T) {
	w := NewWriter(choose.Seeded(1, 0), profiles["newest opt"])
	for _, i := range idioms() {
		for _, near := range []ir.Type{ir.Int(32), ir.Int(3), ir.Int(128), ir.Half(), ir.Vector(3, ir.Int(8)), ir.Vector(2, ir.Double())} {
			w.Restyle()
			m := w.Program("f")
			w.Enter(m, m.Funcs[0].Body.Blocks[0].Last())
			w.inside(func() *ir.Value { return w.instantiate(i, near, 0) })
			err := m.Verify()
			if err != nil {
				t.Errorf("%s near %v: %v", i.terms[len(i.terms)-1].text, near, err)
				break
			}
		}
	}
}

func TestMarkersReachEveryKindOfAccess(t *testing.T) {
	w := NewWriter(choose.Seeded(1, 0), profiles["newest opt"])
	var text []byte
	for range 30_000 {
		w.Restyle()
		m := w.Program("f")
		if slices.ContainsFunc(slices.Collect(m.Funcs[0].Ops()), IsAccess) {
			text = append(text, llvm.Print(m)...)
		}
	}
	for _, want := range []string{
		`load volatile <`, `store volatile <`, `load atomic float`, `store atomic volatile i`, `store atomic .* syncscope\("singlethread"\) release`,
		`atomicrmw volatile`, `cmpxchg volatile`, `atomicrmw .* syncscope`, `call void @llvm.memset.*i1 true`, `call void @llvm.memcpy.*i1 true`,
	} {
		if !regexp.MustCompile(want).Match(text) {
			t.Errorf("no program has %s", want)
		}
	}
}

func TestLeaveOut(t *testing.T) {
	w := NewWriter(choose.Seeded(1, 0), profiles["llc"])
	for _, unwanted := range []Constructs{Vectors | Floats, Divisions | ManyParams, AllConstructs} {
		for _, left := range []Constructs{0, unwanted} {
			var used Constructs
			for range 200 {
				w.LeaveOut(left)
				used |= ConstructsOf(w.Program("f"))
			}
			if (used&unwanted == 0) != (left != 0) {
				t.Errorf("with %b left out, programs use %b", left, used)
			}
		}
	}
}

func TestAnyBytesGiveAValidProgram(t *testing.T) {
	c := choose.Seeded(2, 0)
	for range 2000 {
		data := make([]byte, c.Intn(200))
		for i := range data {
			data[i] = choose.Of(c, byte(c.Bits()), byte(c.Bits()), 0, 255)
		}
		err := FromBytes(data, profiles["builtin"]).Verify()
		if err != nil {
			t.Fatalf("%x: %v", data, err)
		}
	}
}

func TestEndOfDataIsZeros(t *testing.T) {
	empty, zeros := FromBytes(nil, profiles["builtin"]), FromBytes(make([]byte, 1000), profiles["builtin"])
	if !bytes.Equal(llvm.Print(empty), llvm.Print(zeros)) {
		t.Errorf("no bytes give\n%s\nbut zeros give\n%s", llvm.Print(empty), llvm.Print(zeros))
	}
	blocks := len(empty.Funcs[0].Body.Blocks)
	if blocks != 1 || empty.Size() > 8 {
		t.Errorf("no bytes should give a short straight line, not\n%s", llvm.Print(empty))
	}
}

func BenchmarkProgram(b *testing.B) {
	w := NewWriter(choose.Seeded(1, 0), profiles["newest opt"])
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		if i%50 == 0 {
			w.Restyle()
		}
		w.Program("f")
	}
}

func TestFreshNameFitsAnyFunction(t *testing.T) {
	w := NewWriter(choose.Seeded(1, 0), profiles["newest opt"])
	for name, want := range map[string]string{"f7.a": "f7.a.1", `""`: "helper.1", `"a b"`: "helper.1", "0": "helper.1"} {
		w.module = &ir.Module{Funcs: []*ir.Func{ir.NewFunc(name, ir.Void())}}
		got := w.freshName()
		if got != want {
			t.Errorf("beside @%s: got %s, want %s", name, got, want)
		}
	}
}
