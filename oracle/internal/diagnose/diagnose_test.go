package diagnose

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestReadMessage(t *testing.T) {
	for stderr, want := range map[string]Message{
		"opt: <stdin>:3:7: error: expected type\n  bad\n":                   {"expected type", 3, 7, Plain},
		"llc: error: llc: <stdin>:5:17: error: expected type\n":             {"expected type", 5, 17, Plain},
		"'x' is not a recognized processor\nopt: unknown pass name 'p'\n":   {"opt: unknown pass name 'p'", 0, 0, Plain},
		"Invalid bitcast\n  %2 = ...LLVM ERROR: Broken module found\n":      {"Invalid bitcast", 0, 0, InvalidOutput},
		"Only PHI nodes!\nopt: -: error: input module is broken!\n":         {"Only PHI nodes!", 0, 0, InvalidInput},
		"LLVM ERROR: Cannot select: t5\nPLEASE submit\nStack dump:\n0.\n":   {"Cannot select: t5", 0, 0, Fatal},
		"opt: a.cpp:9: void f(): Assertion `x && \"why\"' failed.\n":        {"Assertion `x && \"why\"' failed", 0, 0, Fatal},
		"LLVM ERROR: Instruction Combining on f did not reach a fixpoint\n": {"Instruction Combining on f did not reach a fixpoint", 0, 0, NoFixpoint},
	} {
		if got := ReadMessage(stderr); got != want {
			t.Errorf("%q: got %+v, want %+v", stderr, got, want)
		}
	}
}

func dumpOf(functions ...string) string {
	var b strings.Builder
	b.WriteString("\nStack dump:\n1.\tRunning pass \"function(gvn<no-pre>)\" on function \"f\"\n")
	for i, function := range functions {
		fmt.Fprintf(&b, "%d libLLVM.so 0x00007f00 %s + 8\n", i, function)
	}
	return b.String()
}

func TestReadDump(t *testing.T) {
	stack := []string{
		"llvm::sys::PrintStackTrace(int)", "abort", "bool llvm::match<llvm::Value, int (*)(int)>(int)", "llvm::GVNPass::run(int)",
		"llvm::PassManager<llvm::Function>::run(int)", "_start",
	}
	d := ReadDump(dumpOf(stack...))
	if d.Pass != "gvn" || d.Function != "f" || !d.Whole || !slices.Equal(d.Frames, []string{"match", "GVNPass::run"}) {
		t.Errorf("got %+v", d)
	}
	if ReadDump(dumpOf(stack[:3]...)).Whole {
		t.Error("a dump that was cut short is taken for whole")
	}
}

func TestOverflowIsSignedByWhatRecurses(t *testing.T) {
	recursion := slices.Repeat([]string{"llvm::b()", "llvm::a()"}, printedFrames)
	for _, top := range [][]string{{"llvm::leaf()"}, {"llvm::other()", "llvm::a()"}} {
		d := ReadDump(dumpOf(slices.Concat(top, recursion)[:printedFrames]...))
		if !d.Overflow || !slices.Equal(d.Frames, []string{"a", "b"}) {
			t.Errorf("got %+v", d)
		}
	}
}
