package llvm

import (
	"math"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
)

const (
	doubleFraction = 52
	doubleExponent = 0x7ff
)

// floatLayout returns the width of the fraction, and the exponent field with all bits set.
func floatLayout(t ir.Type) (fraction int, exponent uint64) {
	switch t.Kind() {
	case ir.HalfKind:
		return 10, 0x1f
	case ir.BFloatKind:
		return 7, 0xff
	case ir.FloatKind:
		return 23, 0xff
	}
	return doubleFraction, doubleExponent
}

// narrow converts the bits of a double, which is how LLVM spells every float, if that loses nothing.
func narrow(double uint64, t ir.Type) (bits uint64, exact bool) {
	if t.Kind() == ir.DoubleKind {
		return double, true
	}
	fraction, top := floatLayout(t)
	sign := double >> 63 << (t.Bits() - 1)
	payload, lost := double&(1<<doubleFraction-1), doubleFraction-fraction
	if double>>doubleFraction&doubleExponent == doubleExponent {
		return sign | top<<fraction | payload>>lost, payload&(1<<lost-1) == 0
	}
	magnitude := math.Abs(math.Float64frombits(double))
	if magnitude == 0 {
		return sign, true
	}
	bias := int(top / 2)
	exponent := max(math.Ilogb(magnitude), 1-bias)
	units := math.Ldexp(magnitude, fraction-exponent)
	// A normal number's leading one carries into the exponent field.
	return sign | (uint64(exponent+bias-1)<<fraction + uint64(units)), exponent <= bias && units == math.Trunc(units)
}

// widen returns the bits of the double that spells a float. Converting a NaN in hardware would quiet it.
func widen(bits uint32) uint64 {
	if f := float64(math.Float32frombits(bits)); !math.IsNaN(f) {
		return math.Float64bits(f)
	}
	return uint64(bits>>31)<<63 | doubleExponent<<doubleFraction | uint64(bits&(1<<23-1))<<(doubleFraction-23)
}

func appendFloat(b []byte, t ir.Type, bits uint64) []byte {
	switch t.Kind() {
	case ir.HalfKind:
		return appendHex(append(b, "0xH"...), bits, 4)
	case ir.BFloatKind:
		return appendHex(append(b, "0xR"...), bits, 4)
	case ir.FloatKind:
		bits = widen(uint32(bits))
	}
	if f := math.Float64frombits(bits); !math.IsNaN(f) && !math.IsInf(f, 0) {
		decimal := strconv.AppendFloat(b, f, 'e', 6, 64)
		if back, err := strconv.ParseFloat(string(decimal[len(b):]), 64); err == nil && back == f {
			return decimal
		}
	}
	return appendHex(append(b, "0x"...), bits, 16)
}
