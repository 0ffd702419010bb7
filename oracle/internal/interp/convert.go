package interp

import (
	"math"
	"math/big"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
)

// convert runs the casts to and from floating-point types.
func (m *Machine) convert(in *instr, r []Cell) {
	for i := range in.lanes {
		switch in.code {
		case ir.FPTrunc, ir.FPExt:
			r[in.dst+i] = m.resize(in, m.floatOperand(in, r[in.a+i]))
		case ir.UIToFP, ir.SIToFP:
			r[in.dst+i] = m.intToFloat(in, r, i)
		default:
			m.floatToInt(in, r, i)
		}
	}
}

func (m *Machine) resize(in *instr, a Cell) Cell {
	from, to := in.format, in.toFormat
	result := m.derived(to.Round(from.Value(a.Bits)), to.All()*bit(a.Loose != 0), a.State)
	if !a.Is(Poison) && isNaN(from, a) {
		result = m.someNaN(from, to, []Cell{a})
	}
	result = m.converted(in, result)
	m.checkSubnormal(to, result)
	return result
}

func (m *Machine) intToFloat(in *instr, r []Cell, i int32) Cell {
	f := in.toFormat
	var value uint64
	var n number
	var negative bool
	if in.width > 64 {
		n = m.number(r, in.a, i, in.width)
		negative = n.value.Bit(int(in.width)-1) == 1
		if in.code == ir.SIToFP {
			n.value = width(in.width).signed(n.value)
		}
		value = f.FromBig(n.value)
	} else {
		a := m.settle(r[in.a+i])
		n, negative = number{state: a.State, loose: a.Loose != 0}, a.Bits&signBit(in.width) != 0
		value = f.FromUint(a.Bits)
		if negative && in.code == ir.SIToFP {
			value = f.Sign() | f.FromUint(-uint64(Signed(a.Bits, in.width)))
		}
	}
	if in.flags.Has(ir.NNeg) {
		n.state |= Poison*State(bit(negative)) | MayPoison*State(bit(n.loose))
	}
	return m.converted(in, m.derived(value, f.All()*bit(n.loose), n.state))
}

// converted applies the fast-math flags of a cast to its result.
func (m *Machine) converted(in *instr, result Cell) Cell {
	if !in.flags.Has(ir.FastMath) {
		return result
	}
	result = m.floatResult(in.toFormat, in.flags, result)
	if in.flags.Has(approximate) {
		result = m.havoc(result, in.toWidth, approximateChoice)
	}
	return result
}

func (m *Machine) floatToInt(in *instr, r []Cell, i int32) {
	f, a := in.format, m.floatOperand(in, r[in.a+i])
	signed := in.code == ir.FPToSI || in.code == ir.FPToSISat
	v := math.Trunc(f.Value(a.Bits))
	low, end := 0.0, math.Ldexp(1, int(in.toWidth))
	if signed {
		low, end = -math.Ldexp(1, int(in.toWidth)-1), math.Ldexp(1, int(in.toWidth)-1)
	}
	n := number{state: a.State, loose: a.Loose != 0 && !isNaN(f, a) && !f.IsZero(a.most())}
	if in.code == ir.FPToSI || in.code == ir.FPToUI {
		n.state |= Poison*State(bit(!(v >= low && v < end) || math.IsInf(v, 0))) | MayPoison*State(bit(n.loose))
	}
	if math.IsNaN(v) {
		v = 0
	}
	if in.toWidth > 64 {
		n.value, _ = big.NewFloat(v).Int(nil)
		if n.value == nil {
			n.value = new(big.Int).Lsh(big.NewInt(int64(math.Copysign(1, v))), uint(in.toWidth))
		}
		n.value, _ = width(in.toWidth).clamp(n.value, signed)
		m.setNumber(r, in.dst, i, in.toWidth, n)
		return
	}
	value := Mask(in.toWidth) >> bit(signed)
	v = max(v, low)
	if v < 0 {
		value = uint64(int64(v)) & Mask(in.toWidth)
	} else if v < end {
		value = uint64(v)
	}
	r[in.dst+i] = m.derived(value, Mask(in.toWidth)*bit(n.loose), n.state)
}

// repack is a bitcast that changes the lanes: a store and a load.
func (m *Machine) repack(in *instr, r []Cell) {
	bytes := m.spareBytes(int(in.shape.Size))
	in.source.Encode(bytes, r[in.a:])
	result := r[in.dst : in.dst+in.shape.cells()]
	in.shape.Decode(result, bytes)
	for i := range result {
		result[i].Object = 0
		if in.toFormat.Exists() {
			result[i].State &^= NaN
		}
	}
}

// splitsFloats reports whether a call takes floats of a narrow format, and gives them back with integers.
func splitsFloats(in *instr) bool {
	return len(in.args) == 1 && floats.Of(in.args[0].Type.Kind()).Exists() && in.shape.cells() == 2*in.lanes
}

// frexp splits numbers into a fraction and an exponent, which may be anything for an infinity or a NaN.
func (m *Machine) frexp(in *instr, args, result []Cell) {
	f, width := floats.Of(in.args[0].Type.Kind()), in.shape.Slots[len(args)].Width
	for i, a := range args {
		a = m.settle(a)
		m.checkSubnormal(f, a)
		fraction, exponent := math.Frexp(f.Value(a.Bits))
		result[i] = m.derived(f.Round(fraction), f.All()*bit(a.Loose != 0), a.State)
		power := m.derived(uint64(exponent)&Mask(width), Mask(width)*bit(a.Loose != 0), a.State)
		if !a.Is(Poison) && isNaN(f, a) {
			result[i] = m.someNaN(f, f, []Cell{a})
		}
		if m.source && !a.Is(Poison) && (f.IsNaN(a.Bits) || f.IsInf(a.Bits)) {
			power = UndefCell(width)
		}
		result[len(args)+i] = power
	}
}
