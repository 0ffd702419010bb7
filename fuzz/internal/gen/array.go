package gen

import (
	"fmt"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// arrayBytes is what a parameter that stands for an array mostly promises to hold.
const arrayBytes = 512

// array is a pointer to elements of one type.
type array struct {
	base *ir.Value
	elem ir.Type
}

// sizeOf returns the bytes that a number, or an aggregate without padding, takes.
func sizeOf(t ir.Type) (size int) {
	if !t.IsAggregate() {
		return (t.Bits()*t.Lanes() + 7) / 8
	}
	for i := range int(t.Len()) {
		size += sizeOf(t.Member(i))
	}
	return size
}

// alignOf returns the alignment that an element of an array of t has on any machine.
func alignOf(t ir.Type) uint64 {
	size := sizeOf(t.Scalar())
	if isPowerOfTwo(size) && !t.IsAggregate() && !t.IsBool() && t.Bits() == 8*size {
		return uint64(min(size, 8))
	}
	return 1
}

// arrayOf returns an array of the function with elements of type t, which may be a new parameter.
func (w *Writer) arrayOf(t ir.Type) array {
	const enough = 4
	a, ok := choose.Where(w.c, w.arrays, func(a array) bool { return a.elem == t })
	if ok && (len(w.arrays) >= enough || w.c.Intn(3) == 0) {
		return a
	}
	if len(w.arrays) >= enough+2 {
		return array{choose.From(w.c, w.arrays).base, t}
	}
	a = array{w.fn.AddParam(ir.Ptr(), ""), t}
	var attrs ir.Attrs
	if w.c.Intn(3) > 0 {
		attrs = append(attrs, "noalias")
	}
	if w.c.Intn(5) > 0 {
		attrs = append(attrs, "align 16", ir.Attr(fmt.Sprintf("dereferenceable(%d)", arrayBytes)))
	}
	w.fn.Attrs.SetParam(len(w.fn.Params)-1, attrs)
	w.arrays = append(w.arrays, a)
	return a
}

func (w *Writer) addressIn(a array, index *ir.Value) *ir.Value {
	op := w.at.Op(ir.GEP, ir.Ptr(), a.base, index)
	op.Elem, op.Flags = a.elem, ir.InBounds
	return op.Result()
}

func (w *Writer) get(a array, index *ir.Value) *ir.Value {
	v := w.op(ir.Load, a.elem, w.addressIn(a, index))
	v.Def.Align = alignOf(a.elem)
	return v
}

func (w *Writer) put(a array, index, v *ir.Value) {
	w.at.Op(ir.Store, ir.Void(), v, w.addressIn(a, index)).Align = alignOf(a.elem)
}

// elements returns what makes leaves from the arrays' elements at the places that index gives.
func (w *Writer) elements(index func() *ir.Value) func(ir.Type) *ir.Value {
	return func(t ir.Type) *ir.Value {
		switch {
		case t.IsVector() || t.IsPointer() || !Handles(t):
			return nil
		case t.IsBool():
			x := w.get(w.arrayOf(w.ints[0]), index())
			return w.test(w.Predicate(x.Type), x, w.Constant(x.Type))
		}
		return w.get(w.arrayOf(t), index())
	}
}

// below returns a number that is less than a power of two.
func (w *Writer) below(t ir.Type, limit int) *ir.Value {
	return w.at.Value(ir.And, t, w.leaf(t, nil), ir.IntConst(t, int64(limit-1)))
}

// widen makes an index of 64 bits.
func (w *Writer) widen(i *ir.Value) *ir.Value {
	if i.Type.Bits() == 64 {
		return i
	}
	return w.at.Value(choose.Of(w.c, ir.SExt, ir.ZExt), i.Type.WithScalar(ir.Int(64)), i)
}
