package oracle_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

// checkPatiently has the default limits, which only a run that the tracer fails to end would use up.
func checkPatiently(t *testing.T, spec string, text []byte) oracle.Result {
	t.Helper()
	testenv.Need(t, strings.Fields(spec)[0])
	target, err := oracle.NewTarget(t.Context(), spec, oracle.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	defer target.Close()
	result, err := sealed.Open(target).Check(t.Context(), judge.Program{Text: text}, judge.Options{Effort: judge.Skip})
	if err != nil {
		t.Fatal(err)
	}
	return result.Result
}

func TestCyclesAreShownAndSigned(t *testing.T) {
	const mips, mipsLoop = "llc-22 -mtriple=mips64el -mattr=+msa", "mips: isel: BUILD_VECTOR => bitcast, bitcast => undef, undef => BUILD_VECTOR"
	for _, test := range []struct{ spec, name, signature, shows string }{
		{"opt-16 -passes=instcombine", "instcombine-freeze-invoke-sink.ll", "instcombine: move freeze", "%stable = freeze i16 %first"},
		{"opt-22 -O2", "instcombine-freeze-invoke-sink.ll", "instcombine: move freeze", "freeze i16 %first"},
		{"opt-19 -passes=instcombine", "instcombine-select-equiv-smax.ll", "instcombine: select changes in place", "select i1 %fits, i64 %low"},
		{"llc-22 -mtriple=aarch64", "cgp-gep-unmerge-indirectbr.ll", "aarch64: codegenprepare: getelementptr", "getelementptr"},
		{mips, "mips-fneg.ll", mipsLoop, "v4f32 = insert_vector_elt undef:v4f32"},
		{mips, "mips-select.ll", mipsLoop, "v2f64 = insert_vector_elt undef:v2f64"},
		{"llc-22 -mtriple=aarch64", "a64-half-select.ll", "aarch64: isel: select_cc => vselect, setcc => select_cc", "setle:ch"},
		{"llc-22 -mtriple=aarch64 -O0", "a64-ctlz-12.ll", "aarch64: legalizer: insert G_ZEXT", "(<2 x s12>) = G_ZEXT"},
		{"mlir-opt-22 --convert-arith-to-llvm", "mlir-tryfold-self-use.mlir", "convert-arith-to-llvm: arith.xori is visited again", "arith.xori"},
		{"opt-22 -passes=jump-threading", "jump-threading-self-shuffle.ll", "jump-threading: findScalarElement < simplifyInstruction < SimplifyInstructionsInBlock", ""},
	} {
		t.Run(test.name+" "+test.spec, func(t *testing.T) {
			t.Parallel()
			got := verdict.Signed(checkPatiently(t, test.spec, readCase(t, "hangs/"+test.name)))
			shown := slices.ContainsFunc(got.Steps, func(s oracle.Step) bool { return strings.Contains(s.IR, test.shows) })
			if got.Evidence != verdict.Cycle || got.Signature != "hang: "+test.signature || !verdict.IsFinal(got) || shown != (test.shows != "") {
				t.Errorf("got %s%+v", got.Describe(), got.Steps)
			}
		})
	}
}

func TestLongWorkIsNoCycle(t *testing.T) {
	var folds strings.Builder
	folds.WriteString("define i32 @f(i32 %v0) {\n")
	for i := range 20_000 {
		fmt.Fprintf(&folds, "  %%v%d = add i32 %%v%d, 0\n", i+1, i)
	}
	folds.WriteString("  ret i32 %v20000\n}\n")
	// The same rewrite recurs thousands of times, while a constant three nodes below it counts down.
	countdown := strings.Replace(string(readCase(t, "hangs/x86-const-splat-shl-or.ll")), "1900000123", "6000", 1)
	for spec, text := range map[string]string{"opt-22 -passes=instcombine": folds.String(), "llc-19 -mtriple=x86_64": countdown} {
		got := checkPatiently(t, spec, []byte(text))
		if got.Verdict.IsFailure() {
			t.Errorf("%s: got %s", spec, got.Describe())
		}
	}
}

func TestSuspectInABatchHasItsFinalSignature(t *testing.T) {
	programs := append(harmless(t, 20), module(t, readCase(t, "hangs/instcombine-freeze-invoke-sink.ll")))
	testenv.Need(t, "opt-22")
	target, err := oracle.NewTarget(t.Context(), "opt-22 -passes=instcombine", oracle.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	defer target.Close()
	options := judge.Options{Orders: []string{judge.Written}, Effort: judge.Skip, Until: func(r oracle.Result) bool { return r.Evidence == verdict.Cycle }}
	outcomes, err := sealed.Open(target).CheckBatch(t.Context(), programs, options)
	if err != nil {
		t.Fatal(err)
	}
	got := outcomes[20]
	if !got.Unconfirmed || got.Signature != "hang: instcombine: move freeze" {
		t.Errorf("got %+v", got)
	}
}

func TestLoopBehindAWrapper(t *testing.T) {
	testenv.Need(t, "opt-19")
	wrapper := filepath.Join(t.TempDir(), "opt")
	err := os.WriteFile(wrapper, []byte("#!/bin/sh\ntimeout 1000 opt-19 \"$@\"\n"), 0o700)
	if err != nil {
		t.Fatal(err)
	}
	got := checkPatiently(t, wrapper+" -passes=instcombine", readCase(t, "hangs/instcombine-shl-constexpr.ll"))
	if got.Evidence != verdict.Cycle || !slices.Equal(got.Repeats, []string{"shl => shl"}) {
		t.Errorf("got %s", got.Describe())
	}
}

func TestLoopWithoutRewritesHasItsSourceLine(t *testing.T) {
	testenv.Need(t, "gcc", "addr2line")
	text := readCase(t, "hangs/mips-fneg.ll")
	for option, want := range map[string]string{"-g": "in one call of settle, at spin.c:6", "-s": "cannot trace, because it has none of LLVM's symbols"} {
		path := filepath.Join(t.TempDir(), "compiler")
		output, err := exec.Command("gcc", option, "-o", path, "testdata/spin.c").CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		got, err := newTarget(t, path).Check(t.Context(), "f.ll", text, oracle.CheckOptions{})
		if err != nil || got.Verdict != oracle.Hang || !strings.Contains(got.Reason, want) {
			t.Errorf("%s: %v, got %s", option, err, got.Describe())
		}
	}
}

func TestStuckPassEndsARunLongBeforeItsLimit(t *testing.T) {
	tool := sealed.Open(newTarget(t, "llc-22 -mtriple=riscv64")).(judge.Tool)
	const limit = 20 * time.Second
	in := judge.Invocation{Input: readCase(t, "hangs/riscv-setcc-sext-inreg.ll"), CPU: limit, Dump: true, Discard: true}
	in.Watch = judge.Watch{From: limit, Stuck: 50 * time.Millisecond}
	r, err := tool.Run(t.Context(), in)
	if err != nil || r.Ending != judge.OutOfTime || r.CPU > limit/2 {
		t.Errorf("it ended as %v after %v: %v", r.Ending, r.CPU, err)
	}
}
