package refine

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// fingerprint tells whether two functions are the same program. Most that are not differ in size, which is cheap.
type fingerprint struct {
	f    *ir.Func
	size int
	key  []byte
}

func (p *fingerprint) reset(f *ir.Func) { p.f, p.size, p.key = f, f.Size(), p.key[:0] }

func (p *fingerprint) equal(q *fingerprint) bool {
	if p.size != q.size {
		return false
	}
	for _, each := range [...]*fingerprint{p, q} {
		if len(each.key) == 0 {
			each.key = each.f.AppendKey(each.key)
		}
	}
	return slices.Equal(p.key, q.key)
}

// sameSymbols reports whether two modules agree on every global name that the loaded functions mention.
func (c *Checker) sameSymbols(a, b *interp.Module) bool {
	for i := range c.loader.Symbols() {
		name := c.loader.Name(interp.NewObject(interp.Global, i))
		if !sameVariable(a.Global(name), b.Global(name)) || !c.sameFunction(a.Func(name), b.Func(name)) {
			return false
		}
	}
	return true
}

func sameVariable(a, b *ir.Global) bool {
	return a == b || a != nil && b != nil && sameContent(a, b) && slices.Equal(a.Lead, b.Lead) && slices.Equal(a.Trail, b.Trail)
}

func sameContent(a, b *ir.Global) bool {
	return a.Keyword == b.Keyword && a.Type == b.Type && (a.Init == b.Init || a.Init != nil && b.Init != nil && ir.Same(a.Init, b.Init))
}

func (c *Checker) sameFunction(a, b *ir.Func) bool {
	if a == b || a == nil || b == nil {
		return a == b
	}
	var p, q fingerprint
	p.reset(a)
	q.reset(b)
	return p.equal(&q) || c.alike(a, b)
}

// alike reports whether two functions of LLVM differ only in their spelling. Only a thorough check looks for that.
func (c *Checker) alike(a, b *ir.Func) bool {
	return c.budget.steers && !c.modules[0].MLIR && c.loader.Alike(a, b)
}

// incomparable returns why the behaviour of two functions cannot be compared, if it cannot.
func incomparable(source, output *interp.Function, from, to *interp.Module) string {
	if !slices.EqualFunc(source.Params, output.Params, sameLanes) || !sameLanes(source.Result, output.Result) {
		return "the functions differ in type"
	}
	const constructors = "llvm.global_ctors"
	if !sameVariable(from.Global(constructors), to.Global(constructors)) {
		return "the compiler has run constructors"
	}
	return ""
}

// sameLanes reports whether two types are the same but for the names of structs and what pointers point to.
func sameLanes(a, b *interp.Shape) bool { return a == b || slices.Equal(a.Slots, b.Slots) }

// keepsVariable reports whether an output has to leave in a variable what its source does. If only the module can
// name the variable, a compiler may store it in another form, or not at all where nothing reads it.
func keepsVariable(source, output *interp.Function, to *ir.Module, id interp.Object) bool {
	before, after := source.Variable(id), output.Variable(id)
	switch {
	case before == nil || after == nil || before.Keyword == "constant":
		return false
	case !interp.IsInternal(before.Lead):
		return true
	}
	return sameContent(before, after) && !holdsPointers(before.Type) && loads(to, before.Name)
}

func holdsPointers(t ir.Type) bool {
	// Named types may mention each other any number of times, so each is looked at once.
	seen := map[ir.Type]bool{}
	var search func(ir.Type) bool
	search = func(t ir.Type) bool {
		if !t.IsAggregate() || seen[t] {
			return t.IsPointer()
		}
		seen[t] = true
		if t.Kind() == ir.ArrayKind {
			return search(t.Elem())
		}
		for _, field := range t.Fields() {
			if search(field) {
				return true
			}
		}
		return false
	}
	return search(t)
}

// loads reports whether a module loads directly from a variable.
func loads(m *ir.Module, name string) bool {
	for _, f := range m.Funcs {
		for op := range f.Ops() {
			if op.Code != ir.Load {
				continue
			}
			p := op.Args[0]
			for steps := 0; steps < 8 && p.Def != nil && p.Def.Code == ir.GEP; steps++ {
				p = p.Def.Args[0]
			}
			if p.Kind == ir.ConstGlobal && p.Name == name {
				return true
			}
		}
	}
	return false
}
