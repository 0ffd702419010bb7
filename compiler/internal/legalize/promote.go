package legalize

import "github.com/fixpoint/fixpoint/internal/ir"

// promoter represents an integer by a wider one, of 32 bits or a higher power of two, whose extra bits are zero.
func (l Legalizer) promoter() scheme {
	return scheme{
		name: "promote", rewrite: l.promote,
		takes: func(t ir.Type) bool {
			return t.IsInt() && !t.IsVector() && t.Bits() <= maxBits && promoted(t.Bits()) != t.Bits()
		},
		apart: func(b builder, v *ir.Value) []*ir.Value {
			width := promoted(v.Type.Bits())
			if v.Kind == ir.ConstInt {
				return []*ir.Value{ir.BigConst(ir.Int(width), v.BigUnsigned())}
			}
			return []*ir.Value{b.resize(ir.ZExt, v, width)}
		},
		together: func(b builder, t ir.Type, parts []*ir.Value) *ir.Value { return b.Value(ir.Trunc, t, parts[0]) },
	}
}

func promoted(width int) int {
	if width == 1 {
		return 1
	}
	return max(32, powerOfTwo(width))
}

func isSigned(op *ir.Op) bool {
	return op.Code == ir.SDiv || op.Code == ir.SRem || op.Code == ir.AShr || op.Code == ir.SExt || op.Pred.IsSigned()
}

func (l Legalizer) promote(s *sweep, op *ir.Op) *ir.Value {
	signed, width := l.Signed(op), op.Type().Bits()
	operand := func(i int) *ir.Value {
		x := s.of(op.Args[i])[0]
		extra := x.Type.Bits() - op.Args[i].Type.Bits()
		if signed && extra > 0 && (i == 0 || op.Code != ir.AShr) {
			return s.withConst(ir.AShr, s.withConst(ir.Shl, x, extra), extra)
		}
		return x
	}
	var v *ir.Value
	switch {
	case width > maxBits || op.Code.Is(ir.Intrinsic):
		return nil
	case op.Code == ir.ICmp:
		return s.Compare(op.Pred, operand(0), operand(1))
	case op.Code == ir.Select:
		return s.join(op.Type(), s.choose(op.Args[0], operand(1), operand(2)))
	case op.Code == ir.ZExt:
		return s.join(op.Type(), s.resize(ir.ZExt, operand(0), promoted(width)))
	case op.Code == ir.SExt || op.Code == ir.Trunc:
		v = s.resize(ir.SExt, operand(0), promoted(width))
	case op.Code == ir.Freeze:
		v = s.frozen(operand(0))
	case op.Code.Form() == ir.IntBinary:
		v = s.binary(op.Code, operand(0), operand(1))
	default:
		return nil
	}
	if mayCarry(op.Code) && v.Type.Bits() > width {
		v = s.binary(ir.And, v, lowOnes(v.Type, width))
	}
	return s.join(op.Type(), v)
}

// mayCarry reports whether an operation can set bits above those that its operands have.
func mayCarry(code ir.Opcode) bool {
	switch code {
	case ir.And, ir.Or, ir.Xor, ir.LShr, ir.UDiv, ir.URem:
		return false
	}
	return true
}
