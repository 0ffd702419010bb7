package oracle_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
)

func module(t *testing.T, text []byte) *ir.Module {
	t.Helper()
	m, err := llvm.ParseOpaque("test.ll", text)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func harmless(t *testing.T, count int) (programs []*ir.Module) {
	for i := range count {
		programs = append(programs, module(t, fmt.Appendf(nil, `define i8 @plain%d(i8 %%x) {
			%%a = add i8 %%x, %[1]d
			%%b = xor i8 %%x, 5
			%%c = mul i8 %%a, %%b
			ret i8 %%c }`, i)))
	}
	return programs
}

func TestOneBadProgramDoesNotCostItsBatch(t *testing.T) {
	for spec, planted := range map[string]map[string]oracle.Verdict{
		"opt-22 -passes=instcombine": {
			"hangs/instcombine-freeze-invoke-sink.ll": oracle.Hang,
			"crashes/crash-select-bits-vector.ll":     oracle.Crash,
			"miscompiles/clamp-zero-fpext.ll":         oracle.Miscompile,
		},
		"opt-22 -O2": {"../../fuzz/testdata/found/sub-of-vector-addresses.ll": oracle.Crash}, // invalid output names no function
		"opt-16 -passes=instcombine": {
			"hangs/instcombine-nested-select-ashr.ll": oracle.Hang,
			"crashes/crash-select-bits-vector.ll":     oracle.Unknown, // LLVM 16 has no disjoint flag
			"miscompiles/fcmp-nsz-select.ll":          oracle.Miscompile,
		},
		"llc-19 -mtriple=x86_64-linux-gnu": {
			"hangs/cgp-phi-noop-bitcast.ll":       oracle.Hang,
			"hangs/aarch64-sve-concat-compare.ll": oracle.Unknown, // x86 has no scalable vectors
			"miscompiles/x86-fshr-zero-amount.ll": oracle.Miscompile,
		},
	} {
		t.Run(spec, func(t *testing.T) {
			t.Parallel()
			programs, want := harmless(t, 45), map[int]oracle.Verdict{}
			for name, verdict := range planted {
				place := len(filepath.Base(name)) // anywhere, but the same in every run
				for want[place] != "" {
					place++
				}
				programs[place], want[place] = module(t, readCase(t, name)), verdict
			}
			outcomes, err := sealed.Open(newTarget(t, spec)).CheckBatch(t.Context(), programs, judge.Options{Effort: judge.Thorough})
			if err != nil {
				t.Fatal(err)
			}
			for place, got := range outcomes {
				verdict, bad := want[place]
				if bad && got.Verdict != verdict || !bad && (got.Verdict != oracle.OK || !got.Judged) {
					t.Errorf("program %d: want %q, got %s", place, verdict, got.Describe())
				}
			}
		})
	}
}

func TestOnlyDisposableProgramsAreLeftInFrontOfACrash(t *testing.T) {
	tool := sealed.Open(newTarget(t, "llc-22 -mtriple=x86_64 -mcpu=x86-64-v4"))
	programs := slices.Insert(harmless(t, 2), 1, module(t, readCase(t, "../../fuzz/testdata/found/x86-canonicalize-two-floats.ll")))
	for disposable, first := range map[bool]oracle.Verdict{false: oracle.OK, true: oracle.Unknown} {
		outcomes, err := tool.CheckBatch(t.Context(), programs, judge.Options{Effort: judge.Skip, Disposable: disposable})
		if err != nil {
			t.Fatal(err)
		}
		if outcomes[0].Verdict != first || outcomes[1].Verdict != oracle.Crash || outcomes[2].Verdict != oracle.OK {
			t.Errorf("disposable %v gives %s, %s and %s", disposable, outcomes[0].Verdict, outcomes[1].Verdict, outcomes[2].Verdict)
		}
	}
}

func TestMachineCodeIsRunWhileCostsAreCounted(t *testing.T) {
	programs := append(harmless(t, 2), module(t, readCase(t, "miscompiles/x86-fshr-zero-amount.ll")))
	target := sealed.Open(newTarget(t, "llc-19 -mtriple=x86_64-linux-gnu"))
	got, err := target.CheckBatch(t.Context(), programs, judge.Options{Orders: []string{judge.Written}, Costs: true})
	if err != nil {
		t.Fatal(err)
	}
	if !got[0].Judged || got[0].Cost == 0 || got[2].Verdict != oracle.Miscompile {
		t.Errorf("got %+v", got)
	}
}

func TestSkippedSuspectIsNotConfirmed(t *testing.T) {
	programs := append(harmless(t, 3), module(t, readCase(t, "hangs/instcombine-freeze-invoke-sink.ll")))
	options := judge.Options{Effort: judge.Quick, SkipConfirm: func(r oracle.Result) bool { return r.Pass == "instcombine" }}
	outcomes, err := sealed.Open(newTarget(t, "opt-22 -passes=instcombine")).CheckBatch(t.Context(), programs, options)
	if err != nil {
		t.Fatal(err)
	}
	got := outcomes[3]
	if !got.Unconfirmed || got.Verdict != oracle.Hang {
		t.Errorf("got %+v", got)
	}
	got = outcomes[1]
	if got.Output.Func("plain1") == nil {
		t.Errorf("no output: %+v", got)
	}
}

func TestProbing(t *testing.T) {
	for spec, want := range map[string]struct {
		has, lacks ir.Syntax
	}{
		"opt-14 -O2":                          {ir.ShlExpr | ir.ScalableVectors, ir.Attr("memory").Syntax() | ir.IsFPClass.Syntax()},
		"opt-19 -O2":                          {ir.Attr("range").Syntax() | ir.SCmp.Syntax(), ir.Attr("captures").Syntax() | ir.MinimumNum.Syntax()},
		"opt-22 -O2":                          {ir.Attr("captures").Syntax() | ir.SplatConst | ir.MinimumNum.Syntax(), ir.ShlExpr | ir.MulExpr},
		"mlir-opt-16 --cse":                   {0, ir.MLIROverflow | ir.MLIRIntegerLoops},
		"mlir-opt-22 --cse":                   {ir.MLIROverflow | ir.MLIRExact | ir.MLIRIntegerLoops, 0},
		"llc-16":                              {ir.Attr("memory").Syntax() | ir.IsFPClass.Syntax(), ir.ScalableVectors | ir.Ldexp.Syntax()},
		"llc-22 -mtriple=aarch64 -mattr=+sve": {ir.ScalableVectors | ir.MinimumNum.Syntax(), ir.ShlExpr},
	} {
		t.Run(spec, func(t *testing.T) {
			t.Parallel()
			got := sealed.Open(newTarget(t, spec)).Abilities()
			if got.Reads&want.has != want.has || got.Reads&want.lacks != 0 {
				t.Errorf("reads %b", got.Reads)
			}
		})
	}
}
