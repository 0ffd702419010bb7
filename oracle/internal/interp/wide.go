package interp

import (
	"encoding/binary"
	"math/big"
	"math/bits"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// wideCost is how many steps a lane of more than 64 bits counts for, beyond one for each cell.
const wideCost = 20

func limbsOf(width uint32) int32 { return int32(width+63) / 64 }

// BigOf returns the unsigned number that the cells of one lane hold.
func BigOf(cells []Cell) *big.Int {
	var room [32]byte
	digits := room[:0]
	for _, c := range slices.Backward(cells) {
		digits = binary.BigEndian.AppendUint64(digits, c.Bits)
	}
	return new(big.Int).SetBytes(digits)
}

// SetBig writes n, wrapped to a width, into the cells of one lane.
func SetBig(to []Cell, n *big.Int, width uint32) {
	to = to[:limbsOf(width)]
	clear(to)
	for i, word := range n.Bits() {
		at := i * bits.UintSize
		if at/64 < len(to) {
			to[at/64].Bits |= uint64(word) << (at % 64)
		}
	}
	for i, borrow := 0, uint64(0); i < len(to) && n.Sign() < 0; i++ {
		to[i].Bits, borrow = bits.Sub64(0, to[i].Bits, borrow)
	}
	to[len(to)-1].Bits &= Mask(width)
}

// number is one lane of any width.
type number struct {
	value *big.Int
	state State
	loose bool
}

// number reads lane i of the value in a register.
func (m *Machine) number(r []Cell, at, i int32, width uint32) number {
	limbs := limbsOf(width)
	m.scratch = append(m.scratch[:0], r[at+i*limbs:at+(i+1)*limbs]...)
	cells := m.scratch
	var n number
	for j := range cells {
		cells[j] = m.settle(cells[j])
		n.state |= cells[j].State
		n.loose = n.loose || cells[j].Loose != 0
	}
	n.value = BigOf(cells)
	m.steps -= wideCost + int(limbs*limbs)
	return n
}

// setNumber writes lane i of a result. A loose one is loose in all its bits.
func (m *Machine) setNumber(r []Cell, at, i int32, width uint32, n number) {
	limbs := limbsOf(width)
	cells := r[at+i*limbs : at+(i+1)*limbs]
	SetBig(cells, n.value, width)
	for j, c := range cells {
		cells[j] = m.derived(c.Bits, Mask(min(64, width-64*uint32(j)))*bit(n.loose), n.state)
	}
}

func (m *Machine) wide(in *instr, r []Cell) {
	for i := range in.lanes {
		a := m.number(r, in.a, i, in.width)
		b, c := a, a
		if arity(in.code) > 1 {
			b = m.number(r, in.b, i, in.width)
		}
		if arity(in.code) > 2 {
			c = m.number(r, in.c, i, in.width)
		}
		if in.code.Is(ir.Traps) && !m.canDivide(in, a, b) {
			return
		}
		if m.Compared != nil && in.code == ir.ICmp {
			m.Compared(in.op, r[in.a+i*limbsOf(in.width)].Bits, r[in.b+i*limbsOf(in.width)].Bits)
		}
		result := number{state: a.state | b.state | c.state, loose: a.loose || b.loose || c.loose}
		var poison bool
		result.value, poison = evalWide(in, a.value, b.value, c.value)
		if poison {
			result.state |= Poison
		}
		if result.loose && (in.flags != 0 || b.loose && isShift(in.code)) {
			result.state |= MayPoison
		}
		m.setNumber(r, in.dst, i, in.toWidth, result)
	}
}

func isShift(code ir.Opcode) bool {
	return code == ir.Shl || code == ir.LShr || code == ir.AShr || code == ir.SShlSat || code == ir.UShlSat
}

func (m *Machine) canDivide(in *instr, a, b number) bool {
	w := width(in.width)
	byMinusOne := (in.code == ir.SDiv || in.code == ir.SRem) && w.signed(b.value).Cmp(big.NewInt(-1)) == 0
	switch {
	case b.state&Poison != 0 || b.value.Sign() == 0:
		m.undefinedBy(Cell{State: b.state}, "division by zero or poison")
	case byMinusOne && (a.state&Poison != 0 && m.source || a.value.Cmp(w.half()) == 0):
		m.undefinedBy(Cell{State: a.state | b.state}, "signed division overflows")
	case b.loose || b.state&MayPoison != 0 || byMinusOne && (a.loose || a.state&MayPoison != 0):
		m.doubt(m.Nondeterminism)
	}
	return m.Ending == running
}

// width does arithmetic on the unbounded numbers that a type of so many bits stands for.
type width uint

func (w width) half() *big.Int { return new(big.Int).Lsh(big.NewInt(1), uint(w)-1) }

func (w width) signed(n *big.Int) *big.Int {
	if n.Bit(int(w)-1) == 0 {
		return n
	}
	return new(big.Int).Sub(n, (w + 1).half())
}

// clamp returns the number nearest to n that the type holds, and whether that is another one.
func (w width) clamp(n *big.Int, signed bool) (*big.Int, bool) {
	low, end := new(big.Int), (w + 1).half()
	if signed {
		low, end = low.Neg(w.half()), w.half()
	}
	switch {
	case n.Cmp(low) < 0:
		return low, true
	case n.Cmp(end) >= 0:
		return end.Sub(end, big.NewInt(1)), true
	}
	return n, false
}

// exactly computes an operation that can overflow without wrapping it, and clamps the result.
func (w width) exactly(code ir.Opcode, a, b *big.Int, signed bool) (exact, clamped *big.Int, wraps bool) {
	amount := uint(b.Uint64())
	if signed {
		a, b = w.signed(a), w.signed(b)
	}
	exact = new(big.Int)
	switch code {
	case ir.Add, ir.SAddSat, ir.UAddSat, ir.SAddOverflow, ir.UAddOverflow:
		exact.Add(a, b)
	case ir.Sub, ir.SSubSat, ir.USubSat, ir.SSubOverflow, ir.USubOverflow:
		exact.Sub(a, b)
	case ir.Mul, ir.SMulOverflow, ir.UMulOverflow:
		exact.Mul(a, b)
	case ir.Shl, ir.SShlSat, ir.UShlSat:
		exact.Lsh(a, amount)
	default:
		panic("no semantics for " + code.String())
	}
	clamped, wraps = w.clamp(exact, signed)
	return exact, clamped, wraps
}

// evalWide is evalInteger for any width. The caller wraps the result.
func evalWide(in *instr, a, b, c *big.Int) (value *big.Int, poison bool) {
	w, flags, z := width(in.width), in.flags, new(big.Int)
	if isShift(in.code) && (!b.IsUint64() || b.Uint64() >= uint64(w)) {
		return z, true
	}
	switch in.code {
	case ir.Add, ir.Sub, ir.Mul, ir.Shl:
		value, _, unsignedWraps := w.exactly(in.code, a, b, false)
		if flags.Has(ir.NSW) {
			_, _, poison = w.exactly(in.code, a, b, true)
		}
		return value, poison || flags.Has(ir.NUW) && unsignedWraps
	case ir.And:
		return z.And(a, b), false
	case ir.Or:
		return z.Or(a, b), flags.Has(ir.Disjoint) && new(big.Int).And(a, b).Sign() != 0
	case ir.Xor:
		return z.Xor(a, b), false
	case ir.LShr, ir.AShr:
		inexact := a.Sign() != 0 && uint64(a.TrailingZeroBits()) < b.Uint64()
		if in.code == ir.AShr {
			a = w.signed(a)
		}
		return z.Rsh(a, uint(b.Uint64())), flags.Has(ir.Exact) && inexact
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		if in.code == ir.SDiv || in.code == ir.SRem {
			a, b = w.signed(a), w.signed(b)
		}
		quotient, remainder := z.QuoRem(a, b, new(big.Int))
		if in.code == ir.URem || in.code == ir.SRem {
			return remainder, false
		}
		return quotient, flags.Has(ir.Exact) && remainder.Sign() != 0
	case ir.ICmp:
		order := uint64(w.compare(a, b, in.pred.IsSigned()) + 1)
		return z.SetUint64(bit(holds(in.pred, order, 1, 8))), flags.Has(ir.SameSign) && a.Bit(int(w)-1) != b.Bit(int(w)-1)
	case ir.Trunc:
		_, unsignedWraps := width(in.toWidth).clamp(a, false)
		_, signedWraps := width(in.toWidth).clamp(w.signed(a), true)
		return a, flags.Has(ir.NUW) && unsignedWraps || flags.Has(ir.NSW) && signedWraps
	case ir.ZExt:
		return a, flags.Has(ir.NNeg) && a.Bit(int(w)-1) == 1
	case ir.SExt:
		return w.signed(a), false
	}
	return w.intrinsic(in, a, b, c)
}

func (w width) compare(a, b *big.Int, signed bool) int {
	if signed {
		return w.signed(a).Cmp(w.signed(b))
	}
	return a.Cmp(b)
}

func (w width) intrinsic(in *instr, a, b, c *big.Int) (value *big.Int, poison bool) {
	z, atEdge := new(big.Int), in.flags.Has(poisonAtEdge)
	// Of the intrinsics that come in two kinds, the signed one has a name that begins with s.
	signed := in.code.String()[0] == 's'
	switch in.code {
	case ir.SMax, ir.UMax, ir.SMin, ir.UMin:
		if (w.compare(a, b, signed) > 0) == (in.code == ir.SMax || in.code == ir.UMax) {
			return a, false
		}
		return b, false
	case ir.SCmp, ir.UCmp:
		return z.SetInt64(int64(w.compare(a, b, signed))), false
	case ir.Abs:
		return z.Abs(w.signed(a)), atEdge && a.Cmp(w.half()) == 0
	case ir.Ctlz:
		return z.SetInt64(int64(int(w) - a.BitLen())), atEdge && a.Sign() == 0
	case ir.Cttz:
		return z.SetInt64(int64(new(big.Int).SetBit(a, int(w), 1).TrailingZeroBits())), atEdge && a.Sign() == 0
	case ir.Ctpop:
		count := 0
		for _, word := range a.Bits() {
			count += bits.OnesCount(uint(word))
		}
		return z.SetInt64(int64(count)), false
	case ir.BSwap, ir.BitReverse:
		within := 7 * int(bit(in.code == ir.BSwap))
		for i := range int(w) {
			z.SetBit(z, (int(w)-1-i)^within, a.Bit(i))
		}
		return z, false
	case ir.FShl, ir.FShr:
		amount := uint(new(big.Int).Mod(c, big.NewInt(int64(w))).Uint64())
		if in.code == ir.FShl {
			amount = uint(w) - amount
		}
		return z.Lsh(a, uint(w)).Or(z, b).Rsh(z, amount), false
	case ir.Clmul:
		for i := range int(w) {
			if b.Bit(i) == 1 {
				z.Xor(z, new(big.Int).Lsh(a, uint(i)))
			}
		}
		return z, false
	}
	_, clamped, wraps := w.exactly(in.code, a, b, signed)
	if in.code.Form() == ir.IntOverflow {
		return z.SetUint64(bit(wraps)), false
	}
	return clamped, false
}
