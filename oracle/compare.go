package oracle

import (
	"context"
	"fmt"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// Compare tests whether each function of the output does only what the source's function of that name may do.
// The verdict is OK, Miscompile or Unknown. The names are used in error messages.
func Compare(ctx context.Context, sourceName string, source []byte, outputName string, output []byte) (Result, error) {
	from, err := irtext.ParseOpaque(sourceName, source)
	if err != nil {
		return Result{}, err
	}
	to, err := irtext.ParseOpaque(outputName, output)
	if err != nil {
		return Result{}, err
	}
	checker := refine.New(judge.Thorough)
	before, after := definitions(from), definitions(to)
	switch {
	case from.MLIR != to.MLIR:
		return Result{}, fmt.Errorf("%s and %s cannot be compared: one is LLVM IR and the other MLIR", sourceName, outputName)
	case len(before) == 0:
		return Result{}, fmt.Errorf("%s defines no function", sourceName)
	case len(after) == 0:
		return Result{}, fmt.Errorf("%s defines no function", outputName)
	case len(before) == 1 && len(after) == 1:
		return verdict.Signed(checker.CheckPair(ctx, from, before[0], to, after[0])), ctx.Err()
	}
	return verdict.Signed(checker.Check(ctx, from, nil, to)[0]).Counted(""), ctx.Err()
}

// ComparePair is [Compare] for one file, in which @tgt is held against @src.
func ComparePair(ctx context.Context, name string, text []byte) (Result, error) {
	m, err := irtext.ParseOpaque(name, text)
	if err != nil {
		return Result{}, err
	}
	from, to := m.Func("src"), m.Func("tgt")
	if from == nil || to == nil || from.IsDeclaration() || to.IsDeclaration() {
		return Result{}, fmt.Errorf("%s does not define both @src and @tgt", name)
	}
	return verdict.Signed(refine.New(judge.Thorough).CheckPair(ctx, m, from, m, to)), ctx.Err()
}

func definitions(m *ir.Module) []*ir.Func {
	return slices.DeleteFunc(slices.Collect(m.Definitions()), func(f *ir.Func) bool { return f.Name == ir.TopLevel })
}
