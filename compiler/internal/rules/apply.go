package rules

import (
	"github.com/fixpoint/fixpoint/compiler/internal/fold"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/mlir"
)

func (m *Matcher) typeOf(n *node) ir.Type {
	if m.indices&(1<<n.class) != 0 {
		return m.like.WithScalar(ir.Index())
	}
	return m.like.WithScalar(ir.Int(m.widths[n.class]))
}

// inMLIR reports whether MLIR has the operation n. Its casts of integers do not take the index type.
func (m *Matcher) inMLIR(n *node) bool {
	onIndex := m.indices&(1<<n.class|1<<n.args[0].class) != 0
	return mlir.Name(&ir.Op{Code: n.code}) != "" && (n.code.Form() != ir.Cast || !onIndex)
}

// wellTyped reports whether an operation exists at the widths that its classes have.
func (n *node) wellTyped(widths []int) bool {
	to, from := widths[n.class], widths[n.args[0].class]
	switch n.code {
	case ir.Trunc:
		return to < from
	case ir.ZExt, ir.SExt:
		return to > from
	case ir.BSwap:
		return to%16 == 0
	case ir.SCmp, ir.UCmp:
		return to > 1
	}
	return true
}

// prepare computes the constants of the replacement. It fails if one has no value, or if an operation
// would be ill-typed.
func (m *Matcher) prepare() bool {
	for _, n := range m.rule.built {
		if !n.constant && (!n.wellTyped(m.widths[:]) || m.MLIR && !m.inMLIR(n)) {
			return false
		}
	}
	for _, n := range m.rule.built {
		if n.kind == literal {
			m.values[n.slot] = ir.IntConst(m.typeOf(n), n.n)
		} else if n.constant {
			m.values[n.slot] = fold.Number(m.typeOf(n), m.lanes, func(i int) (uint64, bool) { return m.eval(n, i) })
			if m.values[n.slot] == nil {
				return false
			}
		}
	}
	return true
}

// Apply inserts the replacement of the rule that Find returned in front of the matched operation, and returns
// its value. A branch is instead changed in place, and then the value is nil.
func (m *Matcher) Apply() *ir.Value {
	b := ir.Before(m.root)
	for _, n := range m.rule.built {
		if n.constant {
			continue
		}
		if n.code == ir.CondBr {
			m.root.SetArg(0, m.values[n.args[0].slot])
			if n.swapped {
				SwapSuccessors(m.root)
			}
			return nil
		}
		op := n.insert(b, m.typeOf(n), m.values[:])
		if m.MLIR {
			op.Flags &= mlir.Flags(op.Code)
		}
		if n.code == ir.Select {
			op.Meta = m.profileFor(op)
		}
		m.values[n.slot] = op.Result()
	}
	return m.values[m.rule.replacement.slot]
}

// insert makes the operation n, whose operands are in their slots.
func (n *node) insert(b ir.Builder, t ir.Type, slots []*ir.Value) *ir.Op {
	op := b.Op(n.code, t)
	op.Pred, op.Flags = n.pred, n.flags
	for _, arg := range n.args {
		op.AddArg(slots[arg.slot])
	}
	if n.code.Form() == ir.IntWithFlag {
		op.AddArg(ir.BoolConst(false))
	}
	return op
}
