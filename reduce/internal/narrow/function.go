package narrow

import (
	"context"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// ToFunction replaces a large program by the function that is known to fail, with what that needs. It comes before
// the other steps, each of which runs the compiler several times. A run that hangs costs the same at any size.
func ToFunction(ctx context.Context, c judge.Case) (judge.Case, bool, error) {
	if c.Result.Verdict != verdict.Crash && c.Result.Verdict != verdict.Miscompile || !llvm.IsWorthExtracting(c.Module) {
		return c, false, nil
	}
	part := c
	part.Module = llvm.Extract(c.Module, c.Result.Function)
	if part.Module == nil {
		return c, false, nil
	}
	part.Text = llvm.Print(part.Module)
	same, err := trial.Suggests(ctx, part)
	if same {
		return part, true, err
	}
	return c, false, err
}
