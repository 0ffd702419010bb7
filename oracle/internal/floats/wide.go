package floats

import (
	"math/big"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Wide is a format that a float64 cannot hold: x86_fp80 or fp128. Both have 15 bits of exponent. Numbers are given
// by their bits, and a nil *big.Float stands for a NaN. The zero Wide stands for none.
type Wide struct {
	// Precision counts the bits of the significand, of which the format stores the leading one if Explicit is set.
	Precision uint8
	Explicit  bool
}

const (
	wideBias     = 1<<14 - 1
	wideExponent = 1<<15 - 1
)

// WideOf returns the format of a type or of its lanes, or the zero Wide.
func WideOf(t ir.Type) Wide {
	if t.Kind() != ir.WideFloatKind {
		return Wide{}
	}
	switch t.Name() {
	case "x86_fp80":
		return Wide{64, true}
	case "fp128":
		return Wide{113, false}
	}
	return Wide{}
}

// Exists reports whether w is a format.
func (w Wide) Exists() bool { return w.Precision != 0 }

// stored returns how many bits lie below the exponent.
func (w Wide) stored() uint {
	if w.Explicit {
		return uint(w.Precision)
	}
	return uint(w.Precision) - 1
}

// SignBit returns the number of the sign bit.
func (w Wide) SignBit() int { return int(w.stored()) + 15 }

// QuietBit returns the number of the bit that makes a NaN quiet.
func (w Wide) QuietBit() int { return int(w.Precision) - 2 }

// fields returns the biased exponent, and the significand without its leading bit.
func (w Wide) fields(x *big.Int) (exponent int, fraction *big.Int) {
	exponent = int(new(big.Int).Rsh(x, w.stored()).Int64() & wideExponent)
	above := new(big.Int).Rsh(x, uint(w.Precision)-1)
	return exponent, above.Xor(x, above.Lsh(above, uint(w.Precision)-1))
}

// IsCanonical reports whether the leading bit agrees with the exponent. Processors and compilers differ on the others.
func (w Wide) IsCanonical(x *big.Int) bool {
	exponent, _ := w.fields(x)
	return !w.Explicit || (exponent != 0) == (x.Bit(int(w.Precision)-1) == 1)
}

// Class returns the one class of x.
func (w Wide) Class(x *big.Int) Class {
	exponent, fraction := w.fields(x)
	steps := 2
	switch {
	case exponent == wideExponent && fraction.Sign() == 0:
		steps = 3
	case exponent == wideExponent && x.Bit(w.QuietBit()) == 0:
		return SignalingNaN
	case exponent == wideExponent:
		return QuietNaN
	case exponent == 0:
		steps = fraction.Sign()
	}
	if x.Bit(w.SignBit()) == 1 {
		return NegativeZero >> steps
	}
	return PositiveZero << steps
}

// Value returns the number that x encodes.
func (w Wide) Value(x *big.Int) *big.Float {
	exponent, significand := w.fields(x)
	v := new(big.Float)
	switch {
	case exponent == wideExponent && significand.Sign() != 0:
		return nil
	case exponent == wideExponent:
		v.SetInf(false)
	default:
		significand.SetBit(significand, int(w.Precision)-1, uint(min(exponent, 1)))
		v.SetMantExp(v.SetInt(significand), max(exponent, 1)-wideBias-int(w.Precision)+1)
	}
	if x.Bit(w.SignBit()) == 1 {
		v.Neg(v)
	}
	return v
}

// Round returns the encoding nearest to v, with ties to even. A NaN is positive and quiet, and has no payload.
func (w Wide) Round(v *big.Float) *big.Int {
	top := int(w.Precision) - 1
	exponent, significand := 0, new(big.Int)
	if v != nil && !v.IsInf() && v.Sign() != 0 {
		exponent = max(v.MantExp(nil)-1+wideBias, 1)
		scaled := new(big.Float).SetMantExp(v, top-exponent+wideBias)
		ToInteger(scaled.Abs(scaled), big.ToNearestEven).Int(significand)
		// Rounding may carry into the next power of two, and a subnormal number has no leading bit.
		carry := significand.Bit(top + 1)
		significand.Rsh(significand, carry)
		exponent = (exponent + int(carry)) * int(significand.Bit(top))
	}
	if v == nil || v.IsInf() || exponent >= wideExponent {
		exponent = wideExponent
		significand.Lsh(big.NewInt(1), uint(top))
	}
	if !w.Explicit {
		significand.SetBit(significand, top, 0)
	}
	x := significand.Or(significand, new(big.Int).Lsh(big.NewInt(int64(exponent)), w.stored()))
	switch {
	case v == nil:
		x.SetBit(x, w.QuietBit(), 1)
	case v.Signbit():
		x.SetBit(x, w.SignBit(), 1)
	}
	return x
}

// ToInteger rounds a number to an integer, and keeps its sign.
func ToInteger(v *big.Float, mode big.RoundingMode) *big.Float {
	if v.IsInf() || v.IsInt() {
		return v
	}
	// Adding a power of two, of the same sign, gives even a fraction bits above the point, and moves no tie.
	places := max(v.MantExp(nil), 0) + 1
	offset := new(big.Float).SetMantExp(big.NewFloat(float64(v.Sign())), places)
	rounded := new(big.Float).SetPrec(uint(places)+1).SetMode(mode).Add(v, offset)
	rounded.SetMode(big.ToNearestEven).Sub(rounded, offset)
	if rounded.Signbit() != v.Signbit() {
		rounded.Neg(rounded)
	}
	return rounded
}

// workingPrecision holds a product exactly. It is so far above the precision of a format that rounding a sum, a
// quotient or a square root twice gives what rounding it once does.
const workingPrecision = 4 * 113

// Arithmetic returns the result of an operation on numbers that are not NaN, to be rounded by [Wide.Round].
func Arithmetic(code ir.Opcode, a, b, c *big.Float) *big.Float {
	z := new(big.Float).SetPrec(workingPrecision)
	switch code {
	case ir.FSub:
		return Arithmetic(ir.FAdd, a, z.Neg(b), nil)
	case ir.FAdd:
		if a.IsInf() && b.IsInf() && a.Signbit() != b.Signbit() {
			return nil
		}
		return toOdd(z.SetMode(big.ToZero).Add(a, b))
	case ir.FMul:
		if a.IsInf() && b.Sign() == 0 || a.Sign() == 0 && b.IsInf() {
			return nil
		}
		return z.Mul(a, b)
	case ir.FDiv:
		if a.IsInf() && b.IsInf() || a.Sign() == 0 && b.Sign() == 0 {
			return nil
		}
		return z.Quo(a, b)
	case ir.FRem:
		return remainder(a, b)
	case ir.FMA:
		product := Arithmetic(ir.FMul, a, b, nil)
		if product != nil {
			return Arithmetic(ir.FAdd, product, c, nil)
		}
		return nil
	case ir.Sqrt:
		if a.Sign() < 0 {
			return nil
		}
		return z.Sqrt(a)
	case ir.Floor:
		return ToInteger(a, big.ToNegativeInf)
	case ir.Ceil:
		return ToInteger(a, big.ToPositiveInf)
	case ir.FTrunc:
		return ToInteger(a, big.ToZero)
	case ir.Round:
		return ToInteger(a, big.ToNearestAway)
	case ir.Rint, ir.NearbyInt, ir.RoundEven:
		return ToInteger(a, big.ToNearestEven)
	}
	return a
}

// toOdd puts one more bit behind a number that was rounded towards zero, if that lost anything.
func toOdd(v *big.Float) *big.Float {
	if v.Acc() == big.Exact {
		return v
	}
	precision := v.Prec() + 1
	sticky := new(big.Float).SetMantExp(big.NewFloat(float64(v.Sign())), v.MantExp(nil)-int(precision))
	return v.SetPrec(precision).Add(v, sticky)
}

func remainder(a, b *big.Float) *big.Float {
	switch {
	case a.IsInf() || b.Sign() == 0:
		return nil
	case b.IsInf() || a.Sign() == 0:
		return a
	}
	scale := workingPrecision - min(a.MantExp(nil), b.MantExp(nil))
	x, _ := new(big.Float).SetMantExp(a, scale).Int(nil)
	y, _ := new(big.Float).SetMantExp(b, scale).Int(nil)
	rest := new(big.Float).SetInt(x.Rem(x.Abs(x), y))
	if a.Signbit() {
		rest.Neg(rest)
	}
	return rest.SetMantExp(rest, -scale)
}

// Big returns the number that x encodes, or nil for a NaN.
func (f Format) Big(x uint64) *big.Float {
	if f.IsNaN(x) {
		return nil
	}
	return big.NewFloat(f.Value(x))
}

// RoundBig is [Format.Round] for a number of any precision.
func (f Format) RoundBig(v *big.Float) uint64 {
	if v == nil {
		return f.NaN()
	}
	if f.Fraction != doubleFraction {
		v = toOdd(new(big.Float).SetPrec(doubleFraction).SetMode(big.ToZero).Set(v))
	}
	nearest, _ := v.Float64()
	return f.Round(nearest)
}
