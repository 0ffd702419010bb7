package llvm

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// IsWorthExtracting reports whether m, which may be nil, is LLVM IR that takes much longer to compile than a compiler
// takes to start, and has several functions.
func IsWorthExtracting(m *ir.Module) bool {
	const large = 1000 // instructions, which take -O2 about 50 ms
	return m != nil && !m.MLIR && m.Size() >= large && len(slices.Collect(m.Definitions())) > 1
}

// Extract returns a module with the named function, which anyone may call there, and with all that it refers to,
// directly or not. It returns nil if m does not define the function, and leaves m as it is.
func Extract(m *ir.Module, name string) *ir.Module {
	i := slices.IndexFunc(m.Funcs, func(f *ir.Func) bool { return f.Name == name && !f.IsDeclaration() })
	if i < 0 {
		return nil
	}
	m = m.ShallowClone()
	m.Funcs[i] = m.Funcs[i].WithLinkage()
	keepNeeded(m, func(it item) bool { return it.name == "@"+name || it.essential && !strings.HasPrefix(it.name, "@") })
	return m
}
