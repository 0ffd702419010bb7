package rules

import (
	"cmp"

	"github.com/fixpoint/fixpoint/compiler/internal/fold"
	"github.com/fixpoint/fixpoint/compiler/internal/known"
	"github.com/fixpoint/fixpoint/internal/ir"
)

func (m *Matcher) guardHolds() bool {
	if m.rule.guard == nil {
		return true
	}
	for lane := range m.lanes {
		holds, ok := m.eval(m.rule.guard, lane)
		if !ok || holds == 0 {
			return false
		}
	}
	return true
}

// eval computes one lane of a constant term. It fails where the folder does.
func (m *Matcher) eval(n *node, lane int) (uint64, bool) {
	width := m.widths[n.class]
	if width > fold.MaxBits {
		return 0, false
	}
	switch n.kind {
	case number:
		return fold.Lane(m.values[n.slot], lane), true
	case fact:
		answer := m.answer(n.fact, m.values[n.args[0].slot])
		return answer, answer <= fold.Mask(width)
	case both, either:
		first, ok := m.eval(n.args[0], lane)
		if !ok || (first != 0) == (n.kind == either) {
			return first, ok
		}
		return m.eval(n.args[1], lane)
	case operation:
		var x [3]uint64
		for i, arg := range n.args {
			var ok bool
			x[i], ok = m.eval(arg, lane)
			if !ok {
				return 0, false
			}
		}
		return fold.Action{Code: n.code, Pred: n.pred, From: m.widths[n.args[0].class], To: width}.Apply(x[0], x[1], x[2])
	}
	return n.bits(width), true
}

func (m *Matcher) answer(f factKind, v *ir.Value) uint64 {
	var holds bool
	switch f {
	case widthOf:
		return uint64(v.Type.Bits())
	case knownZeros:
		return m.Known.Of(v).Zero
	case knownOnes:
		return m.Known.Of(v).One
	case signBits:
		return uint64(known.SignBits(v))
	case compareWidth:
		return uint64(comparedBits(v))
	case oneUse:
		holds = len(v.Uses()) == 1
	case isConstant:
		holds = v.IsConst()
	case isDefined:
		holds = known.Defined(m.root.Block().Func(), v)
	case isNonNegative:
		holds = m.Known.Of(v).Zero&fold.SignBit(v.Type.Bits()) != 0
	case onlyBranchedOn:
		holds = len(v.Uses()) == 1 && v.Uses()[0].Op.Code == ir.CondBr
	}
	if holds {
		return 1
	}
	return 0
}

// comparedBits returns the width of the operands of the compare that defines v, or 0 if none does.
func comparedBits(v *ir.Value) int {
	const pointerBits = 64
	if v.Kind != ir.Result || v.Def.Code.Form() != ir.Compare {
		return 0
	}
	return cmp.Or(v.Def.Args[0].Type.Bits(), pointerBits)
}
