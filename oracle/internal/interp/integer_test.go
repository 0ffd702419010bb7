package interp

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// randomInstr returns an integer operation with random widths and flags.
func randomInstr(r *rand.Rand, widest uint32) *instr {
	for {
		code := ir.Opcode(r.IntN(int(ir.NumOpcodes)))
		w := 1 + r.Uint32N(widest)
		in := &instr{code: code, width: w, toWidth: w, flags: ir.Flags(r.Uint32()&r.Uint32()) & code.Flags()}
		switch form := code.Form(); {
		case code == ir.BSwap && w%16 != 0:
			continue
		case code == ir.ICmp:
			in.pred, in.toWidth = ir.EQ+ir.Predicate(r.IntN(10)), 1
		case code == ir.Trunc && w > 1:
			in.toWidth = 1 + r.Uint32N(w-1)
		case (code == ir.ZExt || code == ir.SExt) && w < 64:
			in.toWidth = w + 1 + r.Uint32N(64-w)
		case form == ir.IntOverflow:
			in.toWidth = 1
		case form == ir.ThreeWay:
			in.toWidth = 2
		case form == ir.IntWithFlag:
			in.flags = poisonAtEdge * ir.Flags(r.IntN(2))
		case form != ir.IntUnary && form != ir.IntBinary && form != ir.IntTernary:
			continue
		}
		return in
	}
}

func randomOperand(r *rand.Rand, w uint32) uint64 {
	near := [...]uint64{0, signBit(w), uint64(w), r.Uint64(), r.Uint64() >> r.IntN(64), r.Uint64N(uint64(w))}
	return (near[r.IntN(len(near))] + r.Uint64N(3) - 1) & Mask(w)
}

// The routine for wide integers follows the LangRef's words with unbounded numbers, and so checks the fast one.
func TestFastArithmeticAgreesWithUnbounded(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 1))
	for range 200_000 {
		in := randomInstr(r, 64)
		a, b, c := randomOperand(r, in.width), randomOperand(r, in.width), randomOperand(r, in.width)
		if in.code.Is(ir.Traps) && b == 0 {
			continue
		}
		got, gotPoison := evalInteger(in, a, b, c)
		n, wantPoison := evalWide(in, new(big.Int).SetUint64(a), new(big.Int).SetUint64(b), new(big.Int).SetUint64(c))
		var want [1]Cell
		SetBig(want[:], n, in.toWidth)
		if gotPoison != wantPoison || !gotPoison && got != want[0].Bits {
			t.Fatalf("%v %v %b i%d to i%d of %#x, %#x, %#x: got %#x, poison %v; want %#x, poison %v",
				in.code, in.pred, in.flags, in.width, in.toWidth, a, b, c, got, gotPoison, want[0].Bits, wantPoison)
		}
	}
}

// Every miscompile verdict rests on this: no other value of the loose bits gives a result outside the bound.
func TestLooseBitsBoundEveryChoice(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	m := Machine{source: true}
	for range 300_000 {
		in := randomInstr(r, [...]uint32{4, 16, 64}[r.IntN(3)])
		var x [3]Cell
		for i := range x {
			x[i] = x[0]
			if i < arity(in.code) {
				x[i] = Cell{Bits: randomOperand(r, in.width), Loose: randomOperand(r, in.width) * r.Uint64N(2)}
			}
		}
		if in.code.Is(ir.Traps) && x[1].least() == 0 {
			continue
		}
		bound := m.looseInteger(in, x[0], x[1], x[2])
		for range 8 {
			other := func(c Cell) uint64 { return c.Bits ^ c.Loose&[...]uint64{r.Uint64(), c.Bits, ^c.Bits}[r.IntN(3)] }
			value, poison := evalInteger(in, other(x[0]), other(x[1]), other(x[2]))
			if !bound.Is(Poison|MayPoison) && poison || !bound.Is(Poison) && !poison && (value^bound.Bits)&^bound.Loose != 0 {
				t.Fatalf("%v %v %b i%d to i%d of %+v is bounded by %+v, but can be %#x, poison %v",
					in.code, in.pred, in.flags, in.width, in.toWidth, x, bound, value, poison)
			}
		}
	}
}
