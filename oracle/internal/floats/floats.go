// Package floats does bit-exact IEEE arithmetic in half, bfloat, float and double.
//
// A number of any of these formats is held exactly by a float64. The narrow formats have less than half of
// its precision, so rounding the float64 result of +, -, *, / or a square root once more gives the correctly
// rounded one. Other operations round to odd first.
package floats

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Format is a binary format, given by the widths of its fields. The zero Format stands for none.
type Format struct{ Exponent, Fraction uint8 }

const (
	singleFraction = 23
	doubleFraction = 52
)

// Of returns the format of a kind of type, or the zero Format.
func Of(kind ir.TypeKind) Format {
	switch kind {
	case ir.HalfKind:
		return Format{5, 10}
	case ir.BFloatKind:
		return Format{8, 7}
	case ir.FloatKind:
		return Format{8, singleFraction}
	case ir.DoubleKind:
		return Format{11, doubleFraction}
	}
	return Format{}
}

// Exists reports whether f is a format.
func (f Format) Exists() bool { return f.Exponent != 0 }

// Sign returns the sign bit.
func (f Format) Sign() uint64 { return 1 << (f.Exponent + f.Fraction) }

// All returns every bit of the format.
func (f Format) All() uint64 { return f.Sign()<<1 - 1 }

// Inf returns positive infinity, which is also the mask of the exponent.
func (f Format) Inf() uint64 { return f.Sign() - 1<<f.Fraction }

// Quiet returns the bit that makes a NaN quiet.
func (f Format) Quiet() uint64 { return 1 << (f.Fraction - 1) }

// NaN returns the positive quiet NaN without payload.
func (f Format) NaN() uint64 { return f.Inf() | f.Quiet() }

// IsNaN reports whether x is a NaN.
func (f Format) IsNaN(x uint64) bool { return x&^f.Sign() > f.Inf() }

// IsInf reports whether x is an infinity.
func (f Format) IsInf(x uint64) bool { return x&^f.Sign() == f.Inf() }

// IsZero reports whether x is a zero of either sign.
func (f Format) IsZero(x uint64) bool { return x&^f.Sign() == 0 }

// IsSubnormal reports whether x lies between zero and the least normal number.
func (f Format) IsSubnormal(x uint64) bool { return x&f.Inf() == 0 && !f.IsZero(x) }

// Class is a set of classes of numbers, with the bits that llvm.is.fpclass uses.
type Class uint16

// The classes.
const (
	SignalingNaN Class = 1 << iota
	QuietNaN
	NegativeInf
	NegativeNormal
	NegativeSubnormal
	NegativeZero
	PositiveZero
	PositiveSubnormal
	PositiveNormal
	PositiveInf

	AnyNaN = SignalingNaN | QuietNaN
	AnyInf = NegativeInf | PositiveInf
)

// Class returns the one class of x.
func (f Format) Class(x uint64) Class {
	steps := 2
	switch {
	case f.IsNaN(x) && x&f.Quiet() == 0:
		return SignalingNaN
	case f.IsNaN(x):
		return QuietNaN
	case f.IsInf(x):
		steps = 3
	case f.IsZero(x):
		steps = 0
	case f.IsSubnormal(x):
		steps = 1
	}
	if x&f.Sign() != 0 {
		return NegativeZero >> steps
	}
	return PositiveZero << steps
}

func (f Format) bias() int { return 1<<(f.Exponent-1) - 1 }

// Value returns the number that x encodes.
func (f Format) Value(x uint64) float64 {
	switch f.Fraction {
	case doubleFraction:
		return math.Float64frombits(x)
	case singleFraction:
		return float64(math.Float32frombits(uint32(x)))
	}
	if f.IsNaN(x) {
		return math.NaN()
	}
	magnitude := math.Inf(1)
	if !f.IsInf(x) {
		exponent, significand := int(x&f.Inf()>>f.Fraction), x&(1<<f.Fraction-1)
		if exponent > 0 {
			significand |= 1 << f.Fraction
		}
		magnitude = math.Ldexp(float64(significand), max(exponent, 1)-f.bias()-int(f.Fraction))
	}
	if x&f.Sign() != 0 {
		return -magnitude
	}
	return magnitude
}

// Round returns the encoding nearest to v, with ties to even. Every NaN becomes [Format.NaN].
func (f Format) Round(v float64) uint64 {
	switch {
	case math.IsNaN(v):
		return f.NaN()
	case f.Fraction == doubleFraction:
		return math.Float64bits(v)
	case f.Fraction == singleFraction:
		return uint64(math.Float32bits(float32(v)))
	case math.Signbit(v):
		return f.Sign() | f.Round(-v)
	case v == 0:
		return 0
	case math.IsInf(v, 0):
		return f.Inf()
	}
	exponent := max(math.Ilogb(v), 1-f.bias())
	significand := uint64(math.RoundToEven(math.Ldexp(v, int(f.Fraction)-exponent)))
	// The significand's leading bit carries into the exponent.
	return min(uint64(exponent+f.bias()-1)<<f.Fraction+significand, f.Inf())
}

// FMA returns a*b + c, rounded once.
func (f Format) FMA(a, b, c float64) uint64 {
	if f.Fraction == doubleFraction {
		return f.Round(math.FMA(a, b, c))
	}
	product := float64(a * b) // exact
	sum := product + c
	fromC := sum - product
	lost := (product - (sum - fromC)) + (c - fromC)
	if lost != 0 && !math.IsNaN(lost) && math.Float64bits(sum)&1 == 0 {
		sum = math.Nextafter(sum, math.Copysign(math.Inf(1), lost))
	}
	return f.Round(sum)
}

// Ldexp returns v times two to the power n.
func (f Format) Ldexp(v float64, n int64) uint64 {
	reach := int64(3 * f.bias()) // takes any number to zero or to infinity
	return f.Round(math.Ldexp(v, int(min(max(n, -reach), reach))))
}

// FromUint returns the number nearest to n.
func (f Format) FromUint(n uint64) uint64 {
	excess := bits.Len64(n) - (doubleFraction + 1)
	if excess > 0 && f.Fraction != doubleFraction {
		n = roundToOdd(n, excess)
	}
	return f.Round(float64(n))
}

// roundToOdd clears the low bits of n, and sets the lowest bit left if that lost anything.
func roundToOdd(n uint64, low int) uint64 {
	if n&(1<<low-1) != 0 {
		n |= 1 << low
	}
	return n >> low << low
}

// FromBig returns the number nearest to n.
func (f Format) FromBig(n *big.Int) uint64 {
	v, _ := new(big.Float).SetPrec(uint(f.Fraction) + 1).SetInt(n).Float64()
	return f.Round(v)
}
