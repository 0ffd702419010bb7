package gen

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// maxTrips bounds every loop, so that programs end and are quick to interpret.
const maxTrips = 4

// head is the start of a loop.
type head struct{ count, carried *ir.Value }

func (w *Writer) counterType() ir.Type {
	if w.ints[0].Bits() < 4 {
		return ir.Int(8)
	}
	return w.ints[0]
}

// loop feeds a value through a body a few times.
func (w *Writer) loop(t ir.Type, size int) *ir.Value {
	before := w.c.Intn(size/2 + 1)
	var start *ir.Value
	if !w.has[exceptions] {
		start = w.value(t, before)
	}
	entry, body := w.at.Block, w.newBlock()
	if start == nil {
		start = w.invokeInto(t, body)
	} else {
		w.at.Br(body)
	}
	w.at = ir.At(body)
	h := head{w.op(ir.Phi, w.counterType()), w.op(ir.Phi, t)}
	h.count.Def.AddIncoming(ir.Zero(h.count.Type), entry)
	h.carried.Def.AddIncoming(start, entry)
	exit, twoExits := stage{block: w.newBlock()}, w.c.Chance(w.ratios.secondExit)
	bare := twoExits && w.isBare()
	result := func(v *ir.Value) *ir.Value {
		if bare {
			return w.pick(t)
		}
		return v
	}
	if twoExits {
		rest := w.newBlock()
		w.at.Op(ir.CondBr, ir.Void(), w.test(w.Predicate(h.count.Type), h.count, ir.IntConst(h.count.Type, int64(w.c.Intn(maxTrips)))))
		w.link(&exit, result(h.carried))
		body.Last().AddSucc(rest)
		w.at = ir.At(rest)
	}
	var invariant *ir.Value
	if !twoExits && !t.IsPointer() && !w.has[threads] && w.c.Chance(w.ratios.invariant) {
		invariant = w.from(start, 1)
	}
	next := w.from(h.carried, max(1, size-before-3))
	w.repeat(h, next)
	w.link(&exit, result(choose.Of(w.c, next, next, h.carried)))
	last := w.arrive(&exit, t, nil, false)
	if invariant != nil {
		return w.join(last, invariant)
	}
	return last
}

// repeat ends the current block with a branch that takes v back to a head while its count allows. The caller adds
// the way out.
func (w *Writer) repeat(h head, v *ir.Value) {
	counter := h.count.Type
	trips := ir.IntConst(counter, int64(w.c.Between(2, maxTrips)))
	if w.c.Coin() {
		limit := (*Writer).value
		if w.has[threads] && w.c.Coin() {
			limit = (*Writer).thread
		}
		trips = w.op(ir.And, counter, limit(w, counter, 0), ir.IntConst(counter, maxTrips-1))
	}
	step := w.op(ir.Add, counter, h.count, ir.IntConst(counter, 1))
	again := w.test(choose.Of(w.c, ir.ULT, ir.SLT), step, trips)
	if w.c.Chance(w.ratios.earlyExit) || w.has[threads] && w.c.Coin() {
		again = w.op(ir.And, ir.Bool(), again, w.condition(1))
	}
	w.at.Op(ir.CondBr, ir.Void(), again).AddSucc(h.count.Def.Block())
	h.count.Def.AddIncoming(step, w.at.Block)
	h.carried.Def.AddIncoming(v, w.at.Block)
}
