package gen

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// wideFloat computes in a floating-point format of more than 64 bits.
func (w *Writer) wideFloat(t ir.Type, size int) *ir.Value {
	wide := ir.WideFloat("fp128", 128)
	for _, own := range []ir.Type{ir.WideFloat("x86_fp80", 80), ir.WideFloat("ppc_fp128", 128)} {
		if slices.Contains(w.machine.Own, own.Name()) && w.c.Intn(3) > 0 {
			wide = own
		}
	}
	operand := func() *ir.Value {
		if w.c.Coin() {
			return w.leaf(wide, nil)
		}
		return w.cast(w.value(choose.Of(w.c, w.ints[0], ir.Float(), ir.Double()), size/6), wide)
	}
	v := operand()
	for range w.c.Between(1, 3) {
		switch code := choose.Of(w.c, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv, ir.FNeg, ir.Select, ir.Load); {
		case w.c.Intn(3) == 2:
			code = choose.From(w.c, w.intrinsicsOf(wide, ir.FloatUnary, ir.FloatBinary))
			args := []*ir.Value{v, operand()}
			if code.Form() == ir.FloatUnary {
				args = args[:1]
			}
			v = w.op(code, wide, args...)
		case code == ir.Load:
			a := w.arrayOf(wide)
			w.put(a, word(1), v)
			v = w.op(ir.FAdd, wide, v, w.get(a, word(0)))
		case code == ir.Select:
			other := operand()
			v = w.op(code, wide, w.test(w.Predicate(wide), v, other), v, other)
		case code.Form() == ir.FloatUnary:
			v = w.op(code, wide, v)
		default:
			v = w.op(code, wide, v, operand())
		}
	}
	if t.IsBool() {
		return w.test(w.Predicate(wide), v, operand())
	}
	return w.cast(v, t)
}
