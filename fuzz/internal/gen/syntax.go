package gen

import (
	"fmt"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

func (w *Writer) reads(s ir.Syntax) bool { return w.target.Reads.Has(s) }

// hasScalable reports whether the target takes scalable vectors. opt reads them for any machine, and then crashes.
func (w *Writer) hasScalable() bool {
	return w.reads(ir.ScalableVectors) && (w.machine.Scalable || len(w.machine.Arches) == 0)
}

// Knows reports whether an opcode may be written for the target. The type of a ptrtoaddr depends on the data layout.
func (w *Writer) Knows(code ir.Opcode) bool { return w.reads(code.Syntax()) && code != ir.PtrToAddr }

// Flags returns the optimization flags that op may carry for the target.
func (w *Writer) Flags(op *ir.Op) ir.Flags {
	if op.Code == ir.Invoke || op.Type().IsAggregate() {
		return 0
	}
	return op.AllowedFlags() &^ (ir.Atomic | ir.Volatile | w.target.Reads.Lacks(op.Code))
}

// Attribute returns a promise about a parameter or result of type t.
func (w *Writer) Attribute(t ir.Type) ir.Attr {
	switch {
	case w.c.Intn(3) == 0:
	case t.IsPointer() && !t.IsVector():
		return choose.Of[ir.Attr](w.c, "nonnull", "dereferenceable(8)", "align 4", "noalias")
	case t.IsFloat() && w.reads(ir.Attr("nofpclass").Syntax()):
		return choose.Of[ir.Attr](w.c, "nofpclass(nan)", "nofpclass(inf)", "nofpclass(nan inf)", "nofpclass(nzero)", "nofpclass(zero)",
			"nofpclass(ninf nnorm nsub nzero)")
	case t.IsInt() && t.Bits() > 1 && t.Bits() <= 64 && w.reads(ir.Attr("range").Syntax()):
		lane := t.Scalar()
		low, high := ir.IntConst(lane, choose.Of[int64](w.c, 0, 0, 1, -1)), w.intLane(lane)
		if low.Bits != high.Bits {
			return ir.Attr(fmt.Sprintf("range(%v %d, %d)", lane, low.Signed(), high.Signed()))
		}
	}
	return "noundef"
}
