package known

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Defined reports whether no lane of v, a value of f, can be undef or poison.
func Defined(f *ir.Func, v *ir.Value) bool { return defined(f, v, maxDepth) }

func defined(f *ir.Func, v *ir.Value, depth int) bool {
	parts := v.Elems
	switch v.Kind {
	case ir.ConstInt, ir.ConstFloat, ir.ConstZero:
		return true
	case ir.ConstSplat, ir.ConstList:
	case ir.Param:
		return v.Block == nil && f.Attrs.Param(slices.Index(f.Params, v)).Has("noundef")
	case ir.Result:
		if v.Def.Code == ir.Freeze {
			return true
		}
		if depth == 0 || !keepsDefined(v.Def) {
			return false
		}
		parts, depth = v.Def.Args, depth-1
	default:
		return false
	}
	return !slices.ContainsFunc(parts, func(part *ir.Value) bool { return !defined(f, part, depth) })
}

// keepsDefined reports whether op gives undef or poison only if an operand is.
func keepsDefined(op *ir.Op) bool {
	switch op.Code {
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.ICmp, ir.Trunc, ir.ZExt, ir.SExt, ir.Select,
		ir.SMin, ir.SMax, ir.UMin, ir.UMax:
		return op.Flags == 0 && op.Call == nil && len(op.Meta) == 0 && op.Args[0].Type.IsInt()
	}
	return false
}
