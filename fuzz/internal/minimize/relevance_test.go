package minimize

import (
	"os"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/oracle"
)

func TestNeedsOfAProgram(t *testing.T) {
	for instruction, want := range map[string]string{
		"add i32 1, 2": "default options",
		"insertelement <4 x i32> poison, i32 1, i32 0": "default options",
		"add i7 1, 2":                         "needs unusual types",
		"fneg <8 x bfloat> zeroinitializer":   "needs unusual types",
		"add <3 x i8> undef, zeroinitializer": "needs unusual types, undef or poison",
	} {
		m, err := irtext.Parse("", []byte("define void @f() {\n  %x = "+instruction+"\n  ret void\n}"))
		if err != nil {
			t.Fatal(err)
		}
		got := (record.Relevance{Needs: needsOf(m)}).String()
		if got != want {
			t.Errorf("%s: %s", instruction, got)
		}
	}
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
