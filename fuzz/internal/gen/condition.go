package gen

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// Predicate returns one for comparing values of type t. Equality leads, since it licenses substitution.
func (w *Writer) Predicate(t ir.Type) ir.Predicate {
	if t.IsFloat() {
		return ir.FOEQ + ir.Predicate(w.c.Intn(int(ir.FUNE-ir.FOEQ)+1))
	}
	return choose.Of(w.c, ir.EQ, ir.EQ, ir.EQ, ir.NE, ir.NE, ir.ULT, ir.ULT, ir.UGT, ir.UGT, ir.SLT, ir.SLT, ir.SGT, ir.SGT,
		ir.ULE, ir.UGE, ir.SLE, ir.SGE)
}

// test compares two values.
func (w *Writer) test(pred ir.Predicate, x, y *ir.Value) *ir.Value {
	code := ir.ICmp
	if x.Type.IsFloat() {
		code = ir.FCmp
	}
	v := w.op(code, maskOf(x.Type), x, y)
	v.Def.Pred = pred
	return v
}

func (w *Writer) comparePair(operands ir.Type, size int) *ir.Value {
	x, y := w.pair(operands, size-1)
	return w.test(w.Predicate(operands), x, y)
}

func (w *Writer) compare(t ir.Type, size int) *ir.Value {
	switch w.c.Intn(12) {
	case 10:
		return w.test(choose.Of(w.c, ir.NE, ir.EQ), w.value(t, size-1), w.Constant(t))
	case 11:
		x := w.value(w.intLike(t), size-1)
		if w.c.Coin() {
			return w.test(ir.SGT, x, ir.IntConst(x.Type, -1))
		}
		return w.test(ir.SLT, x, ir.Zero(x.Type))
	}
	return w.comparePair(w.intLike(t), size)
}

// bitTest compares masked bits with zero or with the mask.
func (w *Writer) bitTest(t ir.Type, size int) *ir.Value {
	number := w.intLike(t)
	x, mask := w.pair(number, max(0, size-2))
	return w.test(choose.Of(w.c, ir.EQ, ir.NE), w.op(ir.And, number, x, mask), choose.Of(w.c, ir.Zero(number), ir.Zero(number), mask))
}

// shortCircuit writes `a && b` or `a || b`, which unlike `and` and `or` stop poison.
func (w *Writer) shortCircuit(t ir.Type, size int) *ir.Value {
	a, b := w.pair(t, size-1)
	if w.c.Coin() {
		return w.op(ir.Select, t, a, ir.IntConst(t, 1), b)
	}
	return w.op(ir.Select, t, a, b, ir.Zero(t))
}

func (w *Writer) choice(t ir.Type, size int) *ir.Value {
	mask := maskOf(t)
	if t.IsVector() && w.c.Chance(w.ratios.otherType) {
		mask = ir.Bool()
	}
	if w.c.Intn(6) == 5 {
		return w.op(ir.Select, t, w.value(mask, size-1), w.Constant(t), w.Constant(t))
	}
	arms := w.c.Intn(size)
	x, y := w.pair(t, arms)
	if w.c.Coin() {
		x, y = y, x
	}
	return w.op(ir.Select, t, w.value(mask, size-1-arms), x, y)
}

// comparedChoice selects between relatives of the very values that it compares: the family of min, max, abs,
// clamp, saturation and substitution under equality.
func (w *Writer) comparedChoice(t ir.Type, size int) *ir.Value {
	operands := t
	if w.c.Chance(w.ratios.otherType) {
		operands = w.resized(t)
	}
	arms := w.c.Intn(min(4, size))
	x, y := w.pair(operands, max(0, size-2-arms))
	cond := w.test(w.Predicate(t), x, y)
	yes := w.from(w.cast(x, t), arms-arms/2)
	var no *ir.Value
	switch {
	case w.c.Coin() && (operands == t || !y.IsConst()):
		no = w.from(w.cast(y, t), arms/2)
	case arms > 1:
		no = w.from(w.cast(x, t), arms/2)
	default:
		no = w.operand(t, yes)
	}
	if w.c.Coin() {
		yes, no = no, yes
	}
	return w.op(ir.Select, t, cond, yes, no)
}

