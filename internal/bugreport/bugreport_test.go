package bugreport

import (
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
		if got := Title(c.result, c.target); got != c.want {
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
