package interp

import (
	"math/big"
	"math/bits"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// poisonAtEdge stands for the true flag of abs, ctlz and cttz.
const poisonAtEdge = ir.Exact

func (m *Machine) integer(in *instr, r []Cell) {
	for i := range in.lanes {
		a, b, c := &r[in.a+i], &r[in.b+i], &r[in.c+i]
		if m.Compared != nil && in.code == ir.ICmp {
			m.Compared(in.op, a.Bits, b.Bits)
		}
		if uint64(a.State|b.State|c.State)|a.Loose|b.Loose|c.Loose != 0 {
			r[in.dst+i] = m.looseInteger(in, *a, *b, *c)
			continue
		}
		value, poison := evalInteger(in, a.Bits, b.Bits, c.Bits)
		if poison {
			r[in.dst+i] = Cell{State: Poison}
		} else {
			r[in.dst+i] = Cell{Bits: value}
		}
	}
}

func (m *Machine) divide(in *instr, r []Cell) {
	signed := in.code == ir.SDiv || in.code == ir.SRem
	for i := range in.lanes {
		a, b := m.settle(r[in.a+i]), m.settle(r[in.b+i])
		allOnes, least := Mask(in.width), signBit(in.width)
		switch {
		case b.Is(Poison) || b.Bits == 0:
			m.undefinedBy(b, "division by zero or poison")
			return
		case signed && b.Bits == allOnes && a.Bits == least && !a.Is(Poison):
			m.undefinedBy(Cell{State: a.State | b.State}, "signed division overflows")
			return
		case signed && b.Bits == allOnes && a.Is(Poison) && m.source:
			m.undefined("signed division of poison by -1")
			return
		case b.Is(MayPoison) || b.least() == 0,
			signed && b.most() == allOnes && m.source && (a.Is(Poison|MayPoison) || (a.Bits^least)&^a.Loose == 0):
			m.doubt(m.Nondeterminism)
		}
		r[in.dst+i] = m.looseInteger(in, a, b, a)
	}
}

// evalInteger computes one lane of at most 64 bits. A divisor is not zero.
func evalInteger(in *instr, a, b, c uint64) (value uint64, poison bool) {
	w, flags := in.width, in.flags
	mask := Mask(w)
	switch in.code {
	case ir.Add:
		value = (a + b) & mask
		return value, flags.Has(ir.NUW) && value < a || flags.Has(ir.NSW) && (a^value)&(b^value)&signBit(w) != 0
	case ir.Sub:
		value = (a - b) & mask
		return value, flags.Has(ir.NUW) && a < b || flags.Has(ir.NSW) && (a^b)&(a^value)&signBit(w) != 0
	case ir.Mul:
		return a * b & mask, flags.Has(ir.NUW) && unsignedMulWraps(a, b, w) || flags.Has(ir.NSW) && signedMulWraps(a, b, w)
	case ir.And:
		return a & b, false
	case ir.Or:
		return a | b, flags.Has(ir.Disjoint) && a&b != 0
	case ir.Xor:
		return a ^ b, false
	case ir.Shl:
		value = a << b & mask
		return value, b >= uint64(w) || flags.Has(ir.NUW) && value>>b != a || flags.Has(ir.NSW) && Signed(value, w)>>b != Signed(a, w)
	case ir.LShr:
		return a >> b, b >= uint64(w) || flags.Has(ir.Exact) && a>>b<<b != a
	case ir.AShr:
		return uint64(Signed(a, w)>>b) & mask, b >= uint64(w) || flags.Has(ir.Exact) && a>>b<<b != a
	case ir.ICmp:
		return bit(holds(in.pred, a, b, w)), flags.Has(ir.SameSign) && (a^b)&signBit(w) != 0
	case ir.Trunc:
		value = a & Mask(in.toWidth)
		return value, flags.Has(ir.NUW) && value != a || flags.Has(ir.NSW) && Signed(value, in.toWidth) != Signed(a, w)
	case ir.ZExt:
		return a, flags.Has(ir.NNeg) && a&signBit(w) != 0
	case ir.SExt:
		return uint64(Signed(a, w)) & Mask(in.toWidth), false
	case ir.UDiv:
		return a / b, flags.Has(ir.Exact) && a%b != 0
	case ir.URem:
		return a % b, false
	case ir.SDiv:
		return uint64(Signed(a, w)/Signed(b, w)) & mask, flags.Has(ir.Exact) && Signed(a, w)%Signed(b, w) != 0
	case ir.SRem:
		return uint64(Signed(a, w)%Signed(b, w)) & mask, false
	}
	return evalIntrinsic(in, a, b, c)
}

func evalIntrinsic(in *instr, a, b, c uint64) (value uint64, poison bool) {
	w, atEdge := in.width, in.flags.Has(poisonAtEdge)
	mask, sign := Mask(w), signBit(w)
	switch in.code {
	case ir.SMax:
		return max(a^sign, b^sign) ^ sign, false
	case ir.SMin:
		return min(a^sign, b^sign) ^ sign, false
	case ir.UMax:
		return max(a, b), false
	case ir.UMin:
		return min(a, b), false
	case ir.Abs:
		if a&sign != 0 {
			return -a & mask, atEdge && a == sign
		}
		return a, false
	case ir.Ctlz:
		return uint64(int(w) - bits.Len64(a)), atEdge && a == 0
	case ir.Cttz:
		return uint64(min(int(w), bits.TrailingZeros64(a))), atEdge && a == 0
	case ir.Ctpop:
		return uint64(bits.OnesCount64(a)), false
	case ir.BSwap:
		return bits.ReverseBytes64(a) >> (64 - w), false
	case ir.BitReverse:
		return bits.Reverse64(a) >> (64 - w), false
	case ir.FShl:
		c %= uint64(w)
		return (a<<c | b>>(uint64(w)-c)) & mask, false
	case ir.FShr:
		c %= uint64(w)
		return (a<<(uint64(w)-c) | b>>c) & mask, false
	case ir.SCmp:
		return (bit(a^sign > b^sign) - bit(a^sign < b^sign)) & Mask(in.toWidth), false
	case ir.UCmp:
		return (bit(a > b) - bit(a < b)) & Mask(in.toWidth), false
	case ir.SMulOverflow:
		return bit(signedMulWraps(a, b, w)), false
	case ir.UMulOverflow:
		return bit(unsignedMulWraps(a, b, w)), false
	case ir.SAddSat, ir.UAddSat, ir.SSubSat, ir.USubSat, ir.SShlSat, ir.UShlSat,
		ir.SAddOverflow, ir.UAddOverflow, ir.SSubOverflow, ir.USubOverflow:
		return evalOverflowing(in.code, a, b, w)
	}
	// The rest are too rare to need a fast form.
	n, poison := evalWide(in, new(big.Int).SetUint64(a), new(big.Int).SetUint64(b), new(big.Int).SetUint64(c))
	return n.And(n, new(big.Int).SetUint64(Mask(in.toWidth))).Uint64(), poison
}

// evalOverflowing computes the saturating operations, and the overflow bit of an addition or subtraction.
func evalOverflowing(code ir.Opcode, a, b uint64, w uint32) (value uint64, poison bool) {
	limit := signBit(w) - bit(a&signBit(w) == 0)
	wrapping := instr{width: w, flags: ir.NSW}
	switch code {
	case ir.SAddSat, ir.SAddOverflow:
		wrapping.code = ir.Add
	case ir.SSubSat, ir.SSubOverflow:
		wrapping.code = ir.Sub
	case ir.SShlSat:
		wrapping.code = ir.Shl
	case ir.UAddSat, ir.UAddOverflow:
		wrapping.code, wrapping.flags, limit = ir.Add, ir.NUW, Mask(w)
	case ir.USubSat, ir.USubOverflow:
		wrapping.code, wrapping.flags, limit = ir.Sub, ir.NUW, 0
	default:
		wrapping.code, wrapping.flags, limit = ir.Shl, ir.NUW, Mask(w)
	}
	value, wraps := evalInteger(&wrapping, a, b, 0)
	switch {
	case code.Form() == ir.IntOverflow:
		return bit(wraps), false
	case wraps:
		return limit, wrapping.code == ir.Shl && b >= uint64(w)
	}
	return value, false
}

func unsignedMulWraps(a, b uint64, w uint32) bool {
	high, low := bits.Mul64(a, b)
	return high != 0 || low > Mask(w)
}

func signedMulWraps(a, b uint64, w uint32) bool {
	x, y := Signed(a, w), Signed(b, w)
	high, low := bits.Mul64(uint64(x), uint64(y))
	high -= uint64(x>>63&y) + uint64(y>>63&x)
	return int64(high) != int64(low)>>63 || Signed(low, w) != int64(low)
}

func holds(p ir.Predicate, a, b uint64, w uint32) bool {
	if p.IsSigned() {
		a, b = a^signBit(w), b^signBit(w)
	}
	switch p {
	case ir.EQ:
		return a == b
	case ir.NE:
		return a != b
	case ir.UGT, ir.SGT:
		return a > b
	case ir.UGE, ir.SGE:
		return a >= b
	case ir.ULT, ir.SLT:
		return a < b
	}
	return a <= b
}
