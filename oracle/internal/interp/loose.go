package interp

import (
	"math/bits"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// looseInteger computes a lane whose operands may be poison, undef or loose.
func (m *Machine) looseInteger(in *instr, a, b, c Cell) Cell {
	state := a.State | b.State | c.State
	if state&Poison != 0 {
		return poisoned(state)
	}
	if state&Raw != 0 {
		if staysRaw(in, a, b) {
			value, _ := evalInteger(in, a.Bits, b.Bits, 0)
			loose := looseBits(in, a, b, c)
			if loose != 0 {
				return Cell{Bits: value &^ loose, Loose: loose, State: Undef | Raw | state&MayPoison}
			}
			return Cell{Bits: value, State: state & MayPoison}
		}
		a, b, c = m.settleOperands(in.code, a, b, c)
	}
	value, poison := evalInteger(in, a.Bits, b.Bits, c.Bits)
	if poison {
		return poisoned(state)
	}
	if a.Loose|b.Loose|c.Loose == 0 {
		return m.derived(value, 0, state)
	}
	if mayPoison(in, a, b) {
		state |= MayPoison
	}
	return m.derived(value, looseBits(in, a, b, c), state)
}

// settleOperands settles the operands that an opcode has, and repeats the first for the others.
func (m *Machine) settleOperands(code ir.Opcode, a, b, c Cell) (_, _, _ Cell) {
	a = m.settle(a)
	switch arity(code) {
	case 1:
		return a, a, a
	case 2:
		return a, m.settle(b), a
	}
	return a, m.settle(b), m.settle(c)
}

// staysRaw reports whether every loose bit of the result is again an undef of its own.
func staysRaw(in *instr, a, b Cell) bool {
	settled := func(c Cell) bool { return c.uncertain() && !c.Is(Raw) }
	if in.flags != 0 || settled(a) || settled(b) {
		return false
	}
	switch in.code {
	case ir.And, ir.Or, ir.Xor, ir.Trunc, ir.ZExt, ir.BSwap, ir.BitReverse, ir.ICmp:
		return true
	case ir.Shl, ir.LShr:
		return b.Loose == 0 && b.Bits < uint64(in.width)
	case ir.Add, ir.Sub:
		return a.Loose == Mask(in.width) || b.Loose == Mask(in.width)
	}
	return false
}

// looseBits returns the bits of a result that the loose bits of its operands can reach.
func looseBits(in *instr, a, b, c Cell) uint64 {
	all, either := Mask(in.toWidth), a.Loose|b.Loose
	// moved runs the operation on the masks, which is right where it only moves bits.
	moved := func(x, y, z uint64) uint64 {
		loose, _ := evalInteger(in, x, y, z)
		return loose
	}
	switch in.code {
	case ir.And:
		return either & a.most() & b.most()
	case ir.Or:
		return either &^ (a.least() | b.least())
	case ir.Xor:
		return either
	case ir.Add:
		return (either | ((a.least() + b.least()) ^ (a.most() + b.most()))) & all
	case ir.Sub:
		return (either | ((a.least() - b.most()) ^ (a.most() - b.least()))) & all
	case ir.Mul:
		zeros := min(bits.TrailingZeros64(a.Loose)+bits.TrailingZeros64(b.most()), bits.TrailingZeros64(b.Loose)+bits.TrailingZeros64(a.most()))
		return all << zeros & all
	case ir.Trunc, ir.ZExt, ir.SExt, ir.BSwap, ir.BitReverse:
		return moved(a.Loose, 0, 0)
	case ir.Shl, ir.LShr, ir.AShr:
		if b.Loose == 0 {
			return moved(a.Loose, b.Bits, 0)
		}
	case ir.FShl, ir.FShr:
		if c.Loose == 0 {
			return moved(a.Loose, b.Loose, c.Bits)
		}
	case ir.UDiv:
		return upTo(a.most())
	case ir.URem, ir.UMin:
		return upTo(min(a.most(), b.most()))
	case ir.Ctlz, ir.Cttz, ir.Ctpop:
		return upTo(uint64(in.width)) & all
	case ir.ICmp:
		return bit(!decided(in.pred, a, b, in.width))
	}
	return all
}

// upTo returns the bits that the numbers from zero to n use.
func upTo(n uint64) uint64 { return 1<<bits.Len64(n) - 1 }

// decided reports whether a comparison comes out the same whatever the loose bits are.
func decided(p ir.Predicate, a, b Cell, w uint32) bool {
	if p == ir.EQ || p == ir.NE {
		return a.Loose|b.Loose == 0 || (a.Bits^b.Bits)&^(a.Loose|b.Loose) != 0
	}
	if p.IsSigned() {
		a.Bits, b.Bits, p = a.Bits^signBit(w), b.Bits^signBit(w), p-ir.SGT+ir.UGT
	}
	return holds(p, a.least(), b.most(), w) == holds(p, a.most(), b.least(), w)
}

// mayPoison reports whether other values of the loose bits could make an operation give poison.
func mayPoison(in *instr, a, b Cell) bool {
	if isShift(in.code) && b.most() >= uint64(in.width) {
		return true
	}
	if in.flags == 0 {
		return false
	}
	_, atMost := evalInteger(in, a.most(), b.most(), 0)
	switch in.code {
	case ir.Or, ir.ZExt, ir.LShr, ir.AShr:
		return atMost || in.code != ir.Or && in.code != ir.ZExt && b.Loose != 0
	case ir.Add, ir.Mul, ir.Shl, ir.Trunc:
		// These grow with operands that are not negative, so the greatest ones wrap first.
		return atMost || in.flags.Has(ir.NSW) && (a.most()|b.most())&^(signBit(min(in.width, in.toWidth))-1) != 0
	case ir.ICmp:
		return (a.Loose|b.Loose)&signBit(in.width) != 0
	}
	return true
}
