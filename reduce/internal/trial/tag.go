package trial

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

// canShare reports whether copies of m can stand side by side in one module. Debug information and comdats
// belong to one function each.
func canShare(m *ir.Module) bool {
	return !m.MLIR && len(m.Extra) == 0 && !slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return len(f.Meta) > 0 })
}

const tagPrefix = "candidate."

// tagged returns a copy of m whose definitions are named after candidate i of a batch.
func tagged(m *ir.Module, i int) *ir.Module {
	names := map[string]string{}
	for f := range m.Definitions() {
		names[f.Name] = fmt.Sprint(tagPrefix, i, ".", len(names))
	}
	for _, g := range m.Globals {
		if g.Init != nil {
			names[g.Name] = fmt.Sprint(tagPrefix, i, ".", len(names))
		}
	}
	m = m.Clone()
	llvm.Rename(m, func(old string) string { return cmp.Or(names[old], old) })
	return m
}
