package gen

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

func (w *Writer) arithmetic(t ir.Type, size int) *ir.Value {
	return w.binary(t, size, ir.Add, ir.Add, ir.Sub, ir.Sub, ir.Mul)
}

func (w *Writer) logic(t ir.Type, size int) *ir.Value {
	return w.binary(t, size, ir.And, ir.Or, ir.Xor)
}

func (w *Writer) minMax(t ir.Type, size int) *ir.Value {
	return w.binary(t, size, ir.SMax, ir.SMin, ir.UMax, ir.UMin)
}

func (w *Writer) saturating(t ir.Type, size int) *ir.Value {
	return w.binary(t, size, ir.UAddSat, ir.USubSat, ir.SAddSat, ir.SSubSat)
}

// negation writes `not x` or `0 - x`, which combiners push through almost everything.
func (w *Writer) negation(t ir.Type, size int) *ir.Value {
	x := w.value(t, size-1)
	if t.IsBool() || w.c.Coin() {
		return w.op(ir.Xor, t, x, ir.IntConst(t, -1))
	}
	return w.op(ir.Sub, t, ir.Zero(t), x)
}

func (w *Writer) shift(t ir.Type, size int) *ir.Value {
	code := choose.Of(w.c, ir.Shl, ir.LShr, ir.AShr)
	if size > 1 && w.c.Intn(5) == 4 {
		inner := w.op(choose.Of(w.c, ir.Shl, ir.LShr, ir.AShr), t, w.value(t, size-2), w.amount(t))
		return w.op(code, t, inner, w.amount(t))
	}
	x, amount := w.pair(t, size-1)
	switch {
	case amount.IsConst() && w.c.Intn(6) < 5:
		amount = w.amount(t)
	case amount.IsConst():
		x, amount = amount, w.inRange(x)
	default:
		amount = w.inRange(amount)
	}
	return w.op(code, t, x, amount)
}

// inRange mostly masks a shift amount.
func (w *Writer) inRange(amount *ir.Value) *ir.Value {
	if w.c.Chance(w.ratios.unguarded) {
		return amount
	}
	return w.op(ir.And, amount.Type, amount, ir.IntConst(amount.Type, int64(amount.Type.Bits()-1)))
}

func (w *Writer) division(t ir.Type, size int) *ir.Value {
	x, y := w.pair(t, size-1)
	switch {
	case y.IsConst() && w.c.Intn(6) == 5:
		y = w.op(ir.Select, t, w.leaf(maskOf(t), nil), w.Constant(t), w.operand(t, x))
	case y.IsConst():
		y = ir.IntConst(t, w.number(min(64, t.Bits())))
		if y.SplatLane().Bits == 0 {
			y = ir.IntConst(t, 3)
		}
	case !w.c.Chance(w.ratios.unguarded):
		y = w.op(choose.Of(w.c, ir.Or, ir.UMax), t, y, ir.IntConst(t, 1))
	}
	return w.op(choose.Of(w.c, ir.UDiv, ir.SDiv, ir.URem, ir.SRem), t, x, y)
}

func (w *Writer) bitCount(t ir.Type, size int) *ir.Value {
	x := w.value(t, size-1)
	code := choose.Of(w.c, ir.Abs, ir.Abs, ir.Ctpop, ir.Ctlz, ir.Cttz, ir.BitReverse, ir.BSwap)
	if code == ir.BSwap && t.Bits()%16 != 0 {
		code = ir.Ctpop
	}
	if code.Form() == ir.IntUnary {
		return w.op(code, t, x)
	}
	v := w.op(code, t, x, ir.BoolConst(w.c.Coin()))
	if w.has[attributes] && w.c.Chance(w.ratios.attribute) {
		v.Def.Call = &ir.CallInfo{AttrSet: ir.AttrSet{Ret: ir.Attrs{w.Attribute(t)}}}
	}
	return v
}

func (w *Writer) funnel(t ir.Type, size int) *ir.Value {
	x, y := w.pair(t, size-1)
	if w.c.Coin() {
		y = x // a rotate
	}
	return w.op(choose.Of(w.c, ir.FShl, ir.FShr), t, x, y, w.operand(t, x))
}

// overflow takes the result or the flag of checked arithmetic, and leaves the other in scope at times.
func (w *Writer) overflow(t ir.Type, size int) *ir.Value {
	number, field := t, 0
	if t.IsBool() {
		number, field = w.intLike(t), 1
	}
	x, y := w.pair(number, max(0, size-2))
	code := ir.SAddOverflow + ir.Opcode(w.c.Intn(int(ir.UMulOverflow-ir.SAddOverflow)+1))
	both := w.at.Value(code, ir.Struct(number, maskOf(t)), x, y)
	if w.c.Coin() {
		w.Use(w.field(both, 1-field))
	}
	return w.field(both, field)
}

func (w *Writer) field(aggregate *ir.Value, i int) *ir.Value {
	v := w.op(ir.ExtractValue, aggregate.Type.Member(i), aggregate)
	v.Def.Indices = []int{i}
	return v
}

func (w *Writer) threeWay(t ir.Type, size int) *ir.Value {
	if !w.Knows(ir.SCmp) {
		return nil
	}
	x, y := w.pair(w.intLike(t), size-1)
	return w.op(choose.Of(w.c, ir.SCmp, ir.UCmp), t, x, y)
}

// identity writes an operation that does nothing, as a pass may leave behind but no front end would.
func (w *Writer) identity(t ir.Type, size int) *ir.Value {
	x := w.value(t, size-1)
	if !t.IsInt() || w.c.Intn(4) == 3 {
		return w.op(ir.BitCast, t, x)
	}
	switch w.c.Intn(4) {
	case 0:
		return w.op(choose.Of(w.c, ir.Add, ir.Or, ir.Xor, ir.Shl, ir.UMax), t, x, ir.Zero(t))
	case 1:
		return w.op(choose.Of(w.c, ir.And, ir.UMin), t, x, ir.IntConst(t, -1))
	case 2:
		return w.op(choose.Of(w.c, ir.And, ir.Or, ir.SMax), t, x, x)
	}
	return w.op(ir.Select, t, w.leaf(ir.Bool(), nil), x, x)
}

// disguised at times returns an operation that is the constant, but that only folding shows to be. A code generator
// keeps a constant behind a bitcast opaque for good, while its rewrites still count on it to fold.
func (w *Writer) disguised(constant *ir.Value) *ir.Value {
	t := constant.Type
	switch {
	case !w.has[redundancy] || !w.c.Chance(w.ratios.disguise):
		return constant
	case t.IsInt() && w.c.Intn(3) == 2:
		return w.op(choose.Of(w.c, ir.Add, ir.Xor, ir.And, ir.Sub), t, constant, w.Constant(t))
	}
	return w.op(choose.Of(w.c, ir.BitCast, ir.BitCast, ir.Freeze), t, constant)
}
