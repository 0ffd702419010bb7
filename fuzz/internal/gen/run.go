package gen

import (
	"cmp"
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// run computes alike on adjacent elements, and stores the results side by side, reduces them or makes a vector of them.
func (w *Writer) run(t ir.Type, size int) *ir.Value {
	if t.IsScalable() || t.Lanes() > 16 {
		return nil
	}
	count := choose.Of(w.c, 4, 4, 4, 2, 2, 8, 8, 3, 6, 16)
	if t.IsVector() {
		count = t.Lanes()
	}
	first := word(choose.Of(w.c, 0, 0, 0, 1, 4))
	if w.c.Intn(6) == 5 {
		first = w.widen(w.below(ir.Int(32), 8))
	}
	size = min(w.c.Between(0, size/2), 24/count)
	results := w.isomorphic(t.Scalar(), count, first, size)
	if w.c.Intn(6) == 5 {
		results = w.merged(results, func() []*ir.Value { return w.isomorphic(t.Scalar(), count, first, 1) })
	}
	if w.c.Intn(5) == 4 {
		w.Use(choose.From(w.c, results))
	}
	switch {
	case t.IsVector():
		return w.vectorOf(t, results)
	case w.c.Intn(5) < 3:
		w.putRun(results, first)
		return choose.Of(w.c, w.pick(t), w.pick(t), results[0])
	case w.c.Intn(5) == 4:
		return w.fitted(w.allOrAny(results), t)
	}
	code, sum := w.reducer(t), results[0]
	for _, v := range results[1:] {
		sum = w.flagged(code, 0, sum, v)
		if t.IsFloat() {
			sum.Def.Flags = ir.FastMath
		}
	}
	return sum
}

func (w *Writer) vectorOf(t ir.Type, elements []*ir.Value) *ir.Value {
	v := ir.Poison(t)
	for i, x := range elements {
		v = w.at.Value(ir.InsertElement, t, v, x, word(i))
	}
	return v
}

// allOrAny makes the same test of each value.
func (w *Writer) allOrAny(values []*ir.Value) *ir.Value {
	t := values[0].Type
	pred, limit, code := w.Predicate(t), w.Operand(t), choose.Of(w.c, ir.And, ir.Or, ir.Select)
	all := w.at.Compare(pred, values[0], limit)
	for _, v := range values[1:] {
		holds := w.at.Compare(pred, v, limit)
		if code == ir.Select {
			all = w.at.Value(code, all.Type, all, holds, ir.BoolConst(false))
		} else {
			all = w.at.Value(code, all.Type, all, holds)
		}
	}
	return all
}

// merged returns a phi for each value, with what write gives on another path.
func (w *Writer) merged(values []*ir.Value, write func() []*ir.Value) []*ir.Value {
	var others []*ir.Value
	cond := w.someParam(ir.Bool())
	from, through := w.at.Block, w.at.Block
	w.when(cond, nil, func() *ir.Value {
		others = write()
		through = w.at.Block
		return nil
	})
	phis := make([]*ir.Value, len(values))
	for i, v := range values {
		phis[i] = w.op(ir.Phi, v.Type)
		phis[i].Def.AddIncoming(v, from)
		phis[i].Def.AddIncoming(others[i], through)
	}
	return phis
}

func (w *Writer) putRun(values []*ir.Value, first *ir.Value) {
	a := w.arrayOf(values[0].Type)
	a.base = w.addressIn(a, first)
	for i, place := range w.places(len(values)) {
		w.put(a, word(place), values[i])
	}
}

// places returns the element that each lane takes: mostly the next, but also reversed, strided, repeated or jumbled.
func (w *Writer) places(count int) []int {
	places, pattern := make([]int, count), w.c.Intn(14)
	for i := range places {
		places[i] = [...]int{count - 1 - i, 2 * i, i ^ 1, i / 2, w.c.Intn(count + 2), i + i/2*2, i}[min(pattern, 6)]
	}
	return places
}

// isomorphic writes one expression over elements of arrays or vectors, and repeats it for each further lane.
func (w *Writer) isomorphic(t ir.Type, count int, first *ir.Value, size int) []*ir.Value {
	// The last operand of each key says which element it is for.
	places := map[*ir.Op][]int{}
	element := func(t ir.Type) *ir.Value {
		if classOf(t)&scalars == 0 {
			return nil
		}
		order := w.places(count)
		if w.avoided()&Vectors == 0 && isPowerOfTwo(count) && w.c.Intn(6) == 5 {
			for i := range order {
				order[i] %= count
			}
			v := w.op(ir.ExtractElement, t, w.someParam(ir.Vector(count, t)), word(order[0]))
			places[v.Def] = order
			return v
		}
		a := w.arrayOf(t)
		if !first.IsConst() || first.Bits != 0 {
			a.base = w.addressIn(a, first)
		}
		v := w.get(a, word(order[0]))
		places[v.Def.Args[0].Def] = order
		return v
	}
	ops, root := w.recorded(element, func() *ir.Value { return w.value(t, size) })
	results, unevenConstants, alternates := []*ir.Value{root}, w.c.Coin(), w.c.Intn(4) == 3
	for lane := 1; lane < count; lane++ {
		results = append(results, w.repeated(ops, root, func(original, op *ir.Op) {
			last, binary := len(op.Args)-1, op.Code.Form() == ir.IntBinary || op.Code.Form() == ir.FloatBinary
			switch order := places[original]; {
			case order != nil:
				op.SetArg(last, word(order[lane]))
			case !binary || op.Code.Is(ir.Traps):
			case alternates && lane%2 == 1 && len(op.Code.Kin()) > 1:
				kin := op.Code.Kin()
				op.Recode(kin[(slices.Index(kin, op.Code)+1)%len(kin)])
			case unevenConstants && op.Args[last].IsConst() && slices.Contains(ir.Shl.Kin(), op.Code):
				op.SetArg(last, w.amount(op.Type()))
			case unevenConstants && op.Args[last].IsConst():
				op.SetArg(last, w.Constant(op.Type()))
			case op.Code.Is(ir.Commutative) && w.c.Intn(6) == 5:
				op.SetArgs(op.Args[1], op.Args[0])
			}
		}))
	}
	return results
}

// recorded returns the operations of a straight piece of code, and its value.
func (w *Writer) recorded(element func(ir.Type) *ir.Value, write func() *ir.Value) (ops []*ir.Op, root *ir.Value) {
	before := w.at.Block.Last()
	root = w.straight(element, write)
	for op := w.at.Block.Last(); op != before; op = op.Prev() {
		ops = append(ops, op)
	}
	slices.Reverse(ops)
	return ops, root
}

// repeated writes some operations again, lets vary edit each copy, and returns what stands for root.
func (w *Writer) repeated(ops []*ir.Op, root *ir.Value, vary func(original, op *ir.Op)) *ir.Value {
	copies := map[*ir.Value]*ir.Value{}
	for _, original := range ops {
		op := w.at.Op(original.Code, original.Type())
		op.CopyAction(original)
		for _, arg := range original.Args {
			op.AddArg(cmp.Or(copies[arg], arg))
		}
		vary(original, op)
		copies[original.Result()] = op.Result()
	}
	return cmp.Or(copies[root], root)
}

// bytes moves a number between memory and registers a piece at a time, or compares or copies adjacent pieces.
func (w *Writer) bytes(t ir.Type, size int) *ir.Value {
	piece, count := ir.Int(choose.Of(w.c, 8, 8, 16, 32)), choose.Of(w.c, 2, 4, 8)
	count = min(count, 64/piece.Bits())
	whole, a := ir.Int(piece.Bits()*count), w.arrayOf(piece)
	places := w.places(count)
	shift := func(i int) *ir.Value { return ir.IntConst(whole, int64(i*piece.Bits())) }
	switch w.c.Intn(5) {
	case 0:
		x := w.value(whole, size/2)
		for i, place := range places {
			w.put(a, word(place), w.op(ir.Trunc, piece, w.flagged(ir.LShr, 0, x, shift(i))))
		}
		return w.fitted(w.get(array{a.base, choose.Of(w.c, whole, piece)}, word(0)), t)
	case 1:
		same := choose.Of(w.c, ir.Zero(piece), ir.IntConst(piece, -1), w.Operand(piece))
		gap := choose.Of(w.c, 1, 1, 2)
		for _, place := range w.places(choose.Of(w.c, count, 2*count, 5, 20, 40)) {
			w.put(a, word(place*gap), choose.Of(w.c, same, same, same, same, w.Constant(piece)))
		}
		return w.value(t, size/2)
	case 2:
		b, exit := w.arrayOf(piece), stage{block: w.newBlock()}
		for _, place := range places[1:] {
			same, rest := w.at.Compare(ir.EQ, w.get(a, word(place)), w.get(b, word(place))), w.newBlock()
			w.at.Op(ir.CondBr, ir.Void(), same).AddSucc(rest)
			w.link(&exit, ir.BoolConst(false))
			w.at = ir.At(rest)
		}
		same := w.at.Compare(ir.EQ, w.get(a, word(places[0])), w.get(b, word(places[0])))
		w.at.Op(ir.Br, ir.Void())
		w.link(&exit, same)
		return w.fitted(w.arrive(&exit, ir.Bool(), nil, false), t)
	}
	var source, sum *ir.Value
	if w.c.Intn(3) == 2 {
		source = w.value(whole, size/3) // its pieces change places
	}
	for i, place := range places {
		var part *ir.Value
		if source == nil {
			part = w.op(ir.ZExt, whole, w.get(a, word(place)))
		} else {
			part = w.flagged(ir.And, 0, w.flagged(ir.LShr, 0, source, shift(place%count)), ir.IntConst(whole, 1<<piece.Bits()-1))
		}
		if i > 0 {
			part = w.flagged(ir.Or, 0, sum, w.flagged(ir.Shl, 0, part, shift(i)))
		}
		sum = part
	}
	return w.fitted(sum, t)
}
