package refine

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// doomedBlocks marks, by their IDs, the blocks of a function from which every run plainly comes to undefined behaviour.
func doomedBlocks(f *ir.Func) []bool {
	doomed := make([]bool, f.NumBlocks())
	survives := func(b *ir.Block) bool { return !doomed[b.ID] }
	nullIsValid := f.Attrs.Fn.Has("null_pointer_is_valid")
	order := f.Body.ReversePostorder()
	for _, b := range slices.Backward(order) {
		for op := range b.Ops() {
			if isUndefined(op, nullIsValid) {
				doomed[b.ID] = true
				break
			}
			if mayLeave(op) {
				break
			}
			if op == b.Last() && len(op.Succs) > 0 {
				doomed[b.ID] = !slices.ContainsFunc(possibleSuccessors(op), survives)
			}
		}
	}
	return doomed
}

// mayLeave reports whether a run may end at an operation, or be seen there.
func mayLeave(op *ir.Op) bool {
	return op.Code == ir.Call || op.Code == ir.Invoke || op.Code.Form() == ir.Spelled && op.Code != ir.Debug || op.Flags.Has(ir.Volatile)
}

func isUndefined(op *ir.Op, nullIsValid bool) bool {
	vague := func(v *ir.Value) bool { return v != nil && (v.Kind == ir.ConstUndef || v.Kind == ir.ConstPoison) }
	nowhere := func(p *ir.Value) bool {
		return !op.Flags.Has(ir.Volatile) && (vague(p) || p.Kind == ir.ConstZero && p.Type.AddrSpace() == 0 && !nullIsValid)
	}
	switch op.Code {
	case ir.Unreachable:
		return true
	case ir.CondBr, ir.Switch:
		return vague(op.Args[0])
	case ir.Load, ir.Call:
		return nowhere(op.Args[0])
	case ir.Store:
		return nowhere(op.Args[1])
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		for i := 0; op.Args[1].IsConst() && i < op.Type().Lanes(); i++ {
			lane := op.Args[1].Elem(i)
			if vague(lane) || lane != nil && ir.Same(lane, ir.Zero(lane.Type)) {
				return true
			}
		}
	}
	return false
}

// possibleSuccessors leaves out those that a constant condition rules out.
func possibleSuccessors(op *ir.Op) []*ir.Block {
	if op.Code != ir.CondBr && op.Code != ir.Switch || op.Args[0].Kind != ir.ConstInt {
		return op.Succs
	}
	v := op.Args[0]
	if op.Code == ir.CondBr {
		return op.Succs[1-v.Bits:][:1]
	}
	taken := 1 + slices.IndexFunc(op.OwnArgs()[1:], func(label *ir.Value) bool { return ir.Same(label, v) })
	return op.Succs[taken:][:1]
}
