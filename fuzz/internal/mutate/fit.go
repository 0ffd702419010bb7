package mutate

import (
	"fmt"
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

// isFreeArgument reports whether argument i of a call may be any value. Intrinsics that Fixpoint only carries
// along may demand immediates, or a pointer straight from an alloca.
func isFreeArgument(call *ir.Op, i int) bool {
	callee := call.Callee()
	switch arg := call.CallArgs()[i]; {
	case call.Call.Param(i).Has("swifterror") || call.Call.Param(i).Has("inalloca"):
		return false
	case !strings.HasPrefix(callee, "llvm."):
		return true
	case callee == "llvm.assume":
		return len(call.Call.Bundles) == 0
	case strings.Contains(callee, ".inline.") && strings.HasPrefix(callee, "llvm.mem"):
		return i < 2 // the length was an immediate in older versions
	case strings.HasPrefix(callee, "llvm.mem"):
		return i < 3
	default:
		return arg.Type.IsVector() || arg.Type.IsFloat() || !arg.IsConst() && !arg.Type.IsPointer()
	}
}

// isCalled reports whether an operation of the mutant names f.
func (m *Mutator) isCalled(f *ir.Func) bool {
	for caller := range m.module.Definitions() {
		for op := range caller.Ops() {
			if slices.ContainsFunc(op.Args, func(v *ir.Value) bool { return v.Kind == ir.ConstGlobal && v.Name == f.Name }) {
				return true
			}
		}
	}
	return false
}

// passesValue reports whether an attribute says how a value is passed, so that a call and its callee must agree on it.
func passesValue(a ir.Attr) bool {
	return slices.Contains([]string{"signext", "zeroext", "byval", "sret"}, a.Name())
}

// convention spells what the callers of f rely on.
func convention(f *ir.Func) string {
	text := f.Type().String()
	for i, attrs := range append([]ir.Attrs{f.Attrs.Ret}, f.Attrs.Params...) {
		at := slices.IndexFunc(attrs, passesValue)
		if at >= 0 {
			text += fmt.Sprint(i, attrs[at])
		}
	}
	return text
}

// mustLeadToReturn reports whether op is a call that only its return may follow.
func mustLeadToReturn(op *ir.Op) bool {
	return op != nil && op.Code == ir.Call &&
		(op.Call.Tail == "musttail" || strings.HasPrefix(op.Callee(), "llvm.experimental.deoptimize"))
}
