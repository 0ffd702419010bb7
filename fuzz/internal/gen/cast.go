package gen

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// CastBetween returns an opcode that converts between two types, or false if none does.
func CastBetween(c *choose.Chooser, from, to ir.Type) (ir.Opcode, bool) {
	casts := [...]ir.Opcode{
		ir.ZExt, ir.SExt, ir.Trunc, ir.FPExt, ir.FPTrunc, ir.SIToFP, ir.UIToFP, ir.FPToSI, ir.FPToUI, ir.PtrToInt, ir.IntToPtr,
	}
	code, ok := choose.Where(c, casts[:], func(code ir.Opcode) bool { return ir.CanCast(code, from, to) })
	if ok {
		return code, true
	}
	return ir.BitCast, ir.CanCast(ir.BitCast, from, to)
}

// cast converts a number to another type with the same lanes.
func (w *Writer) cast(x *ir.Value, to ir.Type) *ir.Value {
	if x.Type == to {
		return x
	}
	code, _ := CastBetween(w.c, x.Type, to)
	return w.op(code, to, x)
}

func (w *Writer) resize(t ir.Type, size int) *ir.Value {
	return w.cast(w.value(w.resized(t), size-1), t)
}

// roundTrip computes at another width and comes back.
func (w *Writer) roundTrip(t ir.Type, size int) *ir.Value {
	there := w.c.Intn(min(3, size))
	return w.cast(w.from(w.cast(w.value(t, size-2-there), w.resized(t)), there), t)
}

func (w *Writer) fromBool(t ir.Type, size int) *ir.Value {
	return w.cast(w.value(maskOf(t), size-1), t)
}

// convert goes between integers and floating-point numbers.
func (w *Writer) convert(t ir.Type, size int) *ir.Value {
	if t.IsFloat() {
		return w.cast(w.value(w.intLike(t), size-1), t)
	}
	x := w.value(w.floatLike(t), size-1)
	return w.op(choose.Of(w.c, ir.FPToSI, ir.FPToUI, ir.FPToSISat, ir.FPToUISat), t, x)
}

func (w *Writer) bitCast(t ir.Type, size int) *ir.Value {
	total := t.Bits() * t.Lanes()
	candidates := []ir.Type{t.WithScalar(ir.Int(t.Bits()))}
	if w.has[floats] {
		candidates = append(candidates, t.WithScalar(ir.Half()), t.WithScalar(ir.Float()), t.WithScalar(ir.Double()))
	}
	if w.has[vectors] && total <= 512 {
		lane := choose.Of(w.c, w.ints[0], w.ints[1], ir.Bool())
		count := total / lane.Bits()
		if count > 0 && count <= 64 {
			candidates = append(candidates, withLanes(t, count).WithScalar(lane))
		}
		if total <= 128 {
			candidates = append(candidates, ir.Int(total))
		}
	}
	from, ok := choose.Where(w.c, candidates, func(u ir.Type) bool { return u != t && ir.CanCast(ir.BitCast, u, t) })
	if !ok {
		return nil
	}
	return w.op(ir.BitCast, t, w.value(from, size-1))
}

// Convert writes an operation that makes a value of another type from a number: it resizes it, compares it, or
// takes a lane of it. That changes which of its bits are demanded.
func (w *Writer) Convert(v *ir.Value) *ir.Value {
	switch roll := w.c.Intn(4); {
	case roll == 3 && v.Type.IsVector():
		return w.op(ir.ExtractElement, v.Type.Scalar(), v, w.index(v.Type))
	case roll >= 2 && !v.Type.IsBool():
		return w.test(w.Predicate(v.Type), v, w.operand(v.Type, v))
	}
	return w.cast(v, w.resized(v.Type))
}

// fitted makes a number of type t from any value.
func (w *Writer) fitted(v *ir.Value, t ir.Type) *ir.Value {
	from := v.Type
	switch {
	case from == t:
		return v
	case from.IsAggregate():
		return w.fitted(w.field(v, w.c.Intn(int(from.Len()))), t)
	case from.IsPointer():
		return w.fitted(w.test(ir.NE, v, ir.Zero(from)), t)
	case t.IsBool() && !from.IsBool():
		return w.fitted(w.test(w.Predicate(from), v, w.Constant(from)), t)
	case from.SameLanes(t) && from.IsFloat() && t.IsInt():
		return w.op(ir.FPToSISat, t, v)
	case from.SameLanes(t):
		return w.cast(v, t)
	case ir.CanCast(ir.BitCast, from, t):
		return w.op(ir.BitCast, t, v)
	case from.IsVector():
		return w.fitted(w.op(ir.ExtractElement, from.Scalar(), v, w.index(from)), t)
	}
	return w.op(ir.InsertElement, t, w.leaf(t, nil), w.fitted(v, t.Scalar()), w.index(t))
}
