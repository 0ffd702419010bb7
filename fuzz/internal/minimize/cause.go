package minimize

import (
	"context"
	"iter"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce"
)

// firstWrongValue looks in a reduced program for a value that is wrong before anything uses it, and returns a
// program that ends with that value. One ill-typed constant crashes each of its users in another place, and a wrong
// number may be returned, stored or passed on. Reduction keeps the signature, so each of those would stay a finding.
func firstWrongValue(ctx context.Context, target *oracle.Target, r reduce.Reduction) ([]byte, *verdict.Result) {
	whole, err := llvm.Parse("", r.Text)
	if err != nil {
		return nil, nil
	}
	for m := range beginnings(whole) {
		text := llvm.Print(m)
		got, err := target.Check(ctx, "the case", text, oracle.CheckOptions{})
		if err != nil || got.Verdict != r.Result.Verdict {
			continue
		}
		if verdict.IsInvalidOutput(got) || got.Witness != nil && r.Result.Witness != nil && (!got.Witness.Undef || r.Result.Witness.Undef) {
			return text, &got
		}
	}
	return nil, nil
}

// beginnings yields the beginnings of a program that is one short block, each returning its last value unadorned.
func beginnings(whole *ir.Module) iter.Seq[*ir.Module] {
	const longest = 8
	return func(yield func(*ir.Module) bool) {
		funcs := slices.Collect(whole.Definitions())
		if len(funcs) != 1 || len(funcs[0].Body.Blocks) != 1 || whole.Size() > longest {
			return
		}
		most := whole.Size() - 2
		if len(funcs[0].Attrs.Ret) > 0 {
			most++ // a promise about the result turns poison into undefined behaviour
		}
		for length := 1; length <= most; length++ {
			m := whole.Clone()
			f := m.Func(funcs[0].Name)
			for f.Size() > length {
				f.Entry().Last().Erase()
			}
			last := f.Entry().Last().Result()
			if last != nil {
				f.Ret, f.Attrs.Ret = last.Type, nil
				ir.At(f.Entry()).Op(ir.Ret, ir.Void(), last)
				llvm.Prune(m)
				if !yield(m) {
					return
				}
			}
		}
	}
}
