package mutate

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// after returns the first place at which v can be used.
func (m *Mutator) after(v *ir.Value) *ir.Op {
	switch {
	case v.Kind != ir.Result:
		return m.fn.Entry().Start()
	case v.Def.Code.Is(ir.Terminator):
		return v.Def.Succs[0].Start()
	case v.Def.Code == ir.Phi || v.Def.Code.Is(ir.Pad):
		return v.Def.Block().Start()
	}
	return v.Def.Next()
}

// interpose passes an operand through new code, which write puts in front of the operation that it is given.
// The code stands at the use or at the definition, and there may serve all the other uses too.
func (m *Mutator) interpose(fits func(*ir.Value) bool, write func(v *ir.Value, before *ir.Op) *ir.Value) bool {
	use, ok := m.use(fits)
	if !ok {
		return false
	}
	old := valueOf(use)
	before, uses := use.Op, []ir.Use{use}
	switch {
	case !old.IsConst() && m.c.Coin():
		if before = m.after(old); m.c.Coin() {
			uses = slices.Clone(old.Uses())
		}
	case before.Code == ir.Phi:
		before = before.From[use.Index].Last()
	}
	if before == nil || before == old.Def || !m.enterBefore(before) {
		return false
	}
	v := write(old, before)
	if v == nil {
		return false
	}
	scope := ir.NewScope(m.fn)
	for _, use := range uses {
		if isFree(use.Op, use.Index) && scope.Usable(v, use) {
			set(use, v)
		}
	}
	return true
}

// insertFreeze adds one of the two operations that change no defined value: a freeze, or a cast to the same type.
func (m *Mutator) insertFreeze() bool {
	return m.interpose(choose.Of(m.c, computed, computed, computed, isNumber), func(v *ir.Value, before *ir.Op) *ir.Value {
		if v.IsConst() || m.c.Intn(4) == 3 {
			return ir.Before(before).Value(ir.BitCast, v.Type, v)
		}
		return ir.Before(before).Value(ir.Freeze, v.Type, v)
	})
}

func (m *Mutator) insertOperation() bool {
	return m.interpose(choose.Of(m.c, computed, computed, computed, handled), func(v *ir.Value, _ *ir.Op) *ir.Value {
		return m.writer.Derive(v, choose.Of(m.c, 1, 1, 1, 2, 2, 3))
	})
}

// wrap passes a value through a phi or a loop.
func (m *Mutator) wrap() bool {
	return m.interpose(handled, func(v *ir.Value, _ *ir.Op) *ir.Value { return m.writer.Wrap(v) })
}

// rebuild computes a result in another way from one of its operands.
func (m *Mutator) rebuild() bool {
	op, ok := m.op(func(op *ir.Op) bool {
		return op.Removable() && op.Code != ir.Alloca && !op.Unused() && handled(op.Result())
	})
	if !ok || !m.enterBefore(op) {
		return false
	}
	op.Result().ReplaceWith(m.writer.Instead(op))
	op.Erase()
	return true
}

func (m *Mutator) addUse() bool {
	use, ok := m.use(func(v *ir.Value) bool { return v.Kind == ir.Result && handled(v) })
	if ok = ok && m.enter(use); ok {
		m.writer.Use(valueOf(use))
	}
	return ok
}

func (m *Mutator) assume() bool {
	use, ok := m.use(func(v *ir.Value) bool { return computed(v) && !v.Type.IsVector() })
	if ok = ok && m.enter(use); ok {
		m.writer.Assume(valueOf(use))
	}
	return ok
}

// changeEdge sends a branch elsewhere, swaps its ways, or drops one, which may leave code unreachable.
func (m *Mutator) changeEdge() bool {
	op, ok := m.op(func(op *ir.Op) bool { return op.Code == ir.Br || op.Code == ir.CondBr || op.Code == ir.Switch })
	if !ok {
		return false
	}
	edge := ir.Edge{Op: op, Index: m.c.Intn(len(op.Succs))}
	switch roll := m.c.Intn(6); {
	case roll == 0:
		edge.Split()
	case roll == 1 && op.Code != ir.Br:
		edge.KeepOnly()
	case roll == 2 && op.Code == ir.CondBr:
		yes, no := ir.Edge{Op: op}, ir.Edge{Op: op, Index: 1}
		to, values := yes.To(), yes.Values()
		yes.Redirect(no.To(), no.Values()...)
		no.Redirect(to, values...)
	case roll < 5 && op.Code == ir.Br:
		return m.fork(op)
	default:
		to, values := m.destination(op)
		edge.Redirect(to, values...)
	}
	return true
}

// destination picks a block for a branch to go to, with values for its phis.
func (m *Mutator) destination(branch *ir.Op) (*ir.Block, []*ir.Value) {
	to := choose.From(m.c, m.fn.Body.Blocks[1:])
	m.writer.Enter(m.module, branch)
	var values []*ir.Value
	for phi := range to.Phis() {
		v := phi.Incoming(branch.Block())
		if v == nil {
			var found bool
			if v, found = m.writer.Visible(func(v *ir.Value) bool { return v.Type == phi.Type() }); !found || m.c.Coin() {
				v = m.writer.Constant(phi.Type())
			}
		}
		values = append(values, v)
	}
	return to, values
}

// fork gives a plain branch a second way.
func (m *Mutator) fork(branch *ir.Op) bool {
	to, values := m.destination(branch)
	cond, found := m.writer.Visible(func(v *ir.Value) bool { return v.Type == ir.Bool() })
	if !found || m.c.Coin() {
		cond = m.writer.Param(ir.Bool())
	}
	branch.Code = ir.CondBr
	branch.AddArg(cond)
	branch.AddSucc(to, values...)
	return true
}
