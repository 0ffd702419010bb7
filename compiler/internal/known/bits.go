// Package known answers what can be proved about a value by looking a few definitions back.
package known

import (
	"math/bits"

	"github.com/fixpoint/fixpoint/compiler/internal/fold"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// maxDepth bounds every walk, which keeps a query cheap and ends it on cycles through phis.
const maxDepth = 4

// maxPhiArgs is the most incoming values of a phi that are looked through.
const maxPhiArgs = 3

// Bits says which bits are zero and which are one in every lane of a value that is not poison.
type Bits struct{ Zero, One uint64 }

func exactly(n uint64, width int) Bits { return Bits{^n & fold.Mask(width), n} }

// atMost describes the numbers up to limit.
func atMost(limit uint64, width int) Bits {
	return Bits{Zero: fold.Mask(width) &^ fold.Mask(bits.Len64(limit))}
}

func (b Bits) either(c Bits) Bits { return Bits{b.Zero & c.Zero, b.One & c.One} }

func (b Bits) largest(width int) uint64 { return ^b.Zero & fold.Mask(width) }

func (b Bits) trailingZeros() int { return bits.TrailingZeros64(^b.Zero) }

// Constant reports whether all bits are known, so that the value is One.
func (b Bits) Constant(width int) bool { return b.Zero|b.One == fold.Mask(width) }

// Cache remembers the last few answers. It must be reset after any edit.
type Cache struct {
	values  [4]*ir.Value
	answers [4]Bits
	n       int
}

// Reset forgets all answers.
func (c *Cache) Reset() { c.n = 0 }

// Of returns the known bits of v. Nothing is known about a type that does not fit the folder.
func (c *Cache) Of(v *ir.Value) Bits {
	for i, cached := range c.values[:c.n] {
		if cached == v {
			return c.answers[i]
		}
	}
	b := of(v, maxDepth)
	if c.n < len(c.values) {
		c.values[c.n], c.answers[c.n] = v, b
		c.n++
	}
	return b
}

func of(v *ir.Value, depth int) Bits {
	switch {
	case v.Kind == ir.Param || !fold.Fits(v.Type):
	case v.Kind == ir.Result:
		if depth > 0 {
			return ofResult(v.Def, v.Type.Bits(), depth-1)
		}
	case fold.IsNumber(v):
		b := exactly(fold.Lane(v, 0), v.Type.Bits())
		for i := 1; i < fold.DistinctLanes(v); i++ {
			b = b.either(exactly(fold.Lane(v, i), v.Type.Bits()))
		}
		return b
	}
	return Bits{}
}

func ofResult(op *ir.Op, width, depth int) Bits {
	switch op.Code {
	case ir.And, ir.Or, ir.Xor, ir.Add, ir.Sub, ir.Mul, ir.UDiv, ir.URem, ir.UMin, ir.UMax, ir.SMin, ir.SMax:
		return ofBinary(op.Code, of(op.Args[0], depth), of(op.Args[1], depth), width)
	case ir.Shl, ir.LShr, ir.AShr:
		return ofShift(op.Code, of(op.Args[0], depth), of(op.Args[1], 0), width)
	case ir.Trunc, ir.ZExt, ir.SExt:
		return ofCast(op.Code, of(op.Args[0], depth), op.Args[0].Type.Bits(), width)
	case ir.Ctlz, ir.Cttz, ir.Ctpop:
		return atMost(uint64(width), width)
	case ir.Select:
		return of(op.Args[1], depth).either(of(op.Args[2], depth))
	case ir.Phi:
		if len(op.Args) > 0 && len(op.Args) <= maxPhiArgs {
			b := of(op.Args[0], min(depth, 1))
			for _, arg := range op.Args[1:] {
				b = b.either(of(arg, min(depth, 1)))
			}
			return b
		}
	}
	return Bits{}
}

func ofBinary(code ir.Opcode, x, y Bits, width int) Bits {
	switch code {
	case ir.And:
		return Bits{x.Zero | y.Zero, x.One & y.One}
	case ir.Or:
		return Bits{x.Zero & y.Zero, x.One | y.One}
	case ir.Xor:
		return Bits{x.Zero&y.Zero | x.One&y.One, x.Zero&y.One | x.One&y.Zero}
	case ir.Add:
		return sum(x, y, 0, width)
	case ir.Sub:
		return sum(x, Bits{y.One, y.Zero}, 1, width)
	case ir.Mul:
		return Bits{Zero: fold.Mask(min(width, x.trailingZeros()+y.trailingZeros()))}
	case ir.UDiv:
		return atMost(x.largest(width)/max(1, y.One), width)
	case ir.URem, ir.UMin:
		return atMost(min(x.largest(width), y.largest(width)), width)
	}
	return x.either(y)
}

// sum knows a bit where both operands are known and the least and the greatest sum carry alike into it.
func sum(x, y Bits, carry uint64, width int) Bits {
	least, greatest := x.One+y.One+carry, ^x.Zero+^y.Zero+carry
	certain := (x.Zero | x.One) & (y.Zero | y.One) &^ (least ^ greatest) & fold.Mask(width)
	return Bits{^least & certain, least & certain}
}

func ofShift(code ir.Opcode, x, amount Bits, width int) Bits {
	mask, by := fold.Mask(width), amount.One
	switch {
	case !amount.Constant(width) && code == ir.Shl:
		return Bits{Zero: fold.Mask(x.trailingZeros())}
	case !amount.Constant(width) && code == ir.LShr:
		return atMost(x.largest(width), width)
	case !amount.Constant(width) || by >= uint64(width):
		return Bits{}
	case code == ir.Shl:
		return Bits{^(^x.Zero << by) & mask, x.One << by & mask}
	case code == ir.LShr:
		return Bits{^(x.largest(width) >> by) & mask, x.One >> by}
	}
	return Bits{uint64(fold.Signed(x.Zero, width)>>by) & mask, uint64(fold.Signed(x.One, width)>>by) & mask}
}

func ofCast(code ir.Opcode, x Bits, from, to int) Bits {
	mask := fold.Mask(to)
	switch code {
	case ir.ZExt:
		return Bits{x.Zero | mask&^fold.Mask(from), x.One}
	case ir.SExt:
		return Bits{uint64(fold.Signed(x.Zero, from)) & mask, uint64(fold.Signed(x.One, from)) & mask}
	}
	return Bits{x.Zero & mask, x.One & mask}
}

// SignBits returns how many of the highest bits of an integer are known to equal its sign bit.
func SignBits(v *ir.Value) int { return signBits(v, maxDepth) }

func signBits(v *ir.Value, depth int) int {
	width := v.Type.Bits()
	if !fold.Fits(v.Type) {
		return 1
	}
	b := of(v, depth)
	n := max(1, bits.LeadingZeros64(^(max(b.Zero, b.One) << (fold.MaxBits - width))))
	if v.Kind != ir.Result || depth == 0 {
		return n
	}
	switch args := v.Def.Args; v.Def.Code {
	case ir.SExt:
		return max(n, signBits(args[0], depth-1)+width-args[0].Type.Bits())
	case ir.AShr:
		return max(n, min(width, signBits(args[0], depth-1)+int(min(of(args[1], 0).One, fold.MaxBits))))
	case ir.And, ir.Or, ir.Xor, ir.SMin, ir.SMax, ir.Select:
		return max(n, min(signBits(args[len(args)-2], depth-1), signBits(args[len(args)-1], depth-1)))
	}
	return n
}
