package gen

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// nest is one loop over arrays, as its body sees it.
type nest struct {
	// i runs through the numbers below count, in either direction.
	i, count *ir.Value
	outer    *nest
	exit     stage
	// plain loops have only unit strides, which is what most passes ask for.
	plain bool
	// carried holds more phis, each with its next value.
	carried [][2]*ir.Value
}

// arrayLoop writes a loop as a front end and the first passes leave it, and gives what the loop accumulates.
func (w *Writer) arrayLoop(t ir.Type, size int) *ir.Value {
	count := w.tripCount(ir.Int(choose.Of(w.c, 64, 64, 64, 32, 32, 16)))
	return w.straight(nil, func() *ir.Value {
		v := w.countedLoop(nil, count, w.pick(t), size)
		if w.c.Intn(6) == 5 {
			v = w.countedLoop(nil, count, v, size/2) // a neighbour to be fused with
		}
		return v
	})
}

func (w *Writer) tripCount(t ir.Type) *ir.Value {
	switch w.c.Intn(5) {
	case 0, 1:
		return ir.IntConst(t, choose.Of[int64](w.c, 16, 16, 32, 8, 4, 3, 17, 20, 31, 64, 1024))
	case 2:
		return w.at.Value(ir.And, t, w.someParam(t), ir.IntConst(t, choose.Of[int64](w.c, 31, 63, 15, 28)))
	}
	return w.someParam(t) // the arrays end before long
}

func (w *Writer) countedLoop(outer *nest, count, start *ir.Value, size int) *ir.Value {
	n := &nest{count: count, outer: outer, exit: stage{block: w.newBlock()}, plain: w.c.Coin()}
	zero, testsFirst, down := number(count, 0), w.c.Intn(8) == 7, w.c.Intn(7) == 6
	if !count.IsConst() && (!testsFirst || down) {
		w.exitIf(w.at.Compare(ir.SLE, count, zero), &n.exit, start)
	}
	first, limit := zero, count
	step := choose.Of(w.c, 1, 1, 1, 1, 1, 1, 2, 3)
	stays := choose.Of(w.c, ir.SLT, ir.SLT, ir.NE, ir.ULT)
	switch {
	case down:
		first, limit = w.flagged(ir.Add, ir.NSW, count, number(count, -1)), number(count, -1)
		step, stays = -1, choose.Of(w.c, ir.SGT, ir.NE)
	case step > 1 || testsFirst:
		stays = ir.SLT
	}
	entry, header := w.at.Block, w.newBlock()
	w.at.Br(header)
	w.at = ir.At(header)
	// The accumulator stays out of scope, since a second use makes it no reduction.
	i, sum := w.op(ir.Phi, count.Type), w.at.Value(ir.Phi, start.Type)
	i.Def.AddIncoming(first, entry)
	sum.Def.AddIncoming(start, entry)
	n.i = i
	if testsFirst {
		w.exitIf(w.at.Compare(stays.Inverse(), i, limit), &n.exit, sum)
	}
	next := w.straight(w.elements(func() *ir.Value { return w.subscript(n) }), func() *ir.Value { return w.loopBody(n, sum, size) })
	w.focus = nil // it may be a value of the loop
	wraps := choose.Of(w.c, ir.NSW|ir.NUW, ir.NSW|ir.NUW, ir.NSW, 0)
	if down {
		wraps &^= ir.NUW
	}
	following := w.flagged(ir.Add, wraps, i, number(i, step))
	i.Def.AddIncoming(following, w.at.Block)
	sum.Def.AddIncoming(next, w.at.Block)
	for _, c := range n.carried {
		c[0].Def.AddIncoming(c[1], w.at.Block)
	}
	var latch *ir.Op
	if testsFirst {
		latch = w.at.Br(header)
	} else {
		latch = w.branch(w.at.Compare(stays, following, limit))
		latch.AddSucc(header)
		w.link(&n.exit, next)
	}
	w.hint(latch)
	return w.arrive(&n.exit, start.Type, nil, false)
}

