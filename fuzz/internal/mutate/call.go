package mutate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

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
