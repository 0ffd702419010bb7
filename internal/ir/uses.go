package ir

import "slices"

// Uses lists for each function the globals that its operands name, inside constant expressions too.
type Uses map[string][]string

// Uses returns those of the module's functions.
func (m *Module) Uses() Uses {
	u := Uses{}
	for f := range m.Definitions() {
		note := func(v *Value) {
			if v.Kind == ConstGlobal {
				u[f.Name] = append(u[f.Name], v.Name)
			}
		}
		for op := range f.Ops() {
			for _, arg := range op.Args {
				arg.Walk(note)
			}
		}
	}
	return u
}

// ReachedFrom reports whether a function is one of the roots, or is called by one at some depth.
func (u Uses) ReachedFrom(roots []string) func(name string) bool {
	reached := map[string]bool{}
	for pending := slices.Clone(roots); len(pending) > 0; pending = pending[1:] {
		if !reached[pending[0]] {
			reached[pending[0]] = true
			pending = append(pending, u[pending[0]]...)
		}
	}
	return func(name string) bool { return reached[name] }
}

// Keeping returns the module with only the functions that keep accepts defined. It shares those.
func (m *Module) Keeping(keep func(name string) bool) *Module {
	part := m.ShallowClone()
	for i, f := range part.Funcs {
		if !f.IsDeclaration() && f.Name != TopLevel && !keep(f.Name) {
			part.Funcs[i] = f.Declaration()
		}
	}
	return part
}
