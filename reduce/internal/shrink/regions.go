package shrink

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// emptyRegions leaves an operation with an empty region, which some dialects allow.
func emptyRegions(s *subject) (edits []edit) {
	for op := range s.ops() {
		for i := range op.Regions {
			edits = append(edits, onOp(op, func(_ *body, op *ir.Op) { op.Regions[i].RemoveBlocks(func(*ir.Block) bool { return true }) }))
		}
	}
	return edits
}

// inlineRegions puts the operations of a nested block in the place of the operation that holds it.
func inlineRegions(s *subject) (edits []edit) {
	for op := range s.ops() {
		for i, r := range op.Regions {
			if len(r.Blocks) == 1 && deletable(op) {
				edits = append(edits, onOp(op, func(f *body, op *ir.Op) { f.inline(op, op.Regions[i].Blocks[0]) }))
			}
		}
	}
	return edits
}

func (f *body) inline(parent *ir.Op, b *ir.Block) {
	f.release(b.Params)
	for op := range b.Ops() {
		if !ends(op) {
			parent.Block().Insert(op, parent)
		} else if slices.Equal(ir.TypesOf(op.Args), ir.TypesOf(parent.Results)) {
			for i, v := range parent.Results {
				v.ReplaceWith(op.Args[i])
			}
		}
	}
	f.remove(parent)
}
