package legalize

import (
	"math/big"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// halver represents an integer of the given width by its low and high halves. These are never undef or poison,
// so they may be used freely. Division stays whole, for a call of the runtime library.
func halver(width int) scheme {
	whole, half := ir.Int(width), ir.Int(width/2)
	return scheme{
		name:    "halve",
		rewrite: func(s *sweep, op *ir.Op) *ir.Value { return halve(s, op, half.Bits()) },
		takes:   func(t ir.Type) bool { return t == whole },
		apart: func(b builder, v *ir.Value) []*ir.Value {
			if v.Kind == ir.ConstInt {
				n := v.BigUnsigned()
				return []*ir.Value{ir.BigConst(half, n), ir.BigConst(half, new(big.Int).Rsh(n, uint(half.Bits())))}
			}
			return lanesOf(b, b.Value(ir.BitCast, ir.Vector(2, half), b.frozen(v)))
		},
		together: func(b builder, _ ir.Type, parts []*ir.Value) *ir.Value {
			return b.Value(ir.BitCast, whole, vectorOf(b, ir.Vector(2, half), parts))
		},
	}
}

func halve(s *sweep, op *ir.Op, half int) *ir.Value {
	t, first := op.Type(), op.Args[0]
	switch op.Code {
	case ir.ZExt, ir.SExt:
		if first.Type.Bits() > half {
			return nil
		}
		low := s.resize(op.Code, s.frozen(first), half)
		if op.Code == ir.ZExt {
			return s.join(t, low, ir.Zero(low.Type))
		}
		return s.join(t, low, s.withConst(ir.AShr, low, half-1))
	case ir.Trunc:
		if t.Bits() > half {
			return nil
		}
		return s.resize(ir.ZExt, s.of(first)[0], t.Bits())
	case ir.Freeze:
		return s.join(t, s.of(first)...)
	case ir.Select:
		cond, yes, no := s.frozen(first), s.of(op.Args[1]), s.of(op.Args[2])
		return s.join(t, s.choose(cond, yes[0], no[0]), s.choose(cond, yes[1], no[1]))
	case ir.ICmp:
		x, y := s.of(first), s.of(op.Args[1])
		lowPred := op.Pred
		if lowPred.IsSigned() {
			lowPred -= ir.SGT - ir.UGT
		}
		return s.choose(s.Compare(ir.EQ, x[1], y[1]), s.Compare(lowPred, x[0], y[0]), s.Compare(op.Pred, x[1], y[1]))
	case ir.Shl, ir.LShr, ir.AShr:
		low, high := s.shiftHalves(op.Code, s.of(first), s.of(op.Args[1])[0])
		return s.join(t, low, high)
	case ir.Add, ir.Sub, ir.Mul, ir.And, ir.Or, ir.Xor:
		low, high := s.combineHalves(op.Code, s.of(first), s.of(op.Args[1]))
		return s.join(t, low, high)
	}
	return nil
}

func (b builder) combineHalves(code ir.Opcode, x, y []*ir.Value) (low, high *ir.Value) {
	low = b.binary(code, x[0], y[0])
	var carry *ir.Value
	switch code {
	case ir.Mul:
		cross := b.binary(ir.Add, b.binary(ir.Mul, x[0], y[1]), b.binary(ir.Mul, x[1], y[0]))
		return low, b.binary(ir.Add, cross, b.highProduct(x[0], y[0]))
	case ir.Add:
		carry = b.Compare(ir.ULT, low, x[0])
	case ir.Sub:
		carry = b.Compare(ir.ULT, x[0], y[0])
	default:
		return low, b.binary(code, x[1], y[1])
	}
	return low, b.binary(code, b.binary(code, x[1], y[1]), b.resize(ir.ZExt, carry, low.Type.Bits()))
}

// highProduct returns the upper half of an unsigned product, by long multiplication with two digits.
func (b builder) highProduct(x, y *ir.Value) *ir.Value {
	digit := x.Type.Bits() / 2
	low := func(v *ir.Value) *ir.Value { return b.binary(ir.And, v, lowOnes(v.Type, digit)) }
	high := func(v *ir.Value) *ir.Value { return b.withConst(ir.LShr, v, digit) }
	mulAdd := func(p, q, r *ir.Value) *ir.Value { return b.binary(ir.Add, b.binary(ir.Mul, p, q), r) }
	x0, x1, y0, y1 := low(x), high(x), low(y), high(y)
	first := mulAdd(x1, y0, high(b.binary(ir.Mul, x0, y0)))
	second := mulAdd(x0, y1, low(first))
	return mulAdd(x1, y1, b.binary(ir.Add, high(first), high(second)))
}

// shiftHalves shifts by the amount within a half, and then by a whole half if the amount says so.
func (b builder) shiftHalves(code ir.Opcode, x []*ir.Value, amount *ir.Value) (low, high *ir.Value) {
	half, zero := amount.Type.Bits(), ir.Zero(amount.Type)
	by := b.withConst(ir.And, amount, half-1)
	far := b.Compare(ir.NE, b.withConst(ir.And, amount, half), zero)
	// What crosses between the halves moves in two steps, since a shift by the whole width is poison.
	crossing := func(back ir.Opcode, v *ir.Value) *ir.Value {
		return b.binary(back, b.withConst(back, v, 1), b.withConst(ir.Xor, by, half-1))
	}
	if code == ir.Shl {
		low, high = b.binary(ir.Shl, x[0], by), b.binary(ir.Or, b.binary(ir.Shl, x[1], by), crossing(ir.LShr, x[0]))
		return b.choose(far, zero, low), b.choose(far, low, high)
	}
	low, high = b.binary(ir.Or, b.binary(ir.LShr, x[0], by), crossing(ir.Shl, x[1])), b.binary(code, x[1], by)
	fill := zero
	if code == ir.AShr {
		fill = b.withConst(ir.AShr, x[1], half-1)
	}
	return b.choose(far, high, low), b.choose(far, fill, high)
}
