package gen

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// widened computes on integers at twice their width and narrows the result, as C does. Machines have instructions for
// many such shapes: averages, absolute differences, high halves, saturation and dot products.
func (w *Writer) widened(t ir.Type, size int) *ir.Value {
	if t.Bits() > 64 || t.Bits() < 8 {
		return nil
	}
	if w.c.Intn(4) == 3 {
		return w.sumOfNarrow(t, size)
	}
	bits := t.Bits()
	wide := t.WithScalar(ir.Int(min(bits*choose.Of(w.c, 2, 2, 4), max(64, 2*bits))))
	extend := choose.Of(w.c, ir.SExt, ir.ZExt)
	if t.IsVector() && bits > 32 {
		return w.ofNarrow(t, size)
	}
	x, y := w.pair(t, size/3)
	x, y = w.at.Value(extend, wide, x), w.at.Value(extend, wide, y)
	step := func(code ir.Opcode, v *ir.Value, n int) *ir.Value { return w.op(code, wide, v, number(v, n)) }
	var v *ir.Value
	switch w.c.Intn(6) {
	case 0:
		v = step(choose.Of(w.c, ir.LShr, ir.AShr), step(ir.Add, w.op(ir.Add, wide, x, y), w.c.Intn(2)), 1)
	case 1:
		v = w.op(ir.Abs, wide, w.op(ir.Sub, wide, x, y), ir.BoolConst(false))
	case 2:
		v = step(choose.Of(w.c, ir.LShr, ir.AShr), w.op(ir.Mul, wide, x, y), bits-w.c.Intn(2))
	case 3:
		by := w.c.Between(1, bits-1)
		v = step(choose.Of(w.c, ir.LShr, ir.AShr), step(ir.Add, choose.Of(w.c, x, w.leaf(wide, nil)), 1<<(by-1)), by)
	default:
		v = w.op(choose.Of(w.c, ir.Add, ir.Sub, ir.Mul), wide, x, y)
	}
	switch clamp := w.c.Intn(6); {
	case bits > 32:
	case clamp == 0:
		v = step(ir.SMax, step(ir.SMin, v, 1<<(bits-1)-1), -1<<(bits-1))
	case clamp == 1:
		v = step(ir.SMin, step(ir.SMax, v, 0), 1<<bits-1)
	case clamp == 2:
		v = step(ir.UMin, v, 1<<bits-1)
	}
	return w.at.Value(ir.Trunc, t, v)
}

// ofNarrow gives a product, a sum or an absolute difference of narrower integers.
func (w *Writer) ofNarrow(t ir.Type, size int) *ir.Value {
	if t.Bits() < 16 {
		return w.value(t, size)
	}
	narrow, extend := t.WithScalar(ir.Int(max(8, t.Bits()/choose.Of(w.c, 2, 4)))), choose.Of(w.c, ir.SExt, ir.ZExt)
	x := w.at.Value(extend, t, w.value(narrow, size/4))
	y := w.at.Value(choose.Of(w.c, extend, extend, extend, ir.ZExt), t, w.other(narrow, size/4, x.Def.Args[0]))
	switch w.c.Intn(6) {
	case 0:
		return x
	case 1, 2:
		return w.op(ir.Abs, t, w.flagged(ir.Sub, ir.NSW, x, y), ir.BoolConst(false))
	}
	return w.op(choose.Of(w.c, ir.Mul, ir.Mul, ir.Mul, ir.Add, ir.Sub), t, x, y)
}

// sumOfNarrow adds such values up: all the lanes, or each pair of them.
func (w *Writer) sumOfNarrow(t ir.Type, size int) *ir.Value {
	switch {
	case !t.IsVector():
		return w.op(ir.ReduceAdd, t, w.ofNarrow(ir.Vector(choose.Of(w.c, 8, 16, 32, 4), t), size))
	case t.IsScalable() || t.Lanes() > 32:
		return w.op(ir.Add, t, w.ofNarrow(t, size), w.leaf(t, nil))
	}
	x := w.ofNarrow(withLanes(t, 2*t.Lanes()), size)
	return w.op(ir.Add, t, w.strided(t, x, ir.Poison(x.Type), 0, 2), w.strided(t, x, ir.Poison(x.Type), 1, 2))
}
