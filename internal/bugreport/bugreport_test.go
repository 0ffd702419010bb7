package bugreport

import (
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

func TestTitle(t *testing.T) {
	list := strings.Fields
	for _, c := range []struct {
		result       verdict.Result
		target, want string
	}{
		{
			verdict.Result{Verdict: verdict.Hang, Evidence: verdict.Cycle, Pass: "instcombine", Opcodes: list("and ret select")},
			"/usr/bin/opt-22 -O2", "[instcombine] opt loops forever on 'and' and select",
		},
		{
			verdict.Result{Verdict: verdict.Crash, Machine: "x86", Pass: "isel", Frames: list("SDNode::use"), Reason: "segmentation fault"},
			"llc", "[x86] llc crashes in SDNode::use: segmentation fault",
		},
		{
			verdict.Result{Verdict: verdict.Miscompile, Evidence: verdict.WrongValue, Machine: "riscv", Pass: verdict.RequiredPasses, Opcodes: list("br call fshr load phi store")},
			"llc-19", "[riscv] llc computes a wrong value for fshr",
		},
		{
			verdict.Result{Verdict: verdict.Crash, Machine: "mips", Pass: "isel", Reason: "Cannot select: 0x55bce82c8880: f32 = bf16_to_fp 0x55bce82c9060"},
			"llc", "[mips] llc crashes in isel: Cannot select: bf16_to_fp",
		},
		{verdict.Result{Verdict: verdict.Hang, Rules: list("b a")}, "builtin", "The compiler loops forever between a and b"},
	} {
		got := Title(c.result, c.target)
		if got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestImposedOrderNamesTheOption(t *testing.T) {
	report := string(Report{
		Result:  verdict.Result{Verdict: verdict.Hang, Imposed: true},
		Command: runline.Command{Command: toolcmd.New("llc-22"), Order: judge.Topological},
	}.Markdown())
	if !strings.Contains(report, "\nllc-22 -combiner-topological-sorting test.ll -o -\n") || !strings.Contains(report, "imposed the order") {
		t.Error(report)
	}
}

func TestReportsOnOrderAndSlow(t *testing.T) {
	opt := toolcmd.New("opt-22", "-passes=instcombine")
	for _, c := range []struct {
		result         verdict.Result
		command        toolcmd.Command
		title, repeats string
	}{
		{
			verdict.Result{Verdict: verdict.Order, Evidence: verdict.Costlier, Machine: "x86", Reason: "4 instructions against 3"},
			toolcmd.New("llc-22"), "[x86] llc gives worse code in one worklist order", "fixpoint check test.ll --target llc-22 --fail-on order",
		},
		{
			verdict.Result{Verdict: verdict.Order, Evidence: verdict.NoFixpoint, Pass: "instcombine", Reason: "a second run changes it"},
			opt, "[instcombine] opt does not reach a fixpoint", "opt-22 -passes=instcombine -S test.ll",
		},
		{
			verdict.Result{Verdict: verdict.Slow, Pass: "instcombine", Reason: "9s for 20 instructions"},
			opt, "[instcombine] opt takes very long", "opt-22 -passes=instcombine -S test.ll",
		},
	} {
		report := string(Report{Result: c.result, Command: runline.Command{Command: c.command, FailOn: string(c.result.Verdict)}}.Markdown())
		for _, line := range []string{"# " + c.title, c.repeats, c.result.Reason} {
			if !slices.Contains(strings.Split(report, "\n"), line) {
				t.Errorf("no line %q in:\n%s", line, report)
			}
		}
	}
}

func TestAFileNameIsQuotedOnce(t *testing.T) {
	r := Report{Command: runline.Command{Command: toolcmd.New("./mine", toolcmd.InputFile)}}
	got, want := r.ShellCommand("my file.ll"), "./mine 'my file.ll'"
	if got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestExplorerLinkHoldsTheProgramAndTheOptions(t *testing.T) {
	const program = "define void @f() {\n  ret void ; é?>\n}\n"
	r := Report{Program: []byte(program), Command: runline.Command{Command: toolcmd.New("/home/me/bin/llc", "-mtriple=riscv64", "-O2")}}
	encoded, found := strings.CutPrefix(r.ExplorerLink(), "https://godbolt.org/clientstate/")
	text, err := base64.URLEncoding.DecodeString(encoded)
	var state map[string][]explorerSession
	if !found || err != nil || json.Unmarshal(text, &state) != nil {
		t.Fatalf("%v: %s", err, r.ExplorerLink())
	}
	got := state["sessions"][0]
	if got.Source != program || got.Compilers[0] != (explorerCompiler{"llctrunk", "-mtriple=riscv64 -O2"}) {
		t.Errorf("got %+v", got)
	}
	r.Command.Command = toolcmd.New("my-opt")
	link := r.ExplorerLink()
	if link != "" {
		t.Errorf("a tool that the site lacks has %s", link)
	}
}
