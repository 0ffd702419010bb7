package gen

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// aggregateOf returns an array or a struct that holds a t and has no padding between its members.
func (w *Writer) aggregateOf(t ir.Type) ir.Type {
	if !isPowerOfTwo(t.Bits()*t.Lanes()) || t.Bits() < 8 || t.IsScalable() || sizeOf(t) > 32 {
		t = ir.Int(32)
	}
	other := ir.Int(choose.Of(w.c, 32, 8, 16, 64))
	if w.has[floats] && w.c.Coin() {
		other = choose.Of(w.c, ir.Float(), ir.Double())
	}
	if sizeOf(other) > sizeOf(t) {
		t, other = other, t
	}
	switch w.c.Intn(5) {
	case 0:
		return ir.Struct(t, other)
	case 1:
		return ir.Struct(t, t, other, other)
	case 2:
		return ir.Struct(ir.Array(2, t), ir.Struct(other, other))
	}
	return ir.Array(choose.Of[uint64](w.c, 2, 4, 3, 8), t)
}

// member picks a number inside an aggregate.
func (w *Writer) member(t ir.Type) (path []int) {
	for ; t.IsAggregate(); t = t.Member(path[len(path)-1]) {
		path = append(path, w.c.Intn(int(t.Len())))
	}
	return path
}

// built returns an aggregate that is filled member by member.
func (w *Writer) built(t ir.Type, size int) *ir.Value {
	if !t.IsAggregate() {
		return w.value(t, size)
	}
	v, source := ir.Poison(t), (*ir.Value)(nil)
	if w.c.Intn(4) == 3 {
		source = w.leaf(t, nil)
	}
	for i := range int(t.Len()) {
		var x *ir.Value
		if source == nil {
			x = w.built(t.Member(i), size/int(t.Len()))
		} else {
			x = w.field(source, i)
		}
		v = w.op(ir.InsertValue, t, v, x)
		v.Def.Indices = []int{i}
	}
	return v
}

// aggregate passes a first-class aggregate through a select, a phi, memory or a call.
func (w *Writer) aggregate(t ir.Type, size int) *ir.Value {
	whole := w.aggregateOf(t)
	v := w.built(whole, size/2)
	for range w.c.Between(1, 2) {
		switch w.c.Intn(6) {
		case 0:
			v = w.op(ir.Select, whole, w.value(ir.Bool(), 1), v, w.leaf(whole, v))
		case 1:
			v = w.when(w.value(ir.Bool(), 1), v, func() *ir.Value { return w.built(whole, 0) })
		case 2:
			v = w.op(ir.Freeze, whole, v)
		case 3:
			a := w.arrayOf(whole)
			w.put(a, word(0), v)
			v = w.get(a, word(w.c.Intn(2)))
		case 4:
			if w.avoided()&Calls == 0 {
				v = w.callTo(w.helper(whole, func() *ir.Value { return w.built(whole, 2) }), v)
			}
		default:
			path := w.member(whole)
			v = w.op(ir.InsertValue, whole, v, w.value(whole.MemberAt(path), 1))
			v.Def.Indices = path
		}
	}
	return w.join(w.fitted(v, t), w.fitted(v, t))
}

func (w *Writer) slot(t ir.Type) *ir.Op {
	entry := w.fn.Entry()
	slot := ir.Builder{Block: entry, Before: entry.First()}.Op(ir.Alloca, ir.Ptr())
	slot.Elem = t
	return slot
}

// stack fills, copies, overwrites and reads a few objects of one type, as unoptimized code does with its variables.
func (w *Writer) stack(t ir.Type, size int) *ir.Value {
	whole := w.aggregateOf(t)
	if w.c.Intn(8) == 7 {
		whole = ir.Array(choose.Of[uint64](w.c, 24, 40, 100), ir.Int(32))
	}
	objects, marked := []*ir.Value{w.arrayOf(whole).base}, w.c.Intn(3) == 2
	bytes := min(sizeOf(whole), arrayBytes)
	for range w.c.Between(1, 2) {
		slot := w.slot(whole)
		slot.Align = choose.Of[uint64](w.c, 16, 8, 8, 64)
		if marked {
			w.at.Call("llvm.lifetime.start.p0", ir.Void(), word(-1), slot.Result())
		}
		if w.c.Coin() {
			w.fill(slot.Result(), word(bytes))
		} else {
			w.copyBytes("memcpy", slot.Result(), choose.From(w.c, objects), word(bytes))
		}
		objects = append(objects, slot.Result())
	}
	result := w.pick(t)
	for range w.c.Between(2, 2+size/3) {
		if w.c.Intn(6) == 5 {
			result = w.when(w.value(ir.Bool(), 1), result, func() *ir.Value { return w.touch(objects, whole, result) })
		} else {
			result = w.touch(objects, whole, result)
		}
	}
	last := objects[len(objects)-1]
	if w.c.Intn(3) == 2 {
		w.copyBytes("memcpy", objects[0], last, word(bytes))
	}
	result = w.join(result, w.fitted(w.loadFrom(w.inObject(last, whole)), t))
	for _, slot := range objects[1:] {
		if marked {
			w.at.Call("llvm.lifetime.end.p0", ir.Void(), word(-1), slot)
		}
	}
	return result
}

