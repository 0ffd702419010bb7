package inputs

import (
	"math/bits"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// invert returns a value of operand i with which an operation gives a result, or comes close to it.
func (s *solver) invert(n *interp.Node, i int, result uint64) (operand uint64, possible bool) {
	old, other := n.ArgValues[i], n.ArgValues[1-i]
	signedResult, signedOther := interp.Signed(result, n.Width), interp.Signed(other, n.Width)
	switch n.Code {
	case ir.ICmp:
		return s.satisfy(n, i, result == 1)
	case ir.Add, ir.UAddSat, ir.SAddSat:
		return result - other, true
	case ir.Sub, ir.USubSat, ir.SSubSat:
		return [...]uint64{result + other, other - result}[i], true
	case ir.Xor:
		return result ^ other, true
	case ir.And, ir.Or:
		differing := n.Value.Bits ^ result
		return old&^differing | result&differing, true
	case ir.Mul:
		if other == 0 {
			return 0, false
		}
		if other%2 == 1 && signedResult%signedOther != 0 && s.oneIn(2) {
			return result * inverse(other), true
		}
		return uint64(signedResult/signedOther) + s.rounding(signedResult%signedOther != 0), true
	case ir.Shl, ir.LShr, ir.AShr:
		return s.invertShift(n, i, result), true
	case ir.UDiv, ir.SDiv:
		return [...]uint64{result * other, other / max(result, 1)}[i], true
	case ir.URem, ir.SRem:
		return [...]uint64{old - n.Value.Bits + result, other - result}[i], true
	case ir.GEP:
		return s.invertAddress(n, i, result)
	case ir.Trunc:
		return old&^interp.Mask(n.Width) | result, true
	case ir.ZExt, ir.SExt, ir.PtrToInt, ir.PtrToAddr, ir.IntToPtr, ir.SMax, ir.SMin, ir.UMax, ir.UMin, ir.Abs:
		return result, true
	case ir.BSwap:
		return bits.ReverseBytes64(result) >> (64 - n.Width), true
	case ir.Ctlz:
		return 1 << (n.Width - 1) >> result, true
	case ir.Cttz:
		return 1 << result, true
	case ir.FCmp:
		if s.oneIn(2) {
			return other + s.nudge(), true
		}
	case ir.Unknown:
		if s.oneIn(2) {
			return result, true
		}
	}
	return s.another(n.Args[i]), true
}

// another returns a random value for a node. That of a pointer lies near the one that it had.
func (s *solver) another(id interp.NodeID) uint64 {
	n := &s.trace.Nodes[id]
	if n.Kind == ir.PointerKind {
		return n.Value.Bits + s.number(&interp.Slot{Kind: ir.IntKind, Width: 8}, nil)
	}
	return s.number(&interp.Slot{Kind: n.Kind, Width: n.Width}, s.current.Args)
}

// rounding returns 0 or 1 for a quotient that is not exact, since either neighbour may be the one that is needed.
func (s *solver) rounding(inexact bool) uint64 {
	if inexact {
		return uint64(s.below(2))
	}
	return 0
}

// inverse returns the number that gives 1 when it is multiplied by an odd one. Each step doubles the bits that are right.
func inverse(odd uint64) uint64 {
	x := odd
	for range 5 {
		x *= 2 - odd*x
	}
	return x
}

func (s *solver) invertShift(n *interp.Node, i int, result uint64) uint64 {
	value, amount := n.ArgValues[0], n.ArgValues[1]%uint64(n.Width)
	switch {
	case i == 0 && n.Code == ir.Shl:
		return result>>amount + s.rounding(result>>amount<<amount != result)
	case i == 0:
		return result<<amount | value&(1<<amount-1)
	case n.Code == ir.Shl:
		return uint64(max(bits.Len64(result)-bits.Len64(value), 0))
	}
	return uint64(min(max(bits.Len64(value)-bits.Len64(result), 0), int(n.Width)-1))
}

func (s *solver) invertAddress(n *interp.Node, i int, address uint64) (operand uint64, possible bool) {
	base, scale := n.ArgValues[0], int64(n.ArgValues[2])
	if i == 0 {
		return address - (n.Value.Bits - base), true
	}
	// An index cannot lead from one object to another.
	distance := interp.Signed(address-base, n.Width)
	_, room := s.loader.BufferLimits()
	if scale == 0 || uint64(max(distance, -distance)) > room/2 {
		return 0, false
	}
	return uint64(distance/scale) + s.rounding(distance%scale != 0), true
}

// satisfy returns a value of operand i with which a comparison has an outcome. It is often the nearest one.
func (s *solver) satisfy(n *interp.Node, i int, outcome bool) (operand uint64, possible bool) {
	pred, mask := n.Pred, interp.Mask(n.ArgWidth)
	if !outcome {
		pred = pred.Inverse()
	}
	if i == 1 {
		pred = pred.Swapped()
	}
	var flip uint64
	if pred.IsSigned() {
		flip = mask ^ mask>>1
	}
	bound := n.ArgValues[1-i] ^ flip
	gap := [...]uint64{0, 0, 0, uint64(s.below(4)), 8*uint64(1+s.below(8)) - 1, uint64(s.below(256))}[s.below(6)]
	switch pred {
	case ir.EQ:
		return bound, true
	case ir.NE:
		return bound + 1 + gap%mask, true
	case ir.ULT, ir.SLT, ir.ULE, ir.SLE:
		possible = true
		if pred == ir.ULT || pred == ir.SLT {
			possible = bound != 0
			bound--
		}
		small := uint64(s.below(8)) ^ flip
		if small <= bound && s.oneIn(4) && s.trace.Nodes[n.Args[i]].Kind != ir.PointerKind {
			return small ^ flip, possible
		}
		return (bound - min(gap, bound)) ^ flip, possible
	case ir.UGT, ir.SGT:
		if bound == mask {
			return 0, false
		}
		bound++
	}
	return (bound + min(gap, mask-bound)) ^ flip, true
}