// subscript returns an index for one access in a loop.
func (w *Writer) subscript(n *nest) *ir.Value {
	i := n.i
	if n.outer != nil && w.c.Intn(3) > 0 {
		row, column := n.outer.i, i
		if w.c.Intn(3) == 2 {
			row, column = column, row
		}
		width := choose.Of(w.c, number(i, 4), number(i, 8), n.count)
		return w.widen(w.flagged(ir.Add, ir.NSW, w.flagged(ir.Mul, ir.NSW, row, width), column))
	}
	roll := w.c.Intn(12)
	switch {
	case n.plain:
	case roll < 2:
		i = w.flagged(ir.Add, ir.NSW, i, number(i, choose.Of(w.c, 1, 1, 2, 4, 8)))
	case roll < 4:
		stride := choose.Of(w.c, 2, 2, 3, 4)
		i = w.flagged(ir.Add, ir.NSW, w.flagged(ir.Mul, ir.NSW, i, number(i, stride)), number(i, w.c.Intn(stride)))
	case roll == 4:
		i = w.flagged(ir.Sub, ir.NSW, n.count, i)
	case roll == 5:
		i = w.flagged(choose.Of(w.c, ir.Mul, ir.Add), ir.NSW, i, w.someParam(i.Type))
	case roll == 6:
		i = w.flagged(ir.And, 0, w.get(w.arrayOf(ir.Int(32)), w.widen(i)), ir.IntConst(ir.Int(32), 7))
	case roll == 7:
		i = choose.Of(w.c, number(i, 0), w.flagged(ir.LShr, 0, i, number(i, 1)))
	}
	return w.widen(i)
}

// loopBody writes a few statements, and returns the accumulator's next value.
func (w *Writer) loopBody(n *nest, sum *ir.Value, size int) *ir.Value {
	t, share := sum.Type, max(1, size/4)
	if w.c.Intn(6) == 5 {
		w.remember(n, t)
	}
	assign := func() *ir.Value {
		a := w.arrayOf(choose.Of(w.c, t, t, w.ints[0], w.ints[1]))
		v := w.Constant(a.elem)
		if w.c.Intn(8) > 0 {
			v = w.value(a.elem, w.c.Intn(share+2))
		}
		w.put(a, w.subscript(n), v)
		return nil
	}
	for range choose.Of(w.c, 0, 1, 1, 1, 2, 2, 3) {
		if w.runs("guard predication") && w.c.Coin() {
			w.guard(w.at.Compare(ir.ULT, w.flagged(ir.Add, 0, n.i, number(n.i, w.c.Intn(3))), w.someParam(n.i.Type)))
		}
		switch w.c.Intn(16) {
		case 0, 1:
			w.when(w.loopCondition(n), nil, assign)
		case 2:
			w.exitIf(w.loopCondition(n), &n.exit, choose.Of(w.c, sum, w.Constant(t), w.fitted(n.i, t)))
		case 3:
			group := choose.Of(w.c, 2, 2, 3, 4)
			first := w.widen(w.flagged(ir.Mul, ir.NSW, n.i, number(n.i, group)))
			w.putRun(w.isomorphic(t, group, first, share), first)
		case 4:
			a, i := w.arrayOf(t), w.subscript(n)
			w.put(a, i, w.accumulate(n, w.get(a, i), 1))
		case 5, 6:
			if n.outer == nil || n.outer.outer == nil && w.c.Intn(4) == 3 {
				return w.countedLoop(n, choose.Of(w.c, number(n.i, 4), number(n.i, 8), n.count, n.i), sum, size/2)
			}
		case 7:
			w.scope = append(w.scope, w.cases(w.ints[0], 1))
		default:
			assign()
		}
	}
	if w.c.Intn(7) == 6 {
		return w.when(w.loopCondition(n), sum, func() *ir.Value { return w.accumulate(n, sum, share) })
	}
	return w.accumulate(n, sum, share)
}

