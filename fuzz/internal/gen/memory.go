package gen

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// address steps a little way forwards from a pointer, so that it mostly stays inside its object.
func (w *Writer) address(t ir.Type, size int) *ir.Value {
	offset := ir.IntConst(ir.Int(64), int64(w.c.Intn(4)))
	if size > 1 && w.c.Coin() {
		i := w.value(w.ints[0], size-2)
		offset, size = w.op(ir.And, i.Type, i, ir.IntConst(i.Type, 1)), 1
	}
	v := w.op(ir.GEP, t, w.value(t, min(1, size-1)), offset)
	v.Def.Elem = choose.Of(w.c, ir.Int(8), ir.Int(16), ir.Int(32))
	return v
}

func (w *Writer) loadFrom(t ir.Type, address *ir.Value) *ir.Value {
	v := w.op(ir.Load, t, address)
	v.Def.Align = 1
	return v
}

func (w *Writer) store(v, address *ir.Value) {
	w.at.Op(ir.Store, ir.Void(), v, address).Align = 1
}

// load reads memory, after a store that may overlap if there is size to spend.
func (w *Writer) load(t ir.Type, size int) *ir.Value {
	if size > 2 {
		stored := t
		if w.c.Chance(w.ratios.otherType) {
			stored = w.resized(t)
		}
		w.store(w.value(stored, size-2), w.value(ir.Ptr(), w.c.Intn(2)))
	}
	return w.loadFrom(t, w.value(ir.Ptr(), w.c.Intn(min(3, size))))
}

// spill passes a value through the stack, at times to read back only its start.
func (w *Writer) spill(t ir.Type, size int) *ir.Value {
	if w.avoided()&Allocas != 0 {
		return nil
	}
	stored := t
	wider := w.resized(t)
	if wider.Bits() > t.Bits() && w.c.Coin() {
		stored = wider
	}
	x := w.value(stored, size-3)
	slot := w.slot(stored)
	w.store(x, slot.Result())
	return w.loadFrom(t, slot.Result())
}

// pointerUse compares pointers or takes their difference.
func (w *Writer) pointerUse(t ir.Type, size int) *ir.Value {
	p, q := w.pair(ir.Ptr(), size-1)
	if t.IsBool() {
		return w.test(w.Predicate(p.Type), p, q)
	}
	return w.op(ir.Sub, t, w.op(ir.PtrToInt, t, p), w.op(ir.PtrToInt, t, q))
}
