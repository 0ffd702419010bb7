package rebuild

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

// alone returns a module that defines only the named function, which anyone may then call.
func alone(m *ir.Module, name string) *ir.Module {
	m = m.ShallowClone()
	for i, f := range m.Funcs {
		switch {
		case f.Name == name:
			m.Funcs[i] = f.WithLinkage()
		case !f.IsDeclaration():
			m.Funcs[i] = f.Declaration()
		}
	}
	m.Globals = slices.DeleteFunc(m.Globals, func(g *ir.Global) bool { return strings.HasPrefix(g.Name, "llvm.") })
	// Other functions may have written any variable, while the content of a constant may be what a pass gets wrong.
	mentioned := llvm.Mentions(m)
	for _, g := range m.Globals {
		if g.Keyword != "constant" || !mentioned["@"+g.Name] {
			g.Declare()
		}
	}
	llvm.Prune(m)
	return m
}

// withEntries returns the module in which the named functions, and no others, may be called from outside. The oracle
// tests only such functions.
func withEntries(m *ir.Module, names []string) *ir.Module {
	m = m.ShallowClone()
	for i, f := range m.Funcs {
		switch {
		case slices.Contains(names, f.Name):
			m.Funcs[i] = f.WithLinkage()
		case !f.IsDeclaration():
			m.Funcs[i] = f.WithLinkage("internal")
		}
	}
	return m
}

func callsDefinition(m *ir.Module, f *ir.Func) bool {
	for op := range f.Ops() {
		callee := m.Func(op.Callee())
		if callee != nil && callee != f && !callee.IsDeclaration() {
			return true
		}
	}
	return false
}
