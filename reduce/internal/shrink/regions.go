package shrink

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// keepNest empties a block but for one operation that has regions, the outermost first. It does for the functions
// and loops of any dialect what isolate does for the IR's own functions.
func keepNest(s *subject) (edits []edit) {
	for _, b := range s.blocks() {
		var nests []*ir.Op
		for op := range b.Ops() {
			if len(op.Regions) > 0 {
				nests = append(nests, op)
			}
		}
		// If there are many such operations, each half of them is tried instead.
		width := 1
		if len(nests) > mostIsolated {
			width = (len(nests) + 1) / 2
		}
		for kept := range slices.Chunk(nests, width) {
			var others []*ir.Op
			for op := range b.Ops() {
				if deletable(op) && !slices.Contains(kept, op) {
					others = append(others, op)
				}
			}
			edits = append(edits, func(d *draft) {
				for _, op := range slices.Backward(others) {
					deleteOp(op)(d)
				}
			})
		}
	}
	return edits
}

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
	for op := range b.Ops() {
		if !ends(op) {
			parent.Block().Insert(op, parent)
		} else if slices.Equal(ir.TypesOf(op.Args), ir.TypesOf(parent.Results)) {
			for i, v := range parent.Results {
				v.ReplaceWith(op.Args[i])
			}
		}
	}
	// This comes after the move, so that stand-ins become parameters of the enclosing function and not of the parent.
	last := b.Last()
	if last != nil {
		last.SetArgs()
	}
	f.release(b.Params)
	f.remove(parent)
}
