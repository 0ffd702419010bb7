package gen

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// scan writes a loop that ends on its data, and for which a machine or the C library may have a single operation:
// a count of bits, a search, a checksum or a state machine.
func (w *Writer) scan(t ir.Type, size int) *ir.Value {
	data := choose.Of(w.c, t, ir.Int(32), ir.Int(64), ir.Int(8))
	start, exit := w.value(data, size/4), stage{block: w.newBlock()}
	counter, way := ir.Int(choose.Of(w.c, 32, 64, 32, 16)), w.c.Intn(7)
	if way < 3 && w.c.Coin() {
		w.exitIf(w.at.Compare(ir.EQ, start, number(start, 0)), &exit, ir.Zero(t))
	}
	entry, header := w.at.Block, w.newBlock()
	w.at.Br(header)
	w.at = ir.At(header)
	i, x := w.at.Value(ir.Phi, counter), w.at.Value(ir.Phi, data)
	following := w.flagged(ir.Add, choose.Of(w.c, 0, ir.NSW, ir.NUW), i, number(i, 1))
	next, again := x, (*ir.Value)(nil)
	switch way {
	case 0:
		next = w.flagged(ir.And, 0, x, w.flagged(ir.Add, 0, x, number(x, -1)))
	case 1:
		next = w.flagged(choose.Of(w.c, ir.LShr, ir.Shl), 0, x, number(x, 1))
	case 2:
		next = w.flagged(ir.LShr, 0, x, number(x, 1))
		again = w.at.Compare(ir.UGT, x, number(x, choose.Of(w.c, 1, 3)))
	case 3:
		c := w.get(w.arrayOf(choose.Of(w.c, ir.Int(8), ir.Int(8), ir.Int(32))), w.widen(i))
		again = w.at.Compare(ir.NE, c, number(c, 0))
	case 4:
		index := w.widen(i)
		w.exitIf(w.at.Compare(ir.NE, w.get(w.arrayOf(data), index), w.get(w.arrayOf(data), index)), &exit, w.fitted(i, t))
	case 5:
		shifted := w.flagged(ir.LShr, 0, x, number(x, 1))
		even := w.at.Compare(ir.EQ, w.flagged(ir.And, 0, x, number(x, 1)), number(x, 0))
		next = w.at.Value(ir.Select, data, even, shifted, w.flagged(ir.Xor, 0, shifted, w.Constant(data)))
	default:
		start, next = number(x, 0), w.transition(x)
	}
	switch {
	case way < 2:
		again = w.at.Compare(ir.NE, next, number(x, 0))
	case again == nil:
		again = w.at.Compare(ir.ULT, following, number(i, 8))
	}
	result := choose.Of(w.c, following, i)
	if way > 4 {
		result = next
	}
	i.Def.AddIncoming(number(i, 0), entry)
	x.Def.AddIncoming(start, entry)
	i.Def.AddIncoming(following, w.at.Block)
	x.Def.AddIncoming(next, w.at.Block)
	result = w.fitted(result, t)
	w.at.Op(ir.CondBr, ir.Void(), again).AddSucc(header)
	w.link(&exit, result)
	return w.arrive(&exit, t, nil, false)
}

// transition switches on a state, and gives the next.
func (w *Writer) transition(state *ir.Value) *ir.Value {
	const states = 4
	return w.switchOn(state, []int{0, 1, 2}, func(int) *ir.Value {
		next := number(state, w.c.Intn(states))
		if w.c.Coin() {
			return next
		}
		return w.op(ir.Select, state.Type, w.value(ir.Bool(), 1), next, number(state, w.c.Intn(states)))
	})
}
