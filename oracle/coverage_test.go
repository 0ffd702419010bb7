package oracle_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

func covered(t *testing.T, spec string) (judge.Tool, judge.Coverage) {
	tool := sealed.Open(newTarget(t, spec)).(judge.Tool)
	coverage, err := tool.Coverage()
	if err != nil && testenv.Required() {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	return tool, coverage
}

func traced(t *testing.T, tool judge.Tool, programs []*ir.Module) ([]judge.Outcome, []judge.Block) {
	o := judge.Options{Effort: judge.Skip, Orders: []string{judge.Written}, Trace: &judge.Trace{}, SkipConfirm: func(verdict.Result) bool { return true }}
	outcomes, err := tool.CheckBatch(t.Context(), programs, o)
	if err != nil {
		t.Fatal(err)
	}
	all := o.Trace.Uncredited
	for _, outcome := range outcomes {
		all = append(all, outcome.Reach...)
	}
	return outcomes, all
}

func TestNewBlocksAreCreditedToTheirProgram(t *testing.T) {
	for _, spec := range []string{"opt-22 -passes=instcombine", "opt-16 -passes=instcombine", "llc-22 -mtriple=riscv64"} {
		t.Run(spec, func(t *testing.T) {
			tool, coverage := covered(t, spec)
			var programs []*ir.Module
			for i, opcode := range []string{"add", "add", "add", "udiv", "udiv"} {
				programs = append(programs, module(t, fmt.Appendf(nil, "define i32 @f%d(i32 %%x) {\n  %%y = %s i32 %%x, 8\n  ret i32 %%y\n}\n", i, opcode)))
			}
			coverage.Know("first", nil)
			outcomes, all := traced(t, tool, programs)
			// What depends on addresses, such as a collision in a hash table, may come with any program.
			const noise = 40
			division := outcomes[3].Reach
			twin := outcomes[4].Reach
			if len(division) < 2*noise || len(twin) > len(division)/2 {
				t.Fatalf("the division ran %d new blocks, and its twin %d", len(division), len(twin))
			}

			coverage.Know("second", slices.DeleteFunc(all, func(b judge.Block) bool { return slices.Contains(division, b) }))
			_, again := traced(t, tool, programs)
			if len(again) < len(division)/2 || len(again) > 2*len(division) {
				t.Errorf("%d blocks are new to a campaign that lacks %d of %d", len(again), len(division), len(all))
			}
		})
	}
}

func TestTracedBatchFindsItsHang(t *testing.T) {
	tool, _ := covered(t, "opt-22 -passes=instcombine")
	outcomes, _ := traced(t, tool, append(harmless(t, 3), module(t, readCase(t, "hangs/instcombine-freeze-invoke-sink.ll"))))
	first, hang := outcomes[0], outcomes[3]
	if first.Verdict != verdict.OK || len(first.Reach) == 0 || hang.Verdict != verdict.Hang || len(hang.Reach) > 0 {
		t.Errorf("got %+v and %+v", first.Result, hang.Result)
	}
}
