package mutate

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/fuzz/internal/gen"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/pack"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle"
)

var newest = judge.Abilities{Profile: judge.Profile{Command: toolcmd.New(toolcmd.Opt)}, Reads: ir.AllSyntax}

func parse(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := llvm.Parse(t.Name(), []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestMutantsReach(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/reach.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range archive.Files {
		t.Run(file.Name, func(t *testing.T) {
			both := parse(t, string(file.Data))
			seed, want := &ir.Module{Funcs: []*ir.Func{both.Func("f")}}, llvm.PrintFunc(anonymous(both.Func("want")))
			c := choose.Seeded(1, 0)
			m := New(c, gen.NewWriter(c, newest))
			for range 50_000 {
				mutant := m.Mutant(seed, nil)
				if mutant != nil && llvm.PrintFunc(anonymous(mutant.Funcs[0])) == want {
					return
				}
			}
			t.Errorf("no mutant is\n%s", want)
		})
	}
}

func anonymous(f *ir.Func) *ir.Func {
	f.Name = "f"
	for _, param := range f.Params {
		param.Name = ""
	}
	for op := range f.Ops() {
		op.Block().Name = ""
		for _, v := range op.Results {
			v.Name = ""
		}
	}
	return f
}

func TestMutantsAreValidAndLeaveTheirParents(t *testing.T) {
	c := choose.Seeded(2, 0)
	pipeline := newest
	pipeline.Command, pipeline.Compiles = newest.Plus("-O2"), func(m *ir.Module) int { return len(m.Funcs) }
	w, m := gen.NewWriter(c, pipeline), New(c, gen.NewWriter(c, pipeline))
	donor := w.Program("donor")
	const parents, generations = 1500, 6
	valid := 0
	for range parents {
		w.Restyle()
		parent := w.Program("f")
		for range generations {
			before := llvm.Print(parent)
			mutant := m.Mutant(parent, donor)
			if !bytes.Equal(before, llvm.Print(parent)) {
				t.Fatalf("the parent changed from\n%s\nto\n%s", before, llvm.Print(parent))
			}
			if mutant != nil {
				valid++
				donor, parent = parent, parse(t, string(llvm.Print(mutant)))
			}
		}
	}
	if valid < parents*generations*3/4 {
		t.Errorf("only %d of %d mutants are valid", valid, parents*generations)
	}
}

// The verifier of internal/ir knows little of calls, atomics and metadata, so LLVM's own is asked.
func TestLLVMAcceptsProgramsAndMutants(t *testing.T) {
	for _, line := range []string{"opt-22 -O2 -mtriple=x86_64", "opt-14 -O2", "opt-19 -passes=function(guard-widening),rewrite-statepoints-for-gc", "llc-22 -mtriple=aarch64 -mattr=+sve2", "llc-16 -mtriple=x86_64"} {
		t.Run(line, func(t *testing.T) {
			tool := strings.Fields(line)[0]
			verifier := strings.Replace(tool, "llc", "opt", 1)
			testenv.Need(t, tool, verifier)
			target, err := oracle.NewTarget(t.Context(), line, oracle.Limits{})
			if err != nil {
				t.Fatal(err)
			}
			defer target.Close()
			abilities, c := sealed.Open(target).Abilities(), choose.Seeded(3, 0)
			w, m := gen.NewWriter(c, abilities), New(c, gen.NewWriter(c, abilities))
			var programs []*ir.Module
			for i := range 600 {
				w.Restyle()
				program := w.Program(fmt.Sprint("f", i))
				mutant := m.Mutant(program, nil)
				if mutant != nil && i%3 > 0 {
					program = mutant
				}
				programs = append(programs, program)
			}
			places := make([]int, len(programs))
			for i := range places {
				places[i] = i
			}
			p, left := pack.First(programs, places, len(places))
			if len(left) > 0 {
				t.Errorf("this program cannot share a module:\n%s", llvm.Print(programs[left[0]]))
			}
			command := exec.CommandContext(t.Context(), verifier, "-disable-output")
			if abilities.PointerFlag != "" {
				command.Args = append(command.Args, abilities.PointerFlag)
			}
			command.Stdin = bytes.NewReader(llvm.Print(p.Module))
			output, err := command.CombinedOutput()
			if err != nil {
				t.Errorf("%v\n%.2000s", err, output)
			}
		})
	}
}

func TestFitToAnOldCompiler(t *testing.T) {
	c := choose.Seeded(1, 0)
	m := New(c, gen.NewWriter(c, judge.Abilities{Profile: judge.Profile{Command: toolcmd.New(toolcmd.Opt)}}))
	module := parse(t, `define i8 @f(i8 noundef range(i8 0, 9) %x, ptr captures(none) %p) memory(none) {
  %a = or disjoint i8 %x, 16
  %b = add nsw i8 %a, 1
  ret i8 %b
}`)
	if !m.Fit(module) {
		t.Fatal("flags and attributes should be dropped, not refused")
	}
	text := string(llvm.Print(module))
	if !strings.Contains(text, "(i8 noundef %x, ptr %p) {") || strings.Contains(text, "disjoint") || !strings.Contains(text, "nsw") {
		t.Errorf("got\n%s", text)
	}
	if m.Fit(parse(t, "define b8 @f(b8 %x) {\n  ret b8 %x\n}")) {
		t.Error("a released LLVM is given a type that none has")
	}
	if m.Fit(parse(t, "define i8 @f(i8 %x) {\n  %a = call i8 @llvm.scmp.i8.i8(i8 %x, i8 1)\n  ret i8 %a\n}")) {
		t.Error("an intrinsic that the compiler lacks was let through")
	}
}

func BenchmarkMutant(b *testing.B) {
	c := choose.Seeded(1, 0)
	w, m := gen.NewWriter(c, newest), New(c, gen.NewWriter(c, newest))
	parents := make([]*ir.Module, 200)
	for i := range parents {
		w.Restyle()
		parents[i] = w.Program("f")
	}
	b.ReportAllocs()
	for b.Loop() {
		m.Mutant(choose.From(c, parents), choose.From(c, parents))
	}
}