// touch does one thing to one of some objects, and returns result with what it read.
func (w *Writer) touch(objects []*ir.Value, whole ir.Type, result *ir.Value) *ir.Value {
	object, other := choose.From(w.c, objects), choose.From(w.c, objects)
	if object != other && w.c.Intn(6) == 5 {
		cond := w.value(ir.Bool(), 0)
		if w.c.Coin() {
			object = w.at.Value(ir.Select, ir.Ptr(), cond, object, other)
		} else {
			object = w.when(cond, object, func() *ir.Value { return other })
			w.scope = slices.DeleteFunc(w.scope, func(v *ir.Value) bool { return v == object })
		}
		other = objects[0]
	}
	bytes := min(sizeOf(whole), arrayBytes)
	from := choose.Of(w.c, 0, 0, bytes/2, w.c.Intn(bytes))
	length := word(choose.Of(w.c, bytes-from, bytes-from, w.c.Between(1, bytes-from)))
	part := func(p *ir.Value) *ir.Value { return w.addressIn(array{p, ir.Int(8)}, word(from)) }
	switch roll := w.c.Intn(12); {
	case roll == 0:
		w.fill(part(object), length)
	case roll == 1:
		w.copyBytes("memmove", part(object), other, length)
	case roll == 2 && object != other:
		w.copyBytes("memcpy", object, part(other), length)
	case roll == 3:
		w.copyBytes("memmove", object, other, w.flagged(ir.And, 0, w.someParam(length.Type), length))
	case roll == 4 && w.avoided()&Aggregates == 0 && bytes <= 64:
		w.store(w.loadFrom(whole, other), object)
	case roll == 5 && w.avoided()&Calls == 0:
		w.at.Call(w.Declare(w.module, ir.Void(), ir.Ptr()), ir.Void(), object)
	case roll < 9:
		t, address := w.inObject(object, whole)
		w.store(w.value(t, w.c.Intn(2)), address)
	default:
		return w.join(result, w.fitted(w.loadFrom(w.inObject(object, whole)), result.Type))
	}
	return result
}

// inObject returns the type and the address of a member, of an element that is chosen at run time, or of any few bytes.
func (w *Writer) inObject(object *ir.Value, whole ir.Type) (ir.Type, *ir.Value) {
	switch t := choose.Of(w.c, ir.Int(8), ir.Int(16), ir.Int(32), ir.Int(64), w.vector); {
	case w.c.Intn(4) == 3 && sizeOf(t) <= sizeOf(whole) && !t.IsScalable() && (w.has[vectors] || !t.IsVector()) && alignOf(t) > 1:
		return t, w.addressIn(array{object, ir.Int(8)}, word(w.c.Intn(sizeOf(whole)-sizeOf(t)+1)/2*2))
	case whole.Kind() == ir.ArrayKind && w.c.Intn(6) == 5:
		return whole.Elem(), w.addressIn(array{object, whole.Elem()}, w.below(ir.Int(64), 2))
	}
	path, address := w.member(whole), w.addressIn(array{object, whole}, word(0))
	for _, i := range path {
		address.Def.AddArg(ir.IntConst(ir.Int(32), int64(i)))
	}
	return whole.MemberAt(path), address
}

func (w *Writer) fill(to, length *ir.Value) {
	b := choose.Of(w.c, ir.Zero(ir.Int(8)), w.Operand(ir.Int(8)))
	w.at.Call("llvm.memset.p0.i64", ir.Void(), to, b, length, ir.BoolConst(false))
}

func (w *Writer) copyBytes(how string, to, from, length *ir.Value) {
	w.at.Call("llvm."+how+".p0.p0.i64", ir.Void(), to, from, length, ir.BoolConst(false))
}
