package narrow

import (
	"context"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// picky is a tool that crashes in licm if its command has every one of some words.
type picky struct {
	judge.Tool
	command toolcmd.Command
	needs   []string
	// given is what it says that the guilty pass was given.
	given *ir.Module
}

func crash() verdict.Result {
	return verdict.Signed(verdict.Result{Verdict: verdict.Crash, Pass: "licm", Reason: "it cannot be"})
}

func (p picky) Profile() judge.Profile { return judge.Profile{Command: p.command} }

func (p picky) With(c toolcmd.Command) judge.Tool {
	p.command = c
	return p
}

func (p picky) Passes(context.Context) ([]toolcmd.Pass, error) { return p.command.Pipeline(), nil }

func (p picky) WithPasses(passes []toolcmd.Pass) judge.Tool {
	return p.With(p.command.Without("passes").Plus("-passes=" + toolcmd.SpellPipeline(passes)))
}

func (p picky) Isolate(context.Context, judge.Program, verdict.Result) (string, *ir.Module, error) {
	return "licm", p.given, nil
}

func (p picky) Check(context.Context, judge.Program, judge.Options) (judge.Outcome, error) {
	for _, word := range p.needs {
		if !strings.Contains(p.command.String(), word) {
			return judge.Outcome{Result: verdict.Result{Verdict: verdict.OK}}, nil
		}
	}
	return judge.Outcome{Result: crash()}, nil
}

func failing(t *testing.T, line, needs string) judge.Case {
	t.Helper()
	given, err := irtext.Parse("", []byte("declare void @given()"))
	if err != nil {
		t.Fatal(err)
	}
	words := strings.Fields(line)
	return judge.Case{Target: picky{command: toolcmd.New(words[0], words[1:]...), needs: strings.Fields(needs), given: given}, Result: crash()}
}

func spelled(c judge.Case) string {
	return strings.ReplaceAll(c.Target.Profile().String(), "'", "")
}

func TestOptionsKeepsOnlyWhatTheFailureNeeds(t *testing.T) {
	const wrapped = "opt -passes=cgscc(devirt<4>(function<eager-inv>(sroa<modify-cfg>,gvn,loop-mssa(licm<allowspeculation>))))"
	for _, test := range []struct{ line, needs, want string }{
		{wrapped, "licm", "opt -passes=licm"},
		{wrapped, "sroa licm", "opt -passes=sroa,licm"},
		{wrapped, "sroa allowspeculation", "opt -passes=sroa,licm<allowspeculation>"},
		{wrapped, "function sroa loop-mssa(licm", "opt -passes=function(sroa,loop-mssa(licm))"},
		{"opt -mtriple=arm -passes=licm -verify-each -licm-limit=1", "licm-limit", "opt -passes=licm -licm-limit=1"},
		{"llc -O1 -mtriple=riscv64 -mattr=+m,+v,+zba,+zbb", "+v +zbb", "llc -mtriple=riscv64 -mattr=+v,+zbb"},
		{"llc -O1", "-O1", "llc -O1"},
		{"llc -O1 -mtriple=amdgcn -mcpu=gfx1100", "llc", "llc -mtriple=amdgcn -mcpu=gfx1100"},
		{"./mine -a -b", "-a", "./mine -a -b"},
	} {
		c, narrowed, err := Options(t.Context(), failing(t, test.line, test.needs))
		got := spelled(c)
		if err != nil || got != test.want || narrowed != (got != test.line) {
			t.Errorf("%s, which needs %s, becomes %s (narrowed: %t, %v), want %s", test.line, test.needs, got, narrowed, err, test.want)
		}
	}
}

func TestToFunctionCutsOnlyALargeProgramThatStillFails(t *testing.T) {
	for _, test := range []struct {
		padding int
		needs   string
		want    bool
	}{{2000, "opt", true}, {10, "opt", false}, {2000, "something else", false}} {
		c := failing(t, "opt -O2", test.needs)
		text := "define void @f() { ret void }\ndefine void @g() {\n" + strings.Repeat("call void @f()\n", test.padding) + "ret void }"
		var err error
		c.Module, err = irtext.Parse("", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		c.Result.Function = "f"
		c, narrowed, err := ToFunction(t.Context(), c)
		if err != nil || narrowed != test.want || (c.Module.Func("g") == nil) != test.want {
			t.Errorf("%+v: narrowed: %t, to %d functions, %v", test, narrowed, len(c.Module.Funcs), err)
		}
	}
}

func TestToPassTakesThePlainestPipelineThatFails(t *testing.T) {
	const line = "opt -passes=require<globals-aa>,function(sroa,loop-mssa(loop-rotate,licm<allowspeculation>),gvn)"
	for needs, want := range map[string]string{
		"licm":             "opt -passes=licm",
		"allowspeculation": "opt -passes=licm<allowspeculation>",
		"loop-rotate licm": "opt -passes=loop-mssa(loop-rotate,licm<allowspeculation>)",
		"globals-aa licm":  "opt -passes=require<globals-aa>,licm",
		"gvn licm":         line,
	} {
		c, narrowed, err := ToPass(t.Context(), failing(t, line, needs))
		got := spelled(c)
		if err != nil || got != want || narrowed != (want != line) {
			t.Errorf("a failure that needs %s gets %s (narrowed: %t, %v), want %s", needs, got, narrowed, err, want)
		}
		if narrowed != strings.Contains(string(c.Text), "@given") {
			t.Errorf("a failure that needs %s gets the program %q", needs, c.Text)
		}
	}
}
