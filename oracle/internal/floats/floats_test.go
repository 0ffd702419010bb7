package floats

import (
	"math"
	"math/big"
	"math/rand/v2"
	"sort"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
)

func narrowFormats() []Format { return []Format{Of(ir.HalfKind), Of(ir.BFloatKind), Of(ir.FloatKind)} }

// nearest finds the encoding of an exact positive number by searching all encodings, which are in order.
func nearest(f Format, exact *big.Rat) uint64 {
	value := func(bits uint64) *big.Rat {
		if bits == f.Inf() {
			return new(big.Rat).SetFloat64(math.Ldexp(1, f.bias()+1))
		}
		return new(big.Rat).SetFloat64(f.Value(bits))
	}
	above := uint64(sort.Search(int(f.Inf()), func(bits int) bool { return value(uint64(bits)).Cmp(exact) > 0 }))
	middle := new(big.Rat).Add(value(above-1), value(above))
	side := exact.Cmp(middle.Quo(middle, big.NewRat(2, 1)))
	if side < 0 || side == 0 && above%2 == 1 {
		return above - 1
	}
	return above
}

func TestKnownEncodings(t *testing.T) {
	half, brain := Of(ir.HalfKind), Of(ir.BFloatKind)
	for _, c := range []struct {
		f     Format
		value float64
		bits  uint64
		class Class
	}{
		{half, 1, 0x3c00, PositiveNormal},
		{half, -65504, 0xfbff, NegativeNormal},
		{half, 0x1p-24, 1, PositiveSubnormal},
		{half, math.Inf(-1), 0xfc00, NegativeInf},
		{brain, 1.5, 0x3fc0, PositiveNormal},
		{brain, math.Copysign(0, -1), 0x8000, NegativeZero},
	} {
		if c.f.Round(c.value) != c.bits || c.f.Value(c.bits) != c.value || c.f.Class(c.bits) != c.class {
			t.Errorf("%+v: got %#x, %v and class %b", c, c.f.Round(c.value), c.f.Value(c.bits), c.f.Class(c.bits))
		}
	}
}

func TestResultsAreRoundedOnce(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for _, f := range narrowFormats() {
		// Short significands make ties, where rounding twice shows.
		operand := func() float64 { return f.Value(r.Uint64N(f.Inf()) &^ (r.Uint64() & (f.Quiet() - 1))) }
		for range 1500 {
			a, b, c := operand(), operand(), operand()
			exact := new(big.Rat).Mul(new(big.Rat).SetFloat64(a), new(big.Rat).SetFloat64(b))
			got, want := f.FMA(a, b, c), nearest(f, exact.Add(exact, new(big.Rat).SetFloat64(c)))
			if got != want {
				t.Fatalf("%v: fma(%x, %x, %x) = %#x, want %#x", f, a, b, c, got, want)
			}
			top := r.IntN(64)
			n := 1<<top | uint64(1)<<top>>(f.Fraction+1) | r.Uint64N(2)
			want = nearest(f, new(big.Rat).SetUint64(n))
			got, wide := f.FromUint(n), f.FromBig(new(big.Int).SetUint64(n))
			if got != want || wide != want {
				t.Fatalf("%v: %#x converts to %#x and %#x, want %#x", f, n, got, wide, want)
			}
		}
	}
}
