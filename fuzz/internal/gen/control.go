package gen

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// maxTrips bounds every loop, so that programs end and are quick to interpret.
const maxTrips = 4

func (w *Writer) newBlock() *ir.Block { return w.fn.Body.NewBlock("") }

// leave ends the current block by returning.
func (w *Writer) leave() {
	if w.fn.Ret.IsVoid() {
		w.at.Op(ir.Ret, ir.Void())
		return
	}
	w.at.Op(ir.Ret, ir.Void(), w.operand(w.fn.Ret, nil))
}

// stage is one node of the acyclic graph that branches writes.
type stage struct {
	block *ir.Block
	// scope holds the values that every path into the stage defines.
	scope    []*ir.Value
	arrivals []arrival
}

// arrival is an edge into a stage, and the value that it brings.
type arrival struct {
	from  *ir.Block
	value *ir.Value
}

// branches carries a value through a few blocks whose edges all lead forwards. That covers triangles,
// diamonds, switches, and joins that no nesting of ifs would give.
func (w *Writer) branches(t ir.Type, size int) *ir.Value {
	stages := make([]stage, w.c.Between(2, min(5, 2+size/2)))
	for i := range stages {
		stages[i].block = w.newBlock()
	}
	outer := slices.Clone(w.scope)
	share := size / (len(stages) + 1)
	w.fork(stages, w.value(t, share), max(1, share))
	for i := range stages[:len(stages)-1] {
		v := w.arrive(&stages[i], t, outer)
		switch w.c.Intn(4) {
		case 0, 1:
			v = w.from(v, max(1, share))
		case 2:
			v = w.operand(t, v)
		}
		if rest := stages[i+1:]; len(rest) > 1 && w.c.Coin() {
			w.fork(rest, v, max(1, share))
		} else {
			w.jump(rest, v)
		}
	}
	return w.arrive(&stages[len(stages)-1], t, outer)
}

// arrive starts a stage and returns the value that reaches it.
func (w *Writer) arrive(s *stage, t ir.Type, outer []*ir.Value) *ir.Value {
	w.at = ir.At(s.block)
	if len(s.arrivals) == 0 {
		w.scope = append(w.scope[:0], outer...)
		return w.Constant(t)
	}
	w.scope = append(w.scope[:0], s.scope...)
	if len(s.arrivals) == 1 && !w.has[redundancy] {
		return s.arrivals[0].value
	}
	phi := w.op(ir.Phi, t)
	for _, a := range s.arrivals {
		phi.Def.AddIncoming(a.value, a.from)
	}
	return phi
}

// link adds an edge from the terminator of the current block.
func (w *Writer) link(to *stage, v *ir.Value) {
	w.at.Block.Last().AddSucc(to.block)
	if len(to.arrivals) == 0 {
		to.scope = slices.Clone(w.scope)
	} else {
		to.scope = slices.DeleteFunc(to.scope, func(v *ir.Value) bool { return !slices.Contains(w.scope, v) })
	}
	to.arrivals = append(to.arrivals, arrival{w.at.Block, v})
}

// successor picks a later stage: the next one, unless something else enters it or it may stay dead.
func (w *Writer) successor(later []stage) int {
	if len(later[0].arrivals) == 0 && (!w.has[deadCode] || !w.c.Chance(w.ratios.deadBlock)) {
		return 0
	}
	return len(later) - 1 - w.c.Intn(len(later))
}

func (w *Writer) jump(later []stage, v *ir.Value) {
	reached := len(later[0].arrivals) > 0
	switch {
	case !reached || !w.c.Chance(w.ratios.earlyExit):
		w.at.Op(ir.Br, ir.Void())
		w.link(&later[w.successor(later)], v)
	case w.has[deadCode] && w.c.Coin():
		w.at.Op(ir.Unreachable, ir.Void())
	default:
		w.leave()
	}
}

// fork ends the current block with a conditional branch or a switch to two or more later stages.
func (w *Writer) fork(later []stage, v *ir.Value, size int) {
	first := w.successor(later)
	second := (first + 1 + w.c.Intn(len(later)-1)) % len(later)
	if w.c.Coin() {
		first, second = second, first
	}
	if !w.c.Chance(w.ratios.switchExit) {
		w.at.Op(ir.CondBr, ir.Void(), w.condition(size))
		w.link(&later[first], v)
		w.link(&later[second], v)
		return
	}
	key := w.value(w.ints[0], size-1)
	op := w.at.Op(ir.Switch, ir.Void(), key)
	w.link(&later[first], v)
	for range w.c.Between(1, 4) {
		label := choose.Of(w.c, ir.IntConst(key.Type, int64(len(op.Args)-1)), w.intLane(key.Type))
		if !slices.ContainsFunc(op.Args, func(taken *ir.Value) bool { return ir.Same(taken, label) }) {
			op.AddArg(label)
			w.link(&later[second], v)
			second = w.c.Intn(len(later))
		}
	}
}

// condition returns something to branch on. Front ends and passes freeze conditions that may be poison.
func (w *Writer) condition(size int) *ir.Value {
	switch {
	case w.has[deadCode] && w.c.Chance(w.ratios.deadBlock):
		return ir.BoolConst(w.c.Coin())
	case w.has[threads] && w.c.Coin():
		return w.thread(ir.Bool(), 1)
	case w.c.Chance(w.ratios.frozenCondition):
		return w.freeze(ir.Bool(), size+1)
	}
	return w.value(ir.Bool(), size)
}

// loop feeds a value through a body a few times.
func (w *Writer) loop(t ir.Type, size int) *ir.Value {
	counter := w.ints[0]
	if counter.Bits() < 4 {
		counter = ir.Int(8)
	}
	before := w.c.Intn(size/2 + 1)
	start := w.value(t, before)
	trips := ir.IntConst(counter, int64(w.c.Between(1, maxTrips)))
	if w.c.Coin() {
		trips = w.op(ir.And, counter, w.leaf(counter, nil), ir.IntConst(counter, maxTrips-1))
	}
	entry, head := w.at.Block, w.newBlock()
	w.at.Br(head)
	w.at = ir.At(head)
	count, carried := w.op(ir.Phi, counter), w.op(ir.Phi, t)
	next := w.from(carried, max(1, size-before-3))
	step := w.op(ir.Add, counter, count, ir.IntConst(counter, 1))
	again := w.test(choose.Of(w.c, ir.ULT, ir.SLT), step, trips)
	if w.c.Chance(w.ratios.earlyExit) || w.has[threads] && w.c.Coin() {
		again = w.op(ir.And, ir.Bool(), again, w.condition(1))
	}
	exit := w.newBlock()
	w.at.CondBr(again, head, exit)
	count.Def.AddIncoming(ir.Zero(counter), entry)
	count.Def.AddIncoming(step, w.at.Block)
	carried.Def.AddIncoming(start, entry)
	carried.Def.AddIncoming(next, w.at.Block)
	w.at = ir.At(exit)
	return choose.Of(w.c, next, next, carried)
}
