package gen

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// switchOn switches on key. Each label and then the default has a block, whose value arm gives, or shares one.
func (w *Writer) switchOn(key *ir.Value, labels []int, arm func(label int) *ir.Value) *ir.Value {
	op, after, outer := w.at.Op(ir.Switch, ir.Void(), key), stage{block: w.newBlock()}, slices.Clone(w.scope)
	shares := w.c.Intn(3) == 2
	write := func(label int) {
		w.at, w.scope = ir.At(w.newBlock()), append(w.scope[:0], outer...)
		op.AddSucc(w.at.Block)
		v := arm(label)
		w.at.Op(ir.Br, ir.Void())
		w.link(&after, v)
	}
	write(-1)
	for i, label := range labels {
		if slices.ContainsFunc(op.Args[1:], func(taken *ir.Value) bool { return ir.Same(taken, number(key, label)) }) {
			continue
		}
		op.AddArg(number(key, label))
		if shares && i > 1 {
			op.AddSucc(op.Succs[1+w.c.Intn(min(2, len(op.Succs)-1))])
		} else {
			write(label)
		}
	}
	return w.arrive(&after, after.arrivals[0].value.Type, nil, false)
}

// cases writes a switch that may become a table, a jump table, bit tests or arithmetic, or the tests that may become a switch.
func (w *Writer) cases(t ir.Type, size int) *ir.Value {
	key := w.value(w.ints[0], size/4)
	labels := make([]int, w.c.Between(2, min(12, 2+size)))
	first, step, sparse := choose.Of(w.c, 0, 0, 1, 48, -2), choose.Of(w.c, 1, 1, 1, 2, 4, 100), w.c.Intn(4)
	for i := range labels {
		labels[i] = [...]int{first + i*step, first + i*step, first + w.c.Intn(40), 1 << i}[sparse]
	}
	if w.c.Intn(5) == 4 {
		found := w.at.Compare(ir.EQ, key, number(key, labels[0]))
		for _, label := range labels[1:] {
			found = w.flagged(ir.Or, 0, found, w.at.Compare(ir.EQ, key, number(key, label)))
		}
		return w.when(found, w.pick(t), func() *ir.Value { return w.value(t, 2) })
	}
	way, scale := w.c.Intn(5), w.c.Between(1, 5)
	return w.switchOn(key, labels, func(label int) *ir.Value {
		switch {
		case way == 0 && t.IsInt():
			return ir.IntConst(t, int64(label*scale+first))
		case way == 1:
			return w.value(t, 1)
		case way == 2 && size > 1:
			w.Use(w.Constant(t))
		}
		return w.Constant(t)
	})
}

// guards computes behind a few related tests, of which the earlier may decide the later, or on two paths that do nearly the same.
func (w *Writer) guards(t ir.Type, size int) *ir.Value {
	x, y := w.pair(w.ints[0], size/6)
	terms, exit := []*ir.Value{x, y}, stage{block: w.newBlock()}
	test := func() *ir.Value {
		a := choose.From(w.c, terms)
		if w.c.Intn(3) == 2 {
			code := choose.Of(w.c, ir.Add, ir.Add, ir.Sub, ir.Shl, ir.Mul)
			a = w.flagged(code, choose.Of(w.c, ir.NSW, ir.NUW), a, number(a, choose.Of(w.c, 1, 1, 2, 3)))
			terms, w.scope = append(terms, a), append(w.scope, a)
		}
		return w.test(w.Predicate(a.Type), a, choose.Of(w.c, choose.From(w.c, terms), w.Operand(a.Type)))
	}
	v := w.pick(t)
	for range w.c.Between(2, 4) {
		cond := test()
		if w.c.Intn(4) == 3 {
			cond = w.flagged(choose.Of(w.c, ir.And, ir.Or), 0, cond, test())
		}
		if w.runs("guard") && w.c.Coin() {
			w.guard(test())
		}
		switch w.c.Intn(5) {
		case 0, 1:
			w.exitIf(cond, &exit, v)
		case 2:
			v = w.alike(cond, v, 1+size/5)
		case 3:
			terms[0] = w.when(cond, terms[0], func() *ir.Value {
				w.Use(w.leaf(t, nil))
				return w.pick(x.Type)
			})
		default:
			v = w.when(cond, v, func() *ir.Value { return w.join(v, w.fitted(w.from(choose.From(w.c, terms), 1), t)) })
		}
	}
	v = w.op(ir.Select, t, test(), w.from(v, 1), v)
	w.at.Op(ir.Br, ir.Void())
	w.link(&exit, v)
	return w.arrive(&exit, t, nil, false)
}

// alike writes a diamond whose two sides differ in an operand at most, and may load and store.
func (w *Writer) alike(cond, v *ir.Value, size int) *ir.Value {
	t, outer := v.Type, len(w.scope)
	yes, no, after := w.newBlock(), w.newBlock(), stage{block: w.newBlock()}
	w.at.CondBr(cond, yes, no)
	w.at = ir.At(yes)
	a, index := w.arrayOf(t), func() *ir.Value { return word(w.c.Intn(2)) }
	ops, root := w.recorded(w.elements(index), func() *ir.Value {
		x := w.from(v, size)
		if w.c.Coin() {
			w.put(a, index(), x)
		}
		return x
	})
	w.at.Op(ir.Br, ir.Void())
	w.link(&after, root)
	w.at, w.scope = ir.At(no), w.scope[:outer]
	root = w.repeated(ops, root, func(_, op *ir.Op) {
		form := op.Code.Form()
		if (form == ir.IntBinary || form == ir.FloatBinary || op.Code == ir.Store) && w.c.Coin() {
			op.SetArg(0, w.pick(op.Args[0].Type))
		}
	})
	w.at.Op(ir.Br, ir.Void())
	w.link(&after, root)
	result := w.arrive(&after, t, nil, false)
	if w.c.Intn(3) == 2 {
		return w.join(result, w.get(a, index()))
	}
	return result
}

// guard leaves the compiled code unless cond holds, as the range checks of a managed language do.
func (w *Writer) guard(cond *ir.Value) {
	call := w.at.Call("llvm.experimental.guard", ir.Void(), cond).Call
	call.Variadic, call.Bundles = ir.FuncType(ir.Void(), []ir.Type{cond.Type}, true), []ir.Bundle{{Tag: `"deopt"`}}
}
