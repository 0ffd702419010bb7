package mutate

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// kin lists groups of opcodes that take the same operands. A rewrite is often copied within a group, with a slip.
var kin = [][]ir.Opcode{
	{ir.And, ir.Or, ir.Xor}, {ir.Add, ir.Sub, ir.Mul}, {ir.Shl, ir.LShr, ir.AShr}, {ir.SMax, ir.SMin, ir.UMax, ir.UMin},
	{ir.UDiv, ir.SDiv, ir.URem, ir.SRem}, {ir.UAddSat, ir.USubSat, ir.SAddSat, ir.SSubSat},
	{ir.FAdd, ir.FSub, ir.FMul, ir.FDiv}, {ir.FNeg, ir.FAbs},
}

// common lists the integer operations that most programs are made of.
var common = slices.Concat(kin[0], kin[0], kin[1], kin[2], kin[3])

func (m *Mutator) changeOpcode() bool {
	op, ok := m.op(func(op *ir.Op) bool { return op.Code.Form() > ir.Spelled && op.Code.Form() != ir.Compare })
	if !ok {
		return false
	}
	old := op.Code
	var candidates []ir.Opcode
	switch roll := m.c.Intn(4); {
	case roll == 0:
		if i := slices.IndexFunc(kin, func(group []ir.Opcode) bool { return slices.Contains(group, old) }); i >= 0 {
			candidates = kin[i]
		}
	case roll < 3 && old.Form() == ir.IntBinary:
		candidates = common
	}
	if candidates == nil {
		for code := range ir.NumOpcodes {
			if code.Form() == old.Form() && m.writer.Knows(code) {
				candidates = append(candidates, code)
			}
		}
	}
	code, ok := choose.Where(m.c, candidates, func(code ir.Opcode) bool {
		return code != old && (code.Form() != ir.Cast || ir.CanCast(code, op.Args[0].Type, op.Type()))
	})
	if !ok {
		return false
	}
	op.Code, op.Flags = code, op.Flags&code.Flags()
	if !code.Is(ir.Intrinsic) {
		op.Call, op.Meta = nil, nil
	}
	return true
}

func (m *Mutator) changePredicate() bool {
	op, ok := m.op(func(op *ir.Op) bool { return op.Code.Form() == ir.Compare })
	if !ok {
		return false
	}
	old := op.Pred
	op.Pred = m.writer.Predicate(op.Args[0].Type)
	return op.Pred != old
}
