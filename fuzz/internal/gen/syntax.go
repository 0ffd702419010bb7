package gen

import (
	"fmt"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
)

func (w *Writer) reads(s judge.Syntax) bool { return w.target.Reads&s == s }

// Knows reports whether the target has an opcode.
func (w *Writer) Knows(code ir.Opcode) bool {
	switch code {
	case ir.SCmp, ir.UCmp:
		return w.reads(judge.ThreeWayCompare)
	case ir.Ldexp, ir.ReduceFMaximum, ir.ReduceFMinimum:
		return w.reads(judge.LdexpIntrinsic)
	case ir.IsFPClass:
		return w.reads(judge.IsFPClass)
	case ir.MinimumNum, ir.MaximumNum:
		return w.reads(judge.MinimumNum)
	case ir.PtrToAddr:
		return false
	}
	return true
}

// Flags returns the optimization flags that op may carry for the target.
func (w *Writer) Flags(op *ir.Op) ir.Flags {
	var needs judge.Syntax
	switch op.Code {
	case ir.Or:
		needs = judge.DisjointFlag
	case ir.ZExt:
		needs = judge.ZExtNNeg
	case ir.UIToFP:
		needs = judge.UIToFPNNeg
	case ir.Trunc:
		needs = judge.TruncFlags
	case ir.ICmp:
		needs = judge.SameSignFlag
	case ir.FPTrunc, ir.FPExt:
		needs = judge.FPCastFlags
	case ir.GEP:
		if !w.reads(judge.GEPFlags) {
			return ir.InBounds
		}
	}
	if !w.reads(needs) || op.Code == ir.Invoke || op.Type().IsAggregate() {
		return 0
	}
	return op.AllowedFlags() &^ (ir.Atomic | ir.Volatile)
}

// Attribute returns a promise about a parameter or result of type t.
func (w *Writer) Attribute(t ir.Type) ir.Attr {
	switch {
	case w.c.Intn(3) == 0:
	case t.IsPointer() && !t.IsVector():
		return choose.Of[ir.Attr](w.c, "nonnull", "dereferenceable(8)", "align 4", "noalias")
	case t.IsFloat() && w.reads(judge.NoFPClassAttr):
		return choose.Of[ir.Attr](w.c, "nofpclass(nan)", "nofpclass(inf)", "nofpclass(nan inf)", "nofpclass(nzero)", "nofpclass(zero)",
			"nofpclass(ninf nnorm nsub nzero)")
	case t.IsInt() && t.Bits() > 1 && t.Bits() <= 64 && w.reads(judge.RangeAttr):
		lane := t.Scalar()
		low, high := ir.IntConst(lane, choose.Of[int64](w.c, 0, 0, 1, -1)), w.intLane(lane)
		if low.Bits != high.Bits {
			return ir.Attr(fmt.Sprintf("range(%v %d, %d)", lane, low.Signed(), high.Signed()))
		}
	}
	return "noundef"
}