// substitution selects a value only where two of its relatives are equal, which licenses putting either for
// the other. Each may then look like the simpler one.
func (w *Writer) substitution(t ir.Type, size int) *ir.Value {
	arm := w.value(t, size-2)
	x := w.relative(arm)
	y := w.operand(t, x)
	if size > 2 && w.c.Intn(3) == 2 {
		y = w.from(choose.Of(w.c, x, arm), 1)
	}
	equal, unequal := ir.EQ, ir.NE
	if t.IsFloat() {
		equal, unequal = ir.FOEQ, ir.FUNE
	}
	other := choose.Of(w.c, ir.Zero(t), w.operand(t, arm))
	if w.c.Intn(4) == 3 {
		return w.op(ir.Select, t, w.test(unequal, x, y), other, arm)
	}
	return w.op(ir.Select, t, w.test(equal, x, y), arm, other)
}

// relative returns v, or a value of its type from which it is computed.
func (w *Writer) relative(v *ir.Value) *ir.Value {
	found := v
	for steps := w.c.Intn(5); steps > 0 && v.Kind == ir.Result && v.Def.Code != ir.Phi; steps-- {
		arg, ok := choose.Where(w.c, v.Def.Args, func(arg *ir.Value) bool { return !arg.IsConst() })
		if !ok {
			break
		}
		v = arg
		if v.Type == found.Type {
			found = v
		}
	}
	return found
}

func (w *Writer) freeze(t ir.Type, size int) *ir.Value {
	return w.op(ir.Freeze, t, w.value(t, size-1))
}

// twin joins a value with a near copy of it, which is what factoring and merging look for.
func (w *Writer) twin(t ir.Type, size int) *ir.Value {
	if size < 3 {
		return nil
	}
	x := w.value(t, size-2)
	return w.join(x, w.nearCopy(x))
}

// join makes one number of two.
func (w *Writer) join(x, y *ir.Value) *ir.Value {
	t := x.Type
	switch {
	case w.c.Intn(4) == 3:
		return w.op(ir.Select, t, w.leaf(maskOf(t), nil), x, y)
	case t.IsFloat():
		return w.op(choose.Of(w.c, ir.FAdd, ir.FSub, ir.FMul, ir.FDiv), t, x, y)
	case t.IsBool():
		return w.op(choose.Of(w.c, ir.And, ir.Or, ir.Xor), t, x, y)
	}
	return w.op(choose.Of(w.c, ir.Add, ir.Sub, ir.And, ir.Or, ir.Xor, ir.Mul, ir.UMin, ir.SMax), t, x, y)
}

// nearCopy repeats the operation that gives x, with one operand changed.
func (w *Writer) nearCopy(x *ir.Value) *ir.Value {
	if x.Kind != ir.Result || x.Def.Code.Is(ir.Traps) || x.Def.Code.Form() == ir.Spelled ||
		x.Def.Code.Form() == ir.Special && x.Def.Code != ir.Select {
		return w.leaf(x.Type, x)
	}
	def := x.Def
	i := w.c.Intn(len(def.Args))
	form := def.Code.Form()
	if form == ir.IntWithFlag || form == ir.FloatClass {
		i = 0
	}
	var changed *ir.Value
	switch old := def.Args[i]; {
	case !old.IsConst():
		changed = w.leaf(old.Type, old)
	case def.Code >= ir.Shl && def.Code <= ir.AShr:
		changed = w.amount(old.Type)
	default:
		changed = w.Constant(old.Type)
	}
	v := w.op(def.Code, x.Type, def.Args...)
	v.Def.SetArg(i, changed)
	v.Def.Pred = def.Pred
	if def.Pred != ir.NoPredicate && w.c.Coin() {
		v.Def.Pred = w.Predicate(changed.Type)
	}
	return v
}

func (w *Writer) assumed(t ir.Type, size int) *ir.Value {
	x := w.value(t, size-2)
	w.Assume(x)
	return x
}

// Assume tells the compiler something about a scalar number.
func (w *Writer) Assume(x *ir.Value) {
	w.at.Call("llvm.assume", ir.Void(), w.test(w.Predicate(x.Type), x, w.operand(x.Type, x)))
}
