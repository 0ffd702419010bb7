package gen

import (
	"slices"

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
	wide, extend := t.WithScalar(ir.Int(min(bits*choose.Of(w.c, 2, 2, 4), max(64, 2*bits)))), choose.Of(w.c, ir.SExt, ir.ZExt)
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

// strided takes evenly spaced lanes of two vectors.
func (w *Writer) strided(t ir.Type, x, y *ir.Value, first, stride int) *ir.Value {
	return w.permuted(t, x, y, func(i int) int { return first + i*stride })
}

func (w *Writer) permuted(t ir.Type, x, y *ir.Value, lane func(i int) int) *ir.Value {
	mask := make([]*ir.Value, t.Lanes())
	for i := range mask {
		mask[i] = ir.IntConst(ir.Int(32), int64(lane(i)))
	}
	return w.op(ir.ShuffleVector, t, x, y, ir.List(t.WithScalar(ir.Int(32)), mask))
}

// regroup moves lanes about in the ways that vectorizers do, and that machines have instructions for.
func (w *Writer) regroup(t ir.Type, size int) *ir.Value {
	count := t.Lanes()
	if t.IsScalable() || count < 2 || count > 32 {
		return nil
	}
	switch w.c.Intn(8) {
	case 0: // a horizontal operation
		x, y := w.pair(t, size/2)
		return w.flagged(w.reducer(t), 0, w.strided(t, x, y, 0, 2), w.strided(t, x, y, 1, 2))
	case 1: // two operations on alternate lanes
		x, y := w.pair(t, size/2)
		add, sub := ir.Add, ir.Sub
		if t.IsFloat() {
			add, sub = ir.FAdd, ir.FSub
		}
		return w.permuted(t, w.op(sub, t, x, y), w.op(add, t, x, y), func(i int) int { return i + i%2*count })
	case 2: // the same operation on two halves
		half := withLanes(t, (count+1)/2)
		ops, x := w.recorded(nil, func() *ir.Value { return w.value(half, 1+size/5) })
		y := w.repeated(ops, x, func(_, op *ir.Op) {
			if first := op.Args[0]; first.Kind == ir.Param {
				op.SetArg(0, w.someParam(first.Type))
			}
		})
		return w.strided(t, x, y, 0, 1)
	case 3: // members of an interleaved group
		factor := choose.Of(w.c, 2, 3, 4)
		all := w.get(w.arrayOf(withLanes(t, count*factor)), word(0))
		none := ir.Poison(all.Type)
		return w.join(w.strided(t, all, none, 0, factor), w.strided(t, all, none, w.c.Between(1, factor-1), factor))
	case 4:
		x, y := w.pair(t, size/2)
		both := w.permuted(withLanes(t, 2*count), x, y, func(i int) int { return i/2 + i%2*count })
		w.put(w.arrayOf(both.Type), word(0), both)
		return x
	case 5: // a vector of scalars
		if count > 8 {
			break
		}
		elements := make([]*ir.Value, count)
		for i := range elements {
			elements[i] = w.value(t.Scalar(), w.c.Intn(2))
		}
		return w.vectorOf(t, elements)
	}
	// One pattern in each group of lanes, as within the 128-bit parts of a register.
	x, y := w.pair(t, size/2)
	group := min(count, choose.Of(w.c, 2, 4, 8, 128/max(8, min(64, t.Bits()))))
	pattern, way, by := make([]int, group), w.c.Intn(6), w.c.Intn(group)
	for i := range pattern {
		pattern[i] = [...]int{i/2 + by%2*group/2 + i%2*count, (i+by)%group + (i+by)/group*count, i&^1 + by%2 + i%2*count,
			group - 1 - i, w.c.Intn(group), w.c.Intn(group) + w.c.Intn(2)*count}[way]
	}
	return w.permuted(t, x, choose.Of(w.c, y, y, ir.Zero(t)), func(i int) int { return (i/group*group + pattern[i%group]) % (2 * count) })
}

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
			v = w.op(code, wide, []*ir.Value{v, operand()}[:1+int(code.Form()-ir.FloatUnary)]...)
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
