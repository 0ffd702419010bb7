package gen

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// pointers derives a few addresses from one or two arrays, and compares, subtracts or reads them.
func (w *Writer) pointers(t ir.Type, size int) *ir.Value {
	whole := w.aggregateOf(w.ints[0])
	known := []*ir.Value{w.arrayOf(w.ints[0]).base, w.arrayOf(w.ints[0]).base}[:w.c.Between(1, 2)]
	if w.avoided()&Allocas == 0 && w.c.Intn(6) == 5 {
		slot := w.slot(ir.Array(8, ir.Int(64))).Result()
		w.store(ir.Zero(slot.Def.Elem), slot)
		known = append(known, slot)
	}
	if w.avoided()&Calls == 0 && !w.runsCode && w.c.Intn(6) == 5 {
		call := w.at.Call(w.Declare(w.module, ir.Ptr(), ir.Void()), ir.Ptr())
		call.Call.Ret = ir.Attrs{"align 8"}
		known = append(known, call.Result())
	}
	for range w.c.Between(2, 2+size/3) {
		known = append(known, w.derivedPointer(choose.Of(w.c, known[len(known)-1], choose.From(w.c, known)), choose.From(w.c, known), whole))
	}
	p, q := known[len(known)-1], choose.From(w.c, known[:len(known)-1])
	address := func(p *ir.Value) *ir.Value { return w.op(ir.PtrToInt, ir.Int(64), p) }
	switch w.c.Intn(8) {
	case 0, 1:
		return w.fitted(w.test(w.Predicate(p.Type), p, choose.Of(w.c, q, q, ir.Zero(p.Type))), t)
	case 2:
		return w.fitted(w.from(w.op(ir.Sub, ir.Int(64), address(p), address(q)), w.c.Intn(2)), t)
	case 3:
		return w.fitted(w.op(ir.And, ir.Int(64), address(p), word(choose.Of(w.c, 1, 3, 7))), t)
	case 4, 5:
		w.store(w.value(choose.Of(w.c, t, w.ints[0]), 1), q)
	}
	v := w.loadFrom(choose.Of(w.c, t, t, w.ints[0]), p)
	if w.has[attributes] && w.c.Coin() {
		v.Def.Meta = ir.Attachments{choose.Of(w.c, ir.Attachment{Kind: "noundef", Node: "!{}"}, ir.Attachment{Kind: "nontemporal", Node: "!{i32 1}"})}
	}
	return w.fitted(v, t)
}

func (w *Writer) derivedPointer(p, other *ir.Value, whole ir.Type) *ir.Value {
	switch w.c.Intn(10) {
	case 0:
		return w.at.Value(ir.Select, p.Type, w.value(ir.Bool(), 1), p, other)
	case 1:
		return w.when(w.value(ir.Bool(), 1), w.step(p), func() *ir.Value { return w.step(choose.Of(w.c, p, other)) })
	case 2, 3:
		_, address := w.inObject(p, whole)
		return address
	case 4:
		if w.avoided()&Vectors == 0 {
			offsets := ir.Vector(choose.Of(w.c, 2, 4), ir.Int(64))
			all := w.at.Op(ir.GEP, offsets.WithScalar(p.Type), p, w.flagged(ir.And, 0, w.Operand(offsets), ir.IntConst(offsets, 3)))
			all.Elem = ir.Int(32)
			return w.at.Value(ir.ExtractElement, p.Type, all.Result(), word(w.c.Intn(2)))
		}
	}
	return w.step(p)
}

// step moves a pointer on by a small index, which is constant or in one of the forms that passes take apart.
func (w *Writer) step(p *ir.Value) *ir.Value {
	i := word(w.c.Intn(5))
	if w.c.Intn(3) > 0 {
		t := ir.Int(choose.Of(w.c, 64, 64, 32))
		i = choose.Of(w.c, w.below(t, 4), w.someParam(t))
		if w.c.Coin() {
			i = w.flagged(choose.Of(w.c, ir.Add, ir.Add, ir.Shl, ir.Mul), choose.Of(w.c, ir.NSW, ir.NUW, 0), i, number(i, w.c.Between(1, 3)))
		}
		i = choose.Of(w.c, i, w.widen(i))
	}
	address := w.addressIn(array{p, choose.Of(w.c, ir.Int(8), ir.Int(8), ir.Int(32), ir.Int(64), ir.Array(3, ir.Int(16)))}, i)
	address.Def.Flags = choose.Of(w.c, ir.InBounds, 0, ir.InBounds|ir.NUW, ir.NUW, ir.NUSW) & w.Flags(address.Def)
	return address
}

// collected keeps references to a garbage-collected heap alive across calls, at which the collector may move them.
func (w *Writer) collected(t ir.Type, size int) *ir.Value {
	if !slices.ContainsFunc(w.fn.Trail, func(a ir.Attr) bool { return a.Name() == "gc" }) {
		w.fn.Trail = append(slices.Clone(w.fn.Trail), `gc "statepoint-example"`)
	}
	reference := ir.PtrIn(1)
	known := []*ir.Value{w.fn.AddParam(reference, ""), w.fn.AddParam(reference, "")}
	field := func() *ir.Value {
		op := w.at.Op(ir.GEP, reference, choose.From(w.c, known), choose.Of(w.c, word(1), word(2), w.below(ir.Int(64), 4)))
		op.Elem = ir.Int(64)
		return op.Result()
	}
	for range w.c.Between(2, 2+size/2) {
		switch p := choose.From(w.c, known); w.c.Intn(6) {
		case 0:
			known = append(known, w.at.Value(ir.Select, reference, w.value(ir.Bool(), 1), p, field()))
		case 1:
			known = append(known, w.when(w.value(ir.Bool(), 1), p, field))
		case 2:
			known = append(known, w.loadFrom(reference, p))
		case 3:
			known = append(known, field())
		default:
			w.at.Call(w.Declare(w.module, ir.Void(), ir.Int(32)), ir.Void(), w.Operand(ir.Int(32)))
		}
	}
	return w.join(w.loadFrom(t, known[len(known)-1]), w.loadFrom(t, choose.From(w.c, known)))
}
