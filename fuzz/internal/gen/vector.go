package gen

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// withLanes returns a vector like t of another length.
func withLanes(t ir.Type, count int) ir.Type {
	if t.IsScalable() {
		return ir.ScalableVector(count, t.Scalar())
	}
	return ir.Vector(count, t.Scalar())
}

func (w *Writer) shuffle(t ir.Type, size int) *ir.Value {
	if t.IsScalable() {
		return w.splat(t, size)
	}
	source := t
	if w.c.Chance(w.ratios.otherType) {
		source = withLanes(t, choose.Of(w.c, w.vector.Lanes(), (t.Lanes()+1)/2, min(64, 2*t.Lanes())))
	}
	if w.c.Coin() {
		x, y := w.pair(source, size-1)
		return w.op(ir.ShuffleVector, t, x, y, w.ShuffleMask(t, source, 2))
	}
	return w.op(ir.ShuffleVector, t, w.value(source, size-1), ir.Poison(source), w.ShuffleMask(t, source, 1))
}

// ShuffleMask returns a mask that makes a fixed vector of type t from the first one or two operands of type source.
func (w *Writer) ShuffleMask(t, source ir.Type, operands int) *ir.Value {
	count := source.Lanes()
	limit := count * operands
	pattern, start := w.c.Intn(8), w.c.Intn(limit)
	mask := make([]*ir.Value, t.Lanes())
	for i := range mask {
		var lane int
		switch pattern {
		case 0: // a slice or a concatenation
			lane = i + start/len(mask)*len(mask)
		case 1: // a rotation
			lane = i + start
		case 2: // a splat
			lane = start
		case 3: // reversed
			lane = count - 1 - i%count
		case 4: // a blend
			lane = i + count*w.c.Intn(2)
		case 5: // interleaved
			lane = i/2 + i%2*count
		case 6: // every second lane
			lane = 2*i + start%2
		default:
			lane = w.c.Intn(limit)
		}
		mask[i] = ir.IntConst(ir.Int(32), int64(lane%limit))
		if w.has[undefinedLanes] && w.c.Chance(w.ratios.undefinedLane) {
			mask[i] = ir.Poison(ir.Int(32))
		}
	}
	return ir.List(t.WithScalar(ir.Int(32)), mask)
}

// index returns a lane number for a vector of type t, mostly constant.
func (w *Writer) index(t ir.Type) *ir.Value {
	if w.c.Intn(6) < 5 {
		return ir.IntConst(ir.Int(64), int64(w.c.Intn(t.Lanes())))
	}
	i := w.leaf(w.ints[0], nil)
	return w.op(ir.And, i.Type, i, ir.IntConst(i.Type, int64(t.Lanes()-1)))
}

func (w *Writer) insert(t ir.Type, size int) *ir.Value {
	first := w.c.Intn(size)
	var into *ir.Value
	if first == 0 {
		into = w.Operand(t)
	} else {
		into = w.value(t, first)
	}
	return w.op(ir.InsertElement, t, into, w.value(t.Scalar(), size-1-first), w.index(t))
}

func (w *Writer) splat(t ir.Type, size int) *ir.Value {
	one := w.at.Value(ir.InsertElement, t, ir.Poison(t), w.value(t.Scalar(), size-2), ir.Zero(ir.Int(64)))
	return w.op(ir.ShuffleVector, t, one, ir.Poison(t), ir.Zero(t.WithScalar(ir.Int(32))))
}

func (w *Writer) extract(t ir.Type, size int) *ir.Value {
	vector := w.vector.WithScalar(t)
	return w.op(ir.ExtractElement, t, w.value(vector, size-1), w.index(vector))
}

func (w *Writer) reduce(t ir.Type, size int) *ir.Value {
	x := w.value(w.vector.WithScalar(t), size-1)
	if t.IsInt() {
		code := ir.ReduceAdd + ir.Opcode(w.c.Intn(int(ir.ReduceUMin-ir.ReduceAdd)+1))
		if code == ir.ReduceMul && x.Type.IsScalable() {
			code = ir.ReduceAdd // no machine multiplies across a scalable vector
		}
		return w.op(code, t, x)
	}
	if w.c.Coin() {
		return w.op(ir.ReduceFAdd, t, w.Operand(t), x)
	}
	return w.op(choose.Of(w.c, ir.ReduceFMax, ir.ReduceFMin), t, x)
}
