package gen

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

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
			first := op.Args[0]
			if first.Kind == ir.Param {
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