// remember puts in scope a value that the trip before loaded, or a pointer's element that moves on with each trip.
func (w *Writer) remember(n *nest, t ir.Type) {
	header := n.i.Def.Block()
	if w.at.Block != header {
		return
	}
	a, moves := w.arrayOf(t), w.c.Coin()
	start := w.Constant(t)
	if moves {
		start = a.base
	}
	phi := ir.Before(header.First()).Value(ir.Phi, start.Type)
	phi.Def.AddIncoming(start, n.i.Def.From[0])
	if moves {
		w.focus = w.get(array{phi, t}, word(0))
		n.carried = append(n.carried, [2]*ir.Value{phi, w.addressIn(array{phi, t}, word(choose.Of(w.c, 1, 1, 2)))})
		return
	}
	n.carried = append(n.carried, [2]*ir.Value{phi, w.get(a, w.subscript(n))})
	w.focus = phi
}

// loopCondition tests an element, the counter, or something that no trip changes.
func (w *Writer) loopCondition(n *nest) *ir.Value {
	switch w.c.Intn(6) {
	case 0:
		return w.someParam(ir.Bool())
	case 1:
		return w.at.Compare(w.Predicate(n.i.Type), n.i, choose.Of(w.c, w.someParam(n.i.Type), number(n.i, w.c.Intn(9))))
	case 2:
		return w.flagged(choose.Of(w.c, ir.And, ir.Or), 0, w.someParam(ir.Bool()), w.value(ir.Bool(), 1))
	}
	return w.value(ir.Bool(), w.c.Intn(3))
}

// accumulate takes one step of a reduction, an induction or a recurrence.
func (w *Writer) accumulate(n *nest, sum *ir.Value, size int) *ir.Value {
	t := sum.Type
	switch w.c.Intn(14) {
	case 0:
		return w.from(sum, size)
	case 1:
		return w.at.Value(ir.Select, t, w.value(ir.Bool(), 1), w.pick(t), sum)
	case 2:
		return w.at.Value(ir.Select, t, w.value(ir.Bool(), 1), w.fitted(n.i, t), sum)
	case 3:
		return w.at.Value(ir.Select, t, w.value(ir.Bool(), 1), w.fold(w.reducer(t), sum, w.value(t, size-1)), sum)
	case 4:
		x := w.value(t, size-1)
		pick := w.at.Op(ir.Select, t, w.at.Compare(w.Predicate(t), x, sum), x, sum)
		if t.IsFloat() {
			pick.Flags, pick.Args[0].Def.Flags = ir.NNaN|ir.NSZ, ir.NNaN|ir.NSZ
		}
		return pick.Result()
	case 5:
		return w.fold(w.reducer(t), sum, w.pick(t))
	case 6:
		return w.value(t, size) // only the last counts
	case 7, 8:
		if t.IsFloat() {
			op := w.at.Op(ir.FMulAdd, t, w.value(t, 0), w.value(t, size-1), sum)
			op.Flags = choose.Of(w.c, ir.Reassoc, ir.FastMath, 0)
			return op.Result()
		}
		return w.fold(ir.Add, sum, w.ofNarrow(t, 0))
	case 9:
		code := w.reducer(t)
		return w.fold(code, w.fold(code, sum, w.value(t, 0)), w.value(t, size-1))
	}
	return w.fold(w.reducer(t), sum, w.value(t, size))
}

// reducer returns an operation that vectorizers can reduce with.
func (w *Writer) reducer(t ir.Type) ir.Opcode {
	if t.IsFloat() {
		return choose.Of(w.c, ir.FAdd, ir.FAdd, ir.FAdd, ir.FSub, ir.FMul, ir.MinNum, ir.MaxNum, ir.Minimum, ir.Maximum)
	}
	return choose.Of(w.c, ir.Add, ir.Add, ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor, ir.SMax, ir.SMin, ir.UMax, ir.UMin)
}

func (w *Writer) fold(code ir.Opcode, sum, x *ir.Value) *ir.Value {
	if sum.Type.IsFloat() {
		return w.flagged(code, choose.Of(w.c, ir.FastMath, ir.FastMath, ir.Reassoc|ir.NSZ, 0), sum, x)
	}
	return w.flagged(code, 0, sum, x)
}
