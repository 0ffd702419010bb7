package shrink

import (
	"context"
	"fmt"
	"iter"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

func TestLongChainIsShortenedInFewSteps(t *testing.T) {
	const links, needed = 200, 40
	text := "define i64 @f(i64 %x) {\n  %v0 = mul i64 %x, %x\n"
	for i := range links {
		text += fmt.Sprintf("  %%v%d = add i64 %%v%d, 12\n", i+1, i)
	}
	m, err := llvm.Parse("", fmt.Appendf(nil, "%s  %%r = udiv i64 %%v%d, 3\n  ret i64 %%r\n}\n", text, links))
	if err != nil {
		t.Fatal(err)
	}
	// The failure needs an unbroken chain from the product to the quotient.
	holds := func(m *ir.Module) bool {
		for op := range m.Funcs[0].Ops() {
			n, v := 0, op
			for ; len(v.Args) > 0 && v.Args[0].Kind == ir.Result; v = v.Args[0].Def {
				n++
			}
			if op.Code == ir.UDiv && v.Code == ir.Mul && n > needed {
				return true
			}
		}
		return false
	}
	steps := 0
	m, err = Module(t.Context(), m, func(_ context.Context, candidates iter.Seq[*ir.Module]) (place int, _ error) {
		for c := range candidates {
			if holds(c) {
				steps++
				return place, nil
			}
			place++
		}
		return -1, nil
	}, Options{Prune: llvm.Prune})
	left := strings.Count(string(llvm.Print(m)), " = add ")
	if err != nil || left != needed || steps > 25 {
		t.Errorf("%d links are left after %d steps, %v", left, steps, err)
	}
}
