package minimize

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle"
)

func TestNeedsOfAProgram(t *testing.T) {
	for instruction, want := range map[string]string{
		"add i32 1, 2": "default options",
		"insertelement <4 x i32> poison, i32 1, i32 0": "default options",
		"call float @llvm.canonicalize.f32(float 1.0)": "needs rare operations",
		"call float @llvm.sqrt.f32(float 1.0)":         "default options",
		"add i7 1, 2":                                  "needs unusual types",
		"fneg <8 x bfloat> zeroinitializer":            "needs unusual types",
		"add <3 x i8> undef, zeroinitializer":          "needs unusual types, undef or poison",
	} {
		got := (record.Relevance{Needs: needsOf(around(t, instruction), toolcmd.MachineOf("x86"))}).String()
		if got != want {
			t.Errorf("%s: %s", instruction, got)
		}
	}
}

func TestAnAttributeMayStandForAnOption(t *testing.T) {
	for attribute, want := range map[string]int{`"use-soft-float"="true"`: 1, "strictfp": 1, `optsize "target-cpu"="znver4"`: 0} {
		got := needsOf(parse(t, "define void @f() "+attribute+" { ret void }"), toolcmd.MachineOf("x86"))
		if len(got) != want {
			t.Errorf("%s: %v", attribute, got)
		}
	}
}

func TestAGPUHasNoLibraryToCall(t *testing.T) {
	for _, m := range []*ir.Module{around(t, "call float @llvm.tan.f32(float 1.0)"), parse(t, "@g = external thread_local(localexec) global i8")} {
		if len(needsOf(m, toolcmd.MachineOf("x86"))) != 0 || len(needsOf(m, toolcmd.MachineOf("nvptx64"))) != 1 {
			t.Errorf("the machine makes no difference to\n%s", irtext.Print(m))
		}
	}
}

func TestTraitsOfAProgram(t *testing.T) {
	for instruction, want := range map[string]string{
		"add i32 1, 2":   "add",
		"call i8 null()": "x86 call",
		"call i32 @llvm.fshr.i32(i32 1, i32 2, i32 3)": "fshl",
		"fneg <2 x half> zeroinitializer":              "x86 half",
		"atomicrmw add ptr null, i32 1 seq_cst":        "atomicrmw",
	} {
		got := traitsOf(around(t, instruction), "x86")
		if !slices.Equal(got, []string{want}) {
			t.Errorf("%s: %q", instruction, got)
		}
	}
}

func parse(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := irtext.Parse("", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func around(t *testing.T, instruction string) *ir.Module {
	t.Helper()
	return parse(t, "define void @f() {\n  %x = "+instruction+"\n  ret void\n}")
}

func TestRelevanceOfRealBugs(t *testing.T) {
	for _, test := range []struct{ file, target, want string }{
		{"mips-fneg.ll", "llc-22 -mtriple=mips64el -mcpu=mips64r5 -mattr=+msa", "needs rare machine"},
		{"jump-threading-self-shuffle.ll", "opt-14 -passes=jump-threading", "needs options"},
		{"riscv-setcc-sext-inreg.ll", "llc-22 -mtriple=riscv64 -enable-misched=false", "default options"},
	} {
		testenv.Need(t, strings.Fields(test.target)[0])
		program, err := os.ReadFile("../../../oracle/testdata/hangs/" + test.file)
		if err != nil {
			t.Fatal(err)
		}
		target, err := oracle.NewTarget(t.Context(), test.target, oracle.Limits{})
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(target.Close)
		result, err := target.Check(t.Context(), test.file, program, oracle.CheckOptions{})
		if err != nil {
			t.Fatal(err)
		}
		got, err := relevanceOf(t.Context(), sealed.Open(target), record.Case{Result: result, Target: test.target, Original: string(program)})
		if err != nil || got.String() != test.want {
			t.Errorf("%s on %s: %v, %v", test.file, test.target, got, err)
		}
	}
}
