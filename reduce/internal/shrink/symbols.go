package shrink

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// mostIsolated is how many functions are worth trying one by one. Among more, halving is quicker.
const mostIsolated = 4

// isolate keeps one function: first bare of all details, then with more and more of them.
func isolate(s *subject) (edits []edit) {
	definitions := slices.Collect(s.Definitions())
	suspect := s.Func(s.options.Suspect)
	if suspect != nil && !suspect.IsDeclaration() {
		definitions = []*ir.Func{suspect}
	}
	if len(definitions) > mostIsolated {
		return nil
	}
	for _, dropped := range []func(detail) bool{
		func(detail) bool { return true },
		func(d detail) bool { return !d.isPromise() },
		detail.isDebug,
		func(detail) bool { return false },
	} {
		for _, f := range definitions {
			edits = append(edits, func(d *draft) {
				d.keepOnly(f)
				dropWhere(slices.Concat(moduleDetails(s), s.funcDetails(f)), dropped)(d)
			})
		}
	}
	return edits
}

func (d *draft) keepOnly(kept *ir.Func) {
	for i, f := range d.Funcs {
		if f != kept && !f.IsDeclaration() {
			d.Funcs[i] = f.Declaration()
		}
	}
	for _, g := range d.Globals {
		if g.Init != nil && !pointsInto(g.Init, kept) {
			g.Declare()
		}
	}
	// With its callers gone, a local function would be dead.
	f := d.body(kept)
	f.Attrs.Lead = f.Attrs.Lead.WithoutLinkage()
}

// pointsInto reports whether a constant holds the address of a block of f, which makes it a part of f's control flow.
func pointsInto(c *ir.Value, f *ir.Func) (found bool) {
	c.Walk(func(v *ir.Value) { found = found || v.Kind == ir.ConstBlockAddress && v.Elems[0].Name == f.Name })
	return found
}

// dropDefinitions turns functions and globals into declarations, which go when nothing mentions them.
func dropDefinitions(s *subject) (edits []edit) {
	for i, g := range s.Globals {
		if g.Init != nil {
			edits = append(edits, func(d *draft) { d.Globals[i].Declare() })
		}
	}
	for i, f := range s.Funcs {
		if !f.IsDeclaration() {
			edits = append(edits, func(d *draft) { d.Funcs[i] = f.Declaration() })
		}
	}
	return edits
}

// declareDanglingAliases declares each alias of a declaration, since an alias must lead to a definition.
func (d *draft) declareDanglingAliases() {
	for _, g := range d.Globals {
		if g.Init == nil || g.Keyword != "alias" && g.Keyword != "ifunc" {
			continue
		}
		g.Init.Walk(func(c *ir.Value) {
			f, other := d.Func(c.Name), d.Global(c.Name)
			if c.Kind == ir.ConstGlobal && (f != nil && f.IsDeclaration() || other != nil && other.Init == nil) {
				g.Declare()
			}
		})
	}
}

// dropParams removes unused parameters, and what calls pass for them.
func dropParams(s *subject) (edits []edit) {
	for _, f := range s.Funcs {
		misfit := func(call *ir.Op) bool { return len(call.CallArgs()) != len(f.Params) || f.Variadic }
		if strings.HasPrefix(f.Name, "llvm.") || slices.ContainsFunc(s.calls[f.Name], misfit) {
			continue
		}
		// From the last on, so that the places of the others hold.
		for i, p := range slices.Backward(f.Params) {
			if len(p.Uses()) > 0 {
				continue
			}
			edits = append(edits, func(d *draft) {
				d.body(f).RemoveParam(i)
				for _, call := range s.calls[f.Name] {
					onOp(call, func(_ *body, call *ir.Op) { dropArgument(call, i) })(d)
				}
			})
		}
	}
	return edits
}

func dropArgument(call *ir.Op, i int) {
	call.SetArgs(slices.Delete(slices.Clone(call.Args), i+1, i+2)...)
	info := ownCall(call)
	if i < len(info.Params) {
		info.Params = slices.Delete(slices.Clone(info.Params), i, i+1)
	}
}

// dropResults makes functions return nothing where no caller looks.
func dropResults(s *subject) (edits []edit) {
	for _, f := range s.Funcs {
		needed := func(call *ir.Op) bool { return !call.Unused() || !call.Call.Variadic.IsVoid() }
		onlyNamed := s.referenced[f.Name] && len(s.calls[f.Name]) == 0
		if f.Ret.IsVoid() || onlyNamed || strings.HasPrefix(f.Name, "llvm.") || slices.ContainsFunc(s.calls[f.Name], needed) {
			continue
		}
		edits = append(edits, func(d *draft) {
			d.body(f).setReturn(ir.Void())
			for _, call := range s.calls[f.Name] {
				onOp(call, func(_ *body, call *ir.Op) {
					call.Results, call.Flags, ownCall(call).Ret = nil, 0, nil
				})(d)
			}
		})
	}
	return edits
}
