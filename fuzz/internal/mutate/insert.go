package mutate

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/fuzz/internal/gen"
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
		before = m.after(old)
		if m.c.Coin() {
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
	ok = ok && m.enter(use)
	if ok {
		m.writer.Use(valueOf(use))
	}
	return ok
}

func (m *Mutator) assume() bool {
	use, ok := m.use(func(v *ir.Value) bool { return computed(v) && !v.Type.IsVector() })
	ok = ok && m.enter(use)
	if ok {
		m.writer.Assume(valueOf(use))
	}
	return ok
}

// extendResult makes the function return something computed from its result, of another type.
func (m *Mutator) extendResult() bool {
	isReturn := func(op *ir.Op) bool { return op.Code == ir.Ret }
	i := slices.IndexFunc(m.ops, isReturn)
	if i < 0 || slices.ContainsFunc(m.ops[i+1:], isReturn) || !gen.Handles(m.fn.Ret) || m.fn.Ret.IsPointer() || !m.enterBefore(m.ops[i]) {
		return false
	}
	v := m.writer.Convert(m.ops[i].Args[0])
	m.ops[i].SetArg(0, v)
	m.fn.Ret, m.fn.Attrs.Ret = v.Type, untyped(m.fn.Attrs.Ret)
	for i := range m.fn.Params {
		m.fn.Attrs.SetParam(i, m.fn.Attrs.Param(i).Without("returned"))
	}
	return true
}
