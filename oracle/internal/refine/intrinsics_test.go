package refine_test

import (
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// A new row of the opcode table fails here until the interpreter can run it.
func TestEveryIntrinsicHasSemantics(t *testing.T) {
	for code := range ir.NumOpcodes {
		if !code.Is(ir.Intrinsic) {
			continue
		}
		t.Run(code.String(), func(t *testing.T) {
			source := parse(t, string(llvm.Print(&ir.Module{Funcs: []*ir.Func{llvm.Sample(code, 0)}})))
			got := source.Func("NAME").Entry().First().Code
			if got != code {
				t.Fatalf("it reads back as %v", got)
			}
			output := parse(t, "define void @NAME() {\n  ret void\n}")
			r := refine.New(judge.Quick).Check(t.Context(), source, nil, output)[0]
			if r.Verdict != verdict.OK {
				t.Errorf("removing it is %s: %s", r.Verdict, r.Reason)
			}
		})
	}
}
