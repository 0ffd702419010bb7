package rules

import (
	"github.com/fixpoint/fixpoint/compiler/internal/fold"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// shape sums up an operation in a word, so that one comparison rules out most patterns. It has a head for each of
// the first three operands, then the predicate, then a few more facts.
type shape uint64

// A head is the opcode that defines an operand, or says which of the common literals its first lane is.
const (
	opcodeMask shape = 0xff
	isNumber   shape = 1 << (iota + 7)
	isZero
	isOne
	isAllOnes
	isSignedMin
	isSignedMax

	headBits = 16
)

const (
	predShift = 3 * headBits

	predMask     shape = 0xff << predShift
	sameOperands shape = 1 << (predShift + 8)
	onBooleans   shape = sameOperands << 1
)

func when(cond bool, s shape) shape {
	if cond {
		return s
	}
	return 0
}

func shapeOf(op *ir.Op) shape {
	args := op.Args
	s := shape(op.Pred)<<predShift | when(args[0].Type.Bits() == 1, onBooleans) |
		when(len(args) > 1 && (args[0] == args[1] || args[0].IsConst()), sameOperands)
	for i, arg := range args[:min(3, len(args))] {
		s |= headOf(arg) << (i * headBits)
	}
	return s
}

func headOf(v *ir.Value) shape {
	switch {
	case v.Kind == ir.Result:
		return shape(v.Def.Code)
	case v.Big != nil:
		return isZero | isOne | isAllOnes // the matcher will see
	case !fold.IsNumber(v):
		return 0
	}
	n, sign := fold.Lane(v, 0), fold.SignBit(v.Type.Bits())
	return isNumber | when(n == 0, isZero) | when(n == 1, isOne) | when(n == sign|(sign-1), isAllOnes) |
		when(n == sign, isSignedMin) | when(n == sign-1, isSignedMax)
}

var literalHeads = map[int64]shape{0: isZero, 1: isOne, -1: isAllOnes}

// shapeFor returns which bits of a shape a pattern of the rule cares about, and what they must be.
func (r *Rule) shapeFor(pattern *node) (mask, want shape) {
	args := pattern.args
	want = when(r.widths[args[0].class] == 1, onBooleans) | when(len(args) > 1 && args[0].slot == args[1].slot, sameOperands)
	mask, want = want|predMask, want|shape(pattern.pred)<<predShift
	for i, arg := range args {
		var head shape
		switch arg.kind {
		case operation:
			head, mask = shape(arg.code), mask|opcodeMask<<(i*headBits)
		case number:
			head = isNumber
		case literal:
			head = literalHeads[arg.n]
		case signedMin:
			head = isSignedMin
		case signedMax:
			head = isSignedMax
		}
		mask, want = mask|head<<(i*headBits), want|head<<(i*headBits)
	}
	return mask, want
}
