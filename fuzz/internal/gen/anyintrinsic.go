package gen

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// anyIntrinsic draws from the table of opcodes, so that a new row there is generated too.
func (w *Writer) anyIntrinsic(t ir.Type, size int) *ir.Value {
	forms := []ir.Form{ir.IntUnary, ir.IntBinary, ir.IntTernary, ir.IntReduce}
	if t.IsFloat() {
		forms = []ir.Form{ir.FloatUnary, ir.FloatBinary, ir.FloatTernary, ir.FloatReduce}
	}
	if t.IsVector() || !w.has[vectors] || w.vector.IsScalable() {
		forms = forms[:3]
	}
	switch code := choose.From(w.c, w.intrinsicsOf(t, forms...)); slices.Index(forms, code.Form()) {
	case 0:
		return w.op(code, t, w.value(t, size-1))
	case 1:
		return w.binary(t, size, code)
	case 2:
		x, y := w.pair(t, size-1)
		return w.op(code, t, x, y, w.operand(t, x))
	default:
		return w.op(code, t, w.value(w.vector.WithScalar(t), size-1))
	}
}

func (w *Writer) intrinsicsOf(t ir.Type, forms ...ir.Form) (codes []ir.Opcode) {
	for code := range ir.NumOpcodes {
		if code.Is(ir.Intrinsic) && slices.Contains(forms, code.Form()) && w.Knows(code) && (code != ir.BSwap || t.Bits()%16 == 0) {
			codes = append(codes, code)
		}
	}
	return codes
}
