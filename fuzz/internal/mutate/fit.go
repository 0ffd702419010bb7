package mutate

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Fit drops from a module the flags and attributes that the target does not know. It reports false if the
// module defines nothing, or has an operation or a constant that the target lacks.
func (m *Mutator) Fit(module *ir.Module) bool {
	module.SplatSyntax, module.NewFloats = false, m.target.Reads.NeedsNewFloats()
	for _, g := range module.Globals {
		if g.Init != nil && m.unreadable(g.Init) {
			return false
		}
	}
	return module.Size() > 0 && !slices.ContainsFunc(module.Funcs, func(f *ir.Func) bool { return !m.fitFunc(f) })
}

func (m *Mutator) fitFunc(f *ir.Func) bool {
	if !m.target.Reads.IsTrunk() && f.HasUnknown() {
		return false
	}
	f.Attrs = m.fitAttrs(f.Attrs)
	for op := range f.Ops() {
		if !m.writer.Knows(op.Code) || slices.ContainsFunc(op.Args, m.unreadable) || m.cannotLower(op) {
			return false
		}
		op.Flags &= m.writer.Flags(op) | ir.Atomic | ir.Volatile
		if op.Call != nil {
			op.Call = new(*op.Call)
			op.Call.AttrSet = m.fitAttrs(op.Call.AttrSet)
		}
	}
	return true
}

// cannotLower reports whether op is one that the optimizer must take apart before a code generator sees it.
func (m *Mutator) cannotLower(op *ir.Op) bool {
	// A code generator makes a node of each member of an aggregate, and is slow on many by design.
	const mostMembers = 256
	return m.target.Tool.MachineCode && (strings.HasPrefix(op.Callee(), "llvm.matrix.") ||
		op.Type().Leaves() > mostMembers || slices.ContainsFunc(op.Args, func(v *ir.Value) bool { return v.Type.Leaves() > mostMembers }))
}

func (m *Mutator) reads(s ir.Syntax) bool { return m.target.Reads.Has(s) }

// unreadable reports whether v has a type that the target lacks, or holds a kind of constant expression that
// LLVM has been dropping, one by one.
func (m *Mutator) unreadable(v *ir.Value) (found bool) {
	if v.Type.IsScalable() && !m.reads(ir.ScalableVectors) {
		return true
	}
	if v.Kind < ir.ConstSplat {
		return false
	}
	v.Walk(func(part *ir.Value) {
		if part.Kind != ir.ConstExpr {
			return
		}
		switch op := part.Def; op.Code {
		case ir.Mul:
			found = found || !m.reads(ir.MulExpr)
		case ir.Shl, ir.LShr, ir.AShr, ir.And, ir.Or, ir.ICmp, ir.FCmp, ir.Select, ir.ZExt, ir.SExt:
			found = found || !m.reads(ir.ShlExpr)
		default:
			found = found || op.Flags&^m.writer.Flags(op) != 0
		}
	})
	return found
}

// fitAttrs drops the attributes that the target does not know.
func (m *Mutator) fitAttrs(set ir.AttrSet) ir.AttrSet {
	unknown := func(a ir.Attr) bool { return !m.reads(a.Syntax()) }
	known := func(attrs ir.Attrs) ir.Attrs { return slices.DeleteFunc(slices.Clone(attrs), unknown) }
	set.Ret, set.Fn, set.Params = known(set.Ret), known(set.Fn), slices.Clone(set.Params)
	for i, attrs := range set.Params {
		set.Params[i] = known(attrs)
	}
	return set
}
