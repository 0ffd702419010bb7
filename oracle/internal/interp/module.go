package interp

import "github.com/fixpoint/fixpoint/internal/ir"

// Module is an IR module with an index of its names.
type Module struct {
	*ir.Module
	funcs   map[string]*ir.Func
	globals map[string]*ir.Global
	// nodes and typeTags are filled as they are needed.
	nodes    map[string]string
	typeTags map[string]typeTag
}

// Index prepares a module for loading any number of its functions.
func Index(m *ir.Module) Module {
	const searchable = 16
	if len(m.Funcs)+len(m.Globals) <= searchable {
		return Module{Module: m}
	}
	indexed := Module{Module: m, funcs: make(map[string]*ir.Func, len(m.Funcs)), globals: make(map[string]*ir.Global, len(m.Globals))}
	for _, f := range m.Funcs {
		indexed.funcs[f.Name] = f
	}
	for _, g := range m.Globals {
		indexed.globals[g.Name] = g
	}
	return indexed
}

// Func returns the function with that name, or nil.
func (m *Module) Func(name string) *ir.Func {
	if m.funcs == nil {
		return m.Module.Func(name)
	}
	return m.funcs[name]
}

// Global returns the variable or alias with that name, or nil.
func (m *Module) Global(name string) *ir.Global {
	if m.globals == nil {
		return m.Module.Global(name)
	}
	return m.globals[name]
}
