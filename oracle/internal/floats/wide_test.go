package floats_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
)

func TestWideEncodings(t *testing.T) {
	extended, quad := floats.WideOf(ir.WideFloat("x86_fp80", 80)), floats.WideOf(ir.WideFloat("fp128", 128))
	third := floats.Arithmetic(ir.FDiv, big.NewFloat(1), big.NewFloat(3), nil)
	scaled := func(v float64, power int) *big.Float { return new(big.Float).SetMantExp(big.NewFloat(v), power) }
	for _, c := range []struct {
		format floats.Wide
		value  *big.Float
		want   string
	}{
		{extended, big.NewFloat(-10.25), "c002a400000000000000"},
		{extended, third, "3ffdaaaaaaaaaaaaaaab"},
		{extended, nil, "7fffc000000000000000"},
		{extended, scaled(1, 16384), "7fff8000000000000000"},
		{extended, scaled(1, -16445), "1"},
		{extended, scaled(1, -16446), "0"},
		{extended, scaled(3, -16446), "2"},
		{quad, third, "3ffd5555555555555555555555555555"},
		{quad, scaled(1, -16382), "10000000000000000000000000000"},
		{quad, scaled(1, -16494), "1"},
	} {
		bits := c.format.Round(c.value)
		got := bits.Text(16)
		if got != c.want {
			t.Errorf("want %s, got %s", c.want, got)
		}
		again := c.format.Round(c.format.Value(bits))
		if again.Cmp(bits) != 0 || !c.format.IsCanonical(bits) {
			t.Errorf("%s comes back as %x", c.want, again)
		}
	}
}

// Rounded to a double, the arithmetic must agree with the processor's.
func TestWideArithmeticAgreesWithDouble(t *testing.T) {
	double, random := floats.Of(ir.DoubleKind), rand.New(rand.NewPCG(1, 2))
	draw := func() float64 {
		return []float64{
			0, math.Copysign(0, -1), math.Inf(1), 5e-324, float64(random.IntN(17)-8) / 2, random.NormFloat64(), random.NormFloat64() * 1e300,
		}[random.IntN(7)]
	}
	for range 2000 {
		a, b, c := draw(), draw(), draw()
		for code, want := range map[ir.Opcode]float64{
			ir.FAdd: a + b, ir.FSub: a - b, ir.FMul: a * b, ir.FDiv: a / b, ir.FRem: math.Mod(a, b), ir.FMA: math.FMA(a, b, c), ir.Sqrt: math.Sqrt(a),
			ir.Floor: math.Floor(a), ir.Ceil: math.Ceil(a), ir.FTrunc: math.Trunc(a), ir.Round: math.Round(a), ir.Rint: math.RoundToEven(a),
		} {
			got := double.RoundBig(floats.Arithmetic(code, big.NewFloat(a), big.NewFloat(b), big.NewFloat(c)))
			if got != double.Round(want) {
				t.Fatalf("%s of %v, %v, %v: want %v, got %v", code, a, b, c, want, double.Value(got))
			}
		}
	}
}
