package shrink

import (
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/mlir"
)

// trimCarried removes attributes and unused parameters from MLIR operations that are carried as text.
func trimCarried(s *subject) (edits []edit) {
	for op := range s.ops() {
		for _, part := range mlir.OptionalParts(op) {
			edits = append(edits, onOp(op, func(f *body, op *ir.Op) {
				last, trimmed := f.trimmed[op]
				if !trimmed || part.Precedes(last) {
					mlir.Drop(op, part)
					f.trimmed[op] = part
				}
			}))
		}
	}
	return edits
}

// dropCarriedResults makes the functions of other dialects return nothing.
func dropCarriedResults(s *subject) (edits []edit) {
	for op := range s.ops() {
		if mlir.IsCarried(op) && len(op.Regions) > 0 {
			edits = append(edits, onOp(op, func(_ *body, op *ir.Op) { mlir.DropResults(op) }))
		}
	}
	return edits
}

// returnFromCarried ends a block of another dialect's function with a return in place of its branch.
func returnFromCarried(s *subject) (edits []edit) {
	for op := range s.ops() {
		parent := op.Block().Region().Parent
		if len(op.Succs) > 0 && parent != nil && mlir.IsCarried(parent) {
			edits = append(edits, onOp(op, func(f *body, op *ir.Op) {
				f.release(op.Results)
				mlir.Return(op)
				f.rewired = true
			}))
		}
	}
	return edits
}
