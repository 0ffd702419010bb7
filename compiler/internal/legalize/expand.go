package legalize

import (
	"math/big"
	"math/bits"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// expander replaces the intrinsics on scalar integers by plain arithmetic of the same width.
func expander() scheme { return scheme{name: "expand", rewrite: expand} }

var minMaxTests = map[ir.Opcode]ir.Predicate{ir.SMax: ir.SGT, ir.SMin: ir.SLT, ir.UMax: ir.UGT, ir.UMin: ir.ULT}

func expand(s *sweep, op *ir.Op) *ir.Value {
	t := op.Args[0].Type
	if !t.IsInt() || t.IsVector() || t.Bits() > maxBits/2 {
		return nil
	}
	var args [3]*ir.Value
	for i, arg := range op.Args {
		args[i] = s.frozen(arg)
	}
	x, y := args[0], args[1]
	switch op.Code {
	case ir.SMax, ir.SMin, ir.UMax, ir.UMin:
		return s.choose(s.Compare(minMaxTests[op.Code], x, y), x, y)
	case ir.Abs:
		return s.choose(s.negative(x), s.binary(ir.Sub, ir.Zero(t), x), x)
	case ir.SCmp:
		return s.threeWay(ir.SGT, x, y, op.Type().Bits())
	case ir.UCmp:
		return s.threeWay(ir.UGT, x, y, op.Type().Bits())
	case ir.Ctpop:
		return s.countOnes(x)
	case ir.Cttz:
		return s.countOnes(s.binary(ir.And, s.withConst(ir.Xor, x, -1), s.withConst(ir.Add, x, -1)))
	case ir.Ctlz:
		for by := 1; by < t.Bits(); by *= 2 {
			x = s.binary(ir.Or, x, s.withConst(ir.LShr, x, by))
		}
		return s.countOnes(s.withConst(ir.Xor, x, -1))
	case ir.BSwap:
		return s.reverse(x, 8)
	case ir.BitReverse:
		return s.reverse(x, 1)
	case ir.FShl, ir.FShr:
		return s.funnel(op.Code, x, y, args[2])
	case ir.UAddSat, ir.UShlSat:
		result, overflowed := s.checked(op.Code, x, y)
		return s.choose(overflowed, ir.IntConst(t, -1), result)
	case ir.USubSat:
		result, overflowed := s.checked(op.Code, x, y)
		return s.choose(overflowed, ir.Zero(t), result)
	case ir.SAddSat, ir.SSubSat, ir.SShlSat:
		result, overflowed := s.checked(op.Code, x, y)
		limit := s.binary(ir.Xor, s.withConst(ir.AShr, x, t.Bits()-1), lowOnes(t, t.Bits()-1))
		return s.choose(overflowed, limit, result)
	}
	if op.Code.Form() != ir.IntOverflow {
		return nil // instruction selection refuses it
	}
	return s.pair(s.checked(op.Code, x, y))
}

func (b builder) negative(x *ir.Value) *ir.Value { return b.Compare(ir.SLT, x, ir.Zero(x.Type)) }

func (b builder) threeWay(greater ir.Predicate, x, y *ir.Value, width int) *ir.Value {
	return b.binary(ir.Sub, b.resize(ir.ZExt, b.Compare(greater, x, y), width), b.resize(ir.ZExt, b.Compare(greater, y, x), width))
}

// checked returns the wrapped result of a saturating or an overflow intrinsic, and whether it wrapped.
func (b builder) checked(code ir.Opcode, x, y *ir.Value) (result, overflowed *ir.Value) {
	switch code {
	case ir.UAddSat, ir.UAddOverflow:
		result = b.binary(ir.Add, x, y)
		return result, b.Compare(ir.ULT, result, x)
	case ir.USubSat, ir.USubOverflow:
		return b.binary(ir.Sub, x, y), b.Compare(ir.ULT, x, y)
	case ir.SAddSat, ir.SAddOverflow:
		result = b.binary(ir.Add, x, y)
		return result, b.binary(ir.Xor, b.Compare(ir.SLT, result, x), b.negative(y))
	case ir.SSubSat, ir.SSubOverflow:
		result = b.binary(ir.Sub, x, y)
		return result, b.binary(ir.Xor, b.Compare(ir.SGT, result, x), b.negative(y))
	case ir.UShlSat:
		result = b.binary(ir.Shl, x, y)
		return result, b.Compare(ir.NE, b.binary(ir.LShr, result, y), x)
	case ir.SShlSat:
		result = b.binary(ir.Shl, x, y)
		return result, b.Compare(ir.NE, b.binary(ir.AShr, result, y), x)
	}
	extend, width := ir.ZExt, x.Type.Bits()
	if code == ir.SMulOverflow {
		extend = ir.SExt
	}
	product := b.binary(ir.Mul, b.resize(extend, x, 2*width), b.resize(extend, y, 2*width))
	result = b.resize(extend, product, width)
	return result, b.Compare(ir.NE, b.resize(extend, result, 2*width), product)
}

// stripes returns the constant of alternating runs of ones and zeros, with ones at the low end.
func stripes(t ir.Type, run int) *ir.Value {
	n := new(big.Int)
	for i := range t.Bits() {
		n.SetBit(n, i, uint(1-i/run%2))
	}
	return ir.BigConst(t, n)
}

func (b builder) countOnes(x *ir.Value) *ir.Value {
	for run := 1; run < x.Type.Bits(); run *= 2 {
		mask := stripes(x.Type, run)
		x = b.binary(ir.Add, b.binary(ir.And, x, mask), b.binary(ir.And, b.withConst(ir.LShr, x, run), mask))
	}
	return x
}

func powerOfTwo(atLeast int) int { return 1 << bits.Len(uint(atLeast-1)) }

// reverse puts the groups of unit bits in the opposite order.
func (b builder) reverse(x *ir.Value, unit int) *ir.Value {
	width, padded := x.Type.Bits(), powerOfTwo(x.Type.Bits())
	x = b.resize(ir.ZExt, x, padded)
	for run := unit; run < padded; run *= 2 {
		mask := stripes(x.Type, run)
		x = b.binary(ir.Or, b.withConst(ir.Shl, b.binary(ir.And, x, mask), run), b.binary(ir.And, b.withConst(ir.LShr, x, run), mask))
	}
	return b.resize(ir.ZExt, b.withConst(ir.LShr, x, padded-width), width)
}

func (b builder) funnel(code ir.Opcode, high, low, amount *ir.Value) *ir.Value {
	t := high.Type
	width := t.Bits()
	if width == powerOfTwo(width) {
		amount = b.withConst(ir.And, amount, width-1)
	} else {
		amount = b.withConst(ir.URem, amount, width)
	}
	left, right := amount, b.binary(ir.Sub, ir.IntConst(t, int64(width)), amount)
	whole := high
	if code == ir.FShr {
		left, right, whole = right, left, low
	}
	mixed := b.binary(ir.Or, b.binary(ir.Shl, high, left), b.binary(ir.LShr, low, right))
	return b.choose(b.Compare(ir.EQ, amount, ir.Zero(t)), whole, mixed)
}
