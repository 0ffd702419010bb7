// Package fold is the constant folder, for integers of up to 64 bits and vectors of them.
//
// It shares no arithmetic with the interpreter, so that each checks the other. It ignores flags such as
// nsw: where they would give poison, any value is a correct result.
package fold

import (
	"cmp"
	"math/bits"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// MaxBits is the widest lane that is folded.
const MaxBits = 64

// Mask returns a number whose low width bits are set.
func Mask(width int) uint64 { return ^uint64(0) >> (MaxBits - width) }

// SignBit returns the highest bit of a lane.
func SignBit(width int) uint64 { return 1 << (width - 1) }

// Signed reads a lane as two's complement.
func Signed(x uint64, width int) int64 { return int64(x<<(MaxBits-width)) >> (MaxBits - width) }

// Action is an operation on lanes.
type Action struct {
	Code ir.Opcode
	Pred ir.Predicate
	// From is the width of the first operand, and To that of the result.
	From, To int
}

// Apply computes one lane. It fails on an opcode that it does not know, on a shift by the width or more,
// and on a division that is undefined.
func (a Action) Apply(x, y, z uint64) (result uint64, ok bool) {
	switch a.Code {
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		result, ok = a.divide(x, y)
	case ir.Shl, ir.LShr, ir.AShr, ir.UShlSat, ir.SShlSat:
		ok = y < uint64(a.From)
		if ok {
			result = a.shift(x, y)
		}
	case ir.SAddSat, ir.UAddSat, ir.SSubSat, ir.USubSat:
		result, ok = a.saturate(x, y), true
	default:
		result, ok = a.total(x, y, z)
	}
	return result & Mask(a.To), ok
}

func choose(cond bool, yes, no uint64) uint64 {
	if cond {
		return yes
	}
	return no
}

// total computes the operations that are defined on all operands.
func (a Action) total(x, y, z uint64) (uint64, bool) {
	w := a.From
	sx, sy := Signed(x, w), Signed(y, w)
	var r uint64
	switch a.Code {
	case ir.Add:
		r = x + y
	case ir.Sub:
		r = x - y
	case ir.Mul:
		r = x * y
	case ir.And:
		r = x & y
	case ir.Or:
		r = x | y
	case ir.Xor:
		r = x ^ y
	case ir.ICmp:
		r = choose(compare(a.Pred, x, y, w), 1, 0)
	case ir.Trunc, ir.ZExt, ir.Freeze:
		r = x
	case ir.SExt:
		r = uint64(sx)
	case ir.Select:
		r = choose(x != 0, y, z)
	case ir.SMax:
		r = uint64(max(sx, sy))
	case ir.SMin:
		r = uint64(min(sx, sy))
	case ir.UMax:
		r = max(x, y)
	case ir.UMin:
		r = min(x, y)
	case ir.SCmp:
		r = uint64(cmp.Compare(sx, sy))
	case ir.UCmp:
		r = uint64(cmp.Compare(x, y))
	case ir.Abs:
		r = choose(sx < 0, -x, x)
	case ir.Ctlz:
		r = uint64(w - bits.Len64(x))
	case ir.Cttz:
		r = uint64(min(w, bits.TrailingZeros64(x)))
	case ir.Ctpop:
		r = uint64(bits.OnesCount64(x))
	case ir.BSwap:
		r = bits.ReverseBytes64(x) >> (MaxBits - w)
	case ir.BitReverse:
		r = bits.Reverse64(x) >> (MaxBits - w)
	case ir.FShl:
		r = x<<(z%uint64(w)) | y>>(uint64(w)-z%uint64(w))
	case ir.FShr:
		r = x<<(uint64(w)-z%uint64(w)) | y>>(z%uint64(w))
	default:
		return 0, false
	}
	return r, true
}

func (a Action) divide(x, y uint64) (uint64, bool) {
	sx, sy := Signed(x, a.From), Signed(y, a.From)
	switch {
	case y == 0:
		return 0, false
	case a.Code == ir.UDiv:
		return x / y, true
	case a.Code == ir.URem:
		return x % y, true
	case x == SignBit(a.From) && sy == -1:
		return 0, false
	case a.Code == ir.SDiv:
		return uint64(sx / sy), true
	}
	return uint64(sx % sy), true
}

func (a Action) shift(x, by uint64) uint64 {
	w := a.From
	left := x << by & Mask(w)
	switch a.Code {
	case ir.LShr:
		return x >> by
	case ir.AShr:
		return uint64(Signed(x, w) >> by)
	case ir.UShlSat:
		return choose(left>>by == x, left, Mask(w))
	case ir.SShlSat:
		return choose(Signed(left, w)>>by == Signed(x, w), left, limitWithSignOf(x, w))
	}
	return left
}

func limitWithSignOf(x uint64, width int) uint64 { return SignBit(width) - 1 + x>>(width-1) }

func (a Action) saturate(x, y uint64) uint64 {
	w := a.From
	sum, difference := (x+y)&Mask(w), (x-y)&Mask(w)
	switch a.Code {
	case ir.UAddSat:
		return choose(sum < x, Mask(w), sum)
	case ir.USubSat:
		return choose(x < y, 0, difference)
	case ir.SAddSat:
		return choose((sum^x)&(sum^y)&SignBit(w) != 0, limitWithSignOf(x, w), sum)
	}
	return choose((x^y)&(x^difference)&SignBit(w) != 0, limitWithSignOf(x, w), difference)
}

// compare evaluates an integer predicate.
func compare(pred ir.Predicate, x, y uint64, width int) bool {
	if pred.IsSigned() {
		x, y = x^SignBit(width), y^SignBit(width)
	}
	switch pred {
	case ir.EQ:
		return x == y
	case ir.NE:
		return x != y
	case ir.UGT, ir.SGT:
		return x > y
	case ir.UGE, ir.SGE:
		return x >= y
	case ir.ULT, ir.SLT:
		return x < y
	}
	return x <= y
}
