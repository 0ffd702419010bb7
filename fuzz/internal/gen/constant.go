package gen

import (
	"math/big"
	"math/bits"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// Constant returns a constant of any type.
func (w *Writer) Constant(t ir.Type) *ir.Value {
	switch {
	case !Handles(t) || t.IsPointer():
		return ir.Zero(t)
	case w.has[constantExprs] && w.c.Chance(w.ratios.constantExpr):
		return w.Expression(t)
	case t.IsFloat():
		return w.lanewise(t, (*Writer).floatLane)
	}
	return w.lanewise(t, (*Writer).intLane)
}

// lanewise returns a constant whose lanes come from draw: mostly a splat, at times uneven or with holes.
func (w *Writer) lanewise(t ir.Type, draw func(*Writer, ir.Type) *ir.Value) *ir.Value {
	first := draw(w, t.Scalar())
	if !t.IsVector() || t.IsScalable() {
		return ir.Splat(t, first)
	}
	uneven := w.c.Chance(w.ratios.unevenLanes)
	if !uneven && !w.has[undefinedLanes] {
		return ir.Splat(t, first)
	}
	elems := make([]*ir.Value, t.Lanes())
	for i := range elems {
		switch {
		case w.has[undefinedLanes] && w.c.Chance(w.ratios.undefinedLane):
			elems[i] = w.Undefined(t.Scalar())
		case uneven && i > 0:
			elems[i] = draw(w, t.Scalar())
		default:
			elems[i] = first
		}
	}
	return ir.List(t, elems)
}

// Undefined returns poison, or at times undef.
func (w *Writer) Undefined(t ir.Type) *ir.Value {
	if w.c.Chance(w.ratios.undef) {
		return ir.Undef(t)
	}
	return ir.Poison(t)
}

func (w *Writer) intLane(t ir.Type) *ir.Value {
	width := t.Bits()
	if width > 64 && w.c.Coin() {
		power := new(big.Int).Lsh(big.NewInt(1), uint(choose.Of(w.c, width-1, 64, w.c.Intn(width))))
		return ir.BigConst(t, power.Sub(power, big.NewInt(int64(w.c.Intn(2)))))
	}
	var n int64
	if len(w.numbers) > 0 && w.c.Chance(w.ratios.relatedConstant) {
		n = w.Related(choose.From(w.c, w.numbers), width)
	} else {
		n = w.number(min(64, width))
	}
	v := ir.IntConst(t, n)
	if width > 1 {
		w.numbers = append(w.numbers, v.Signed())
	}
	return v
}

// number returns an integer that rewrites care about at that width.
func (w *Writer) number(width int) int64 {
	sign := int64(1) << (width - 1)
	if w.has[equalities] && w.c.Intn(4) < 3 {
		return choose.Of[int64](w.c, 0, 0, 1, 1, -1, 2, 3)
	}
	roll := w.c.Intn(12)
	if w.has[costlyNumbers] && w.c.Coin() {
		roll = 11
	}
	switch roll {
	case 0, 1:
		return choose.Of[int64](w.c, 1, -1, 0)
	case 2, 3, 4:
		return choose.Of[int64](w.c, 2, 3, 4, 5, 7, 8, -2, -3, 6, 10)
	case 5:
		return choose.Of(w.c, sign, sign-1, sign+1, int64(width-1), int64(width))
	case 6, 7:
		return 1 << w.c.Intn(width)
	case 8:
		return 1<<w.c.Between(1, width) - 1
	case 9:
		return -1 << w.c.Intn(width)
	case 10:
		// The limits of a narrower type, which decide whether an operation can shrink.
		return choose.Of[int64](w.c, 1, -1)<<max(0, width>>w.c.Between(1, 3)-w.c.Intn(2)) - int64(w.c.Intn(2))
	}
	// Such a number takes several instructions to build, so back ends try hard to avoid it.
	return int64(w.c.Bits()) >> choose.Of(w.c, 0, 16, 31, 32, 33, 48, 56)
}

// Related returns a number that stands in one of the relations to n that rewrites test for.
func (w *Writer) Related(n int64, width int) int64 {
	width = min(64, width)
	count := uint64(n) % uint64(width)
	switch w.c.Intn(14) {
	case 0, 1, 2:
		return n
	case 3:
		return n + 1
	case 4:
		return n - 1
	case 5:
		return ^n
	case 6:
		return -n
	case 7:
		return n << 1
	case 8:
		return n >> 1
	case 9:
		return choose.Of[int64](w.c, 1<<count, 1<<count-1, -1<<count)
	case 10:
		return int64(choose.Of(w.c, bits.TrailingZeros64(uint64(n)), bits.Len64(uint64(n))))
	case 11:
		return int64(width) - n
	case 12:
		return n ^ 1<<choose.Of(w.c, width-1, w.c.Intn(width))
	}
	if len(w.numbers) == 0 {
		return n & -n
	}
	m := choose.From(w.c, w.numbers)
	return choose.Of(w.c, n+m, n-m, n^m, n&m, n|m, n*m)
}

// amount returns a constant to shift by, which is in range if it folds.
func (w *Writer) amount(t ir.Type) *ir.Value {
	if w.has[constantExprs] && w.c.Chance(w.ratios.constantExpr) {
		return w.Expression(t)
	}
	return w.lanewise(t, (*Writer).amountLane)
}

func (w *Writer) amountLane(t ir.Type) *ir.Value {
	width := t.Bits()
	n := int64(choose.Of(w.c, 1, width-1, width/2, w.c.Intn(width), w.c.Intn(width)))
	if len(w.numbers) > 0 && w.c.Chance(w.ratios.relatedConstant) {
		related := w.Related(choose.From(w.c, w.numbers), width)
		if related > 0 && related < int64(width) {
			n = related
		}
	}
	w.numbers = append(w.numbers, n)
	return ir.IntConst(t, n)
}

func (w *Writer) floatLane(t ir.Type) *ir.Value {
	fraction := fractionBits(t)
	infinity := (uint64(1)<<(t.Bits()-1) - 1) >> fraction << fraction
	one, unit := infinity>>1&infinity, uint64(1)<<fraction
	var pattern uint64
	switch w.c.Intn(8) {
	case 0, 1:
	case 2:
		pattern = one
	case 3:
		pattern = choose.Of(w.c, one+unit, one-unit, one+unit+unit/2, one+2*unit)
	case 4:
		pattern = choose.Of(w.c, infinity, infinity, infinity|unit/2)
	case 5:
		pattern = choose.Of(w.c, unit, 1, infinity-1, unit-1)
	case 6:
		// The limits of the integer types.
		pattern = min(infinity-1, one+unit*choose.Of[uint64](w.c, 7, 8, 15, 16, 24, 31, 32, 63))
	default:
		pattern = one + w.c.Bits()%(8*unit)>>(fraction-5)<<(fraction-5)
	}
	if w.c.Intn(3) == 2 {
		pattern |= 1 << (t.Bits() - 1)
	}
	return ir.FloatConst(t, pattern)
}

func fractionBits(t ir.Type) int {
	switch t.Kind() {
	case ir.HalfKind:
		return 10
	case ir.BFloatKind:
		return 7
	case ir.FloatKind:
		return 23
	}
	return 52
}

// ConvertFloat returns about the same number as a constant of another floating-point type.
func ConvertFloat(lane *ir.Value, to ir.Type) *ir.Value {
	from := lane.Type
	fromFraction, toFraction := fractionBits(from), fractionBits(to)
	fromTop, toTop := 1<<(from.Bits()-1-fromFraction)-1, 1<<(to.Bits()-1-toFraction)-1
	exponent := int(lane.Bits>>fromFraction) & fromTop
	fraction := lane.Bits << (64 - fromFraction) >> (64 - toFraction)
	switch exponent {
	case 0:
	case fromTop:
		exponent = toTop
	default:
		exponent = max(1, min(toTop-1, exponent-fromTop/2+toTop/2))
	}
	return ir.FloatConst(to, lane.Bits>>(from.Bits()-1)<<(to.Bits()-1)|uint64(exponent)<<toFraction|fraction)
}

// Expression returns a constant that does not fold, because it is made from an address. t is a type that the
// writer handles.
func (w *Writer) Expression(t ir.Type) *ir.Value {
	address := w.global()
	switch {
	case t.IsPointer():
		return address
	case t.IsVector() && (t.IsScalable() || !w.c.Chance(w.ratios.addressLanes)):
		return ir.Splat(t, w.Expression(t.Scalar()))
	case t.IsVector():
		return ir.Expr(ir.BitCast, t, ir.Expr(ir.PtrToInt, ir.Int(t.Bits()*t.Lanes()), address))
	case t.IsFloat():
		return ir.Expr(ir.BitCast, t, ir.Expr(ir.PtrToInt, ir.Int(t.Bits()), address))
	}
	v := ir.Expr(ir.PtrToInt, t, address)
	code := choose.Of(w.c, ir.PtrToInt, ir.PtrToInt, ir.PtrToInt, ir.PtrToInt, ir.Add, ir.Xor, ir.Sub, ir.Shl, ir.Mul)
	switch {
	case code == ir.PtrToInt, code == ir.Shl && !w.reads(ir.ShlExpr), code == ir.Mul && !w.reads(ir.MulExpr):
		return v
	case code == ir.Sub:
		return ir.Expr(code, t, w.intLane(t), v)
	case code == ir.Shl:
		return ir.Expr(code, t, v, w.amountLane(t))
	}
	return ir.Expr(code, t, v, w.intLane(t))
}

func number(like *ir.Value, n int) *ir.Value { return ir.IntConst(like.Type, int64(n)) }

func word(n int) *ir.Value { return ir.IntConst(ir.Int(64), int64(n)) }
