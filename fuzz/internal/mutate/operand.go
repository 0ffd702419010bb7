package mutate

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

func isNumber(v *ir.Value) bool { return v.IsConst() && handled(v) && !v.Type.IsPointer() }

// param adds a parameter to the function at hand.
func (m *Mutator) param(t ir.Type) *ir.Value {
	m.writer.Enter(m.module, m.fn.Entry().Last())
	return m.writer.Param(t)
}

// otherConstant returns a constant to stand in for an operand. The writer must have entered the function.
func (m *Mutator) otherConstant(use ir.Use) *ir.Value {
	old := valueOf(use)
	t, lane := old.Type, old.SplatLane()
	switch roll := m.c.Intn(10); {
	case !t.IsInt():
	case roll < 3:
		// Identities and absorbing elements, which a canonical form is assumed not to hold.
		return ir.IntConst(t, choose.Of[int64](m.c, 0, -1, 1))
	case roll < 5 && lane != nil && lane.Kind == ir.ConstInt:
		return ir.IntConst(t, m.writer.Related(lane.Signed(), t.Bits()))
	case use.Op.Code >= ir.Shl && use.Op.Code <= ir.AShr && use.Index == 1 && roll < 9:
		return ir.IntConst(t, int64(choose.Of(m.c, t.Bits()-1, m.c.Intn(t.Bits()))))
	}
	v := m.writer.Constant(t)
	if t.IsVector() && old.IsConst() && m.c.Coin() {
		one := withLane(old, m.c.Intn(t.Lanes()), v.Elem(0))
		if one != nil {
			return one
		}
	}
	return v
}

// withLane returns a vector constant with lane i replaced, or nil if its lanes are not known.
func withLane(v *ir.Value, i int, lane *ir.Value) *ir.Value {
	if lane == nil || v.Type.IsScalable() || v.Elem(0) == nil {
		return nil
	}
	elems := make([]*ir.Value, v.Type.Lanes())
	for j := range elems {
		elems[j] = v.Elem(j)
	}
	elems[i] = lane
	return ir.List(v.Type, elems)
}

func (m *Mutator) changeConstant() bool {
	use, ok := m.use(isNumber)
	if !ok || !m.enter(use) {
		return false
	}
	set(use, m.otherConstant(use))
	return true
}

// changeEqualConstants keeps a pattern that needs one constant in several places.
func (m *Mutator) changeEqualConstants() bool {
	use, ok := m.use(isNumber)
	if !ok || !m.enter(use) {
		return false
	}
	m.replaceEverywhere(valueOf(use), m.otherConstant(use))
	return true
}

func (m *Mutator) replaceEverywhere(old, v *ir.Value) {
	for _, op := range m.ops {
		for i, arg := range op.Args {
			if ir.Same(arg, old) && isFree(op, i) {
				op.SetArg(i, v)
			}
		}
	}
}

// hideConstant swaps an operand for a constant that does not fold. A rewrite that counts on folding then leaves
// what its inverse matches.
func (m *Mutator) hideConstant() bool {
	use, ok := m.use(choose.Of(m.c, isNumber, isNumber, handled))
	if !ok || !m.enter(use) {
		return false
	}
	v := m.writer.Expression(valueOf(use).Type)
	if m.c.Coin() {
		set(use, v)
	} else {
		m.replaceEverywhere(valueOf(use), v)
	}
	return true
}

// hideLeaves does the same to many of the constants and parameters at once, for the rewrites that need two.
func (m *Mutator) hideLeaves() (changed bool) {
	m.writer.Enter(m.module, m.fn.Entry().Last())
	for _, op := range m.ops {
		for i, arg := range op.Args {
			if arg.Kind == ir.Result || arg.Kind == ir.ConstExpr || !handled(arg) || !isFree(op, i) || m.c.Coin() {
				continue
			}
			changed = true
			if arg.Kind == ir.Param && m.c.Coin() {
				m.replaceEverywhere(arg, m.otherConstant(ir.Use{Op: op, Index: i}))
			} else {
				m.replaceEverywhere(arg, m.writer.Expression(arg.Type))
			}
		}
	}
	return changed
}

// punchLane makes one lane of a constant undefined, so that one matcher accepts it and another does not.
func (m *Mutator) punchLane() bool {
	use, ok := m.use(func(v *ir.Value) bool { return isNumber(v) && v.Type.IsVector() })
	if !ok {
		return false
	}
	old := valueOf(use)
	v := withLane(old, m.c.Intn(old.Type.Lanes()), m.writer.Undefined(old.Type.Scalar()))
	if v != nil {
		set(use, v)
	}
	return v != nil
}

func (m *Mutator) changeOperand() bool {
	use, ok := m.use(handled)
	if !ok || !m.enter(use) {
		return false
	}
	old := valueOf(use)
	v, found := m.writer.Visible(func(v *ir.Value) bool { return v.Type == old.Type && v != old })
	switch roll := m.c.Intn(12); {
	case roll == 11:
		v = m.writer.Undefined(old.Type)
	case roll >= 9 && !old.IsConst():
		v = m.otherConstant(use)
	case roll == 8 || !found:
		v = m.writer.Param(old.Type)
	}
	set(use, v)
	return true
}

func (m *Mutator) swapOperands() bool {
	last := func(op *ir.Op) int { return min(3, len(op.Args)) - 1 }
	op, ok := m.op(func(op *ir.Op) bool {
		i := last(op)
		return i > 0 && op.Args[i].Type == op.Args[i-1].Type && isFree(op, i) && isFree(op, i-1)
	})
	if ok {
		i := last(op)
		x, y := op.Args[i-1], op.Args[i]
		op.SetArg(i-1, y)
		op.SetArg(i, x)
	}
	return ok
}

// fixParam makes a parameter a constant, or the same as another.
func (m *Mutator) fixParam() bool {
	use, ok := m.use(func(v *ir.Value) bool { return v.Kind == ir.Param && handled(v) })
	if !ok || !m.enter(use) {
		return false
	}
	old := valueOf(use)
	v, found := choose.Where(m.c, m.fn.Params, func(v *ir.Value) bool { return v != old && v.Type == old.Type })
	if !found || m.c.Coin() {
		v = m.otherConstant(use)
	}
	m.replaceEverywhere(old, v)
	return true
}
