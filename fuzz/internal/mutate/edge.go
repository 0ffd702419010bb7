package mutate

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// changeEdge sends a branch elsewhere, swaps its ways, or drops one, which may leave code unreachable.
func (m *Mutator) changeEdge() bool {
	op, ok := m.op(func(op *ir.Op) bool { return op.Code == ir.Br || op.Code == ir.CondBr || op.Code == ir.Switch })
	if !ok {
		return false
	}
	edge := ir.Edge{Op: op, Index: m.c.Intn(len(op.Succs))}
	switch roll := m.c.Intn(8); {
	case roll == 7:
		m.addStray()
	case roll == 6:
		m.makeIndirect(op)
	case roll == 0:
		edge.Split()
	case roll == 1 && op.Code != ir.Br:
		op.Meta = nil // its weights count the ways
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
	// Old versions of LLVM do not read a phi that has lost every entry.
	for _, phi := range m.ops {
		if phi.Code == ir.Phi && len(phi.Args) == 0 && phi.Block() != nil {
			phi.Result().ReplaceWith(ir.Poison(phi.Type()))
			phi.Erase()
		}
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
			v, found = m.writer.Visible(func(v *ir.Value) bool { return v.Type == phi.Type() })
			if !found || m.c.Coin() {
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

// addStray adds a block that nothing reaches, and that branches into the function.
func (m *Mutator) addStray() {
	to := choose.From(m.c, m.fn.Body.Blocks[1:])
	m.writer.Enter(m.module, m.fn.Entry().Last())
	var values []*ir.Value
	for phi := range to.Phis() {
		values = append(values, m.writer.Constant(phi.Type()))
	}
	ir.At(m.fn.Body.NewBlock("")).Br(to, values...)
}

// makeIndirect turns a branch into one whose edges no pass can split.
func (m *Mutator) makeIndirect(branch *ir.Op) {
	labels := slices.Repeat([]string{"label " + string(ir.LabelHole)}, len(branch.Succs))
	branch.SetArgs(m.param(ir.Ptr()))
	branch.Code, branch.Meta = ir.IndirectBr, nil
	branch.Text = "indirectbr " + string(ir.TypedHole) + ", [" + strings.Join(labels, ", ") + "]"
}

// makeInvoke lets a call unwind, after which its result exists only on one edge.
func (m *Mutator) makeInvoke() bool {
	call, ok := m.op(func(op *ir.Op) bool {
		return op.Code == ir.Call && op.Call.Tail == "" && op.Flags == 0 && op.Callee() != "" && !strings.HasPrefix(op.Callee(), "llvm.")
	})
	ok = ok && m.fn.Personality == nil && m.enterBefore(call)
	if ok {
		m.writer.Unwind(call)
	}
	return ok
}
