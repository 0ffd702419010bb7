package fold

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Fits reports whether t is an integer type, or a vector of one, whose lanes can be folded.
func Fits(t ir.Type) bool { return t.IsInt() && t.Bits() <= MaxBits }

// IsNumber reports whether v is a constant whose every lane is an integer that can be folded.
func IsNumber(v *ir.Value) bool {
	switch v.Kind {
	case ir.ConstInt, ir.ConstZero:
		return Fits(v.Type)
	case ir.ConstSplat, ir.ConstList:
		return Fits(v.Type) && !slices.ContainsFunc(v.Elems, func(e *ir.Value) bool { return e.Kind != ir.ConstInt })
	}
	return false
}

// Lane returns lane i of a constant for which IsNumber holds.
func Lane(v *ir.Value, i int) uint64 {
	switch v.Kind {
	case ir.ConstSplat:
		return v.Elems[0].Bits
	case ir.ConstList:
		return v.Elems[i].Bits
	}
	return v.Bits
}

// DistinctLanes returns how many lanes of a constant need looking at: one, unless they are listed.
func DistinctLanes(v *ir.Value) int { return max(1, len(v.Elems)) }

// Number builds a constant of type t from its first lanes, of which there are one or all.
// It returns nil if lane fails on any.
func Number(t ir.Type, lanes int, lane func(i int) (uint64, bool)) *ir.Value {
	var elems []*ir.Value
	for i := range lanes {
		n, ok := lane(i)
		if !ok {
			return nil
		}
		if lanes == 1 {
			return ir.IntConst(t, int64(n))
		}
		elems = append(elems, ir.IntConst(t.Scalar(), int64(n)))
	}
	return ir.List(t, elems)
}

// Op returns the constant that an operation on numbers gives, or nil.
func Op(op *ir.Op) *ir.Value {
	const maxOperands = 3
	if len(op.Args) == 0 || len(op.Args) > maxOperands || !Fits(op.Type()) {
		return nil
	}
	lanes := 1
	for _, arg := range op.Args {
		if !IsNumber(arg) {
			return nil
		}
		lanes = max(lanes, DistinctLanes(arg))
	}
	action := Action{op.Code, op.Pred, op.Args[0].Type.Bits(), op.Type().Bits()}
	if lanes > op.Type().Lanes() {
		return nil
	}
	return Number(op.Type(), lanes, func(i int) (uint64, bool) {
		var x [maxOperands]uint64
		for j, arg := range op.Args {
			x[j] = Lane(arg, i)
		}
		return action.Apply(x[0], x[1], x[2])
	})
}
