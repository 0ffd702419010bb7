package shrink

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/mlir"
)

// largestSearched bounds the functions on which passes try pairs of places.
const largestSearched = 40

// foldBranches makes branches always take one side: 0 for the first successor, 1 for the last.
func foldBranches(side int) func(*subject) []edit {
	return func(s *subject) (edits []edit) {
		for _, b := range s.blocks() {
			last := b.Last()
			if last != nil && last.Code != ir.Br && len(last.Succs) > side {
				edits = append(edits, onBlock(b, func(f *body, b *ir.Block) { f.keepEdge(b.Last(), side*(len(b.Succs())-1)) }))
			}
		}
		return edits
	}
}

// keepEdge replaces a terminator by a plain branch to one of its successors.
func (f *body) keepEdge(op *ir.Op, index int) {
	if isPad(op.Succs[index]) {
		return
	}
	if op.Code == ir.Invoke {
		call := ir.Before(op).Op(ir.Call, op.Type(), op.Args...)
		call.CopyAction(op)
		call.Code = ir.Call
		for i, v := range op.Results {
			v.ReplaceWith(call.Results[i])
		}
	}
	f.release(op.Results)
	if mlir.IsCarried(op) {
		mlir.KeepSuccessor(op, index)
		return
	}
	ir.Edge{Op: op, Index: index}.KeepOnly()
}

// dropEdges takes one way out of a block away, or all but one.
func dropEdges(s *subject) (edits []edit) {
	for _, b := range s.blocks() {
		for i := range b.Succs() {
			edits = append(edits, onBlock(b, func(f *body, b *ir.Block) { f.keepEdge(b.Last(), i) }))
			if b.Last().Code == ir.Switch && i > 0 {
				edits = append(edits, onBlock(b, func(_ *body, b *ir.Block) { dropCase(b.Last(), i) }))
			}
		}
	}
	return edits
}

func dropCase(op *ir.Op, i int) {
	ir.Edge{Op: op, Index: i}.Remove()
	op.SetArgs(slices.Delete(slices.Clone(op.Args), i, i+1)...)
}

// dropBlocks removes unreachable blocks, and merges those that only follow one another.
func dropBlocks(s *subject) (edits []edit) {
	for _, b := range s.blocks() {
		edits = append(edits, onBlock(b, func(f *body, b *ir.Block) {
			delete(f.wasUnreachable, b)
			f.mergeIntoPred(b)
		}))
	}
	return edits
}

// enterLater starts a function at a later block, the last first.
func enterLater(s *subject) (edits []edit) {
	for f := range s.Definitions() {
		for _, b := range slices.Backward(f.Body.Blocks[1:]) {
			if !isPad(b) {
				edits = append(edits, onBlock(b, func(f *body, b *ir.Block) { f.enterAt(b) }))
			}
		}
	}
	return edits
}

// returnEarly ends the function at an operation, and returns one of its operands or nothing.
func returnEarly(s *subject) (edits []edit) {
	for f := range s.Definitions() {
		free := !s.referenced[f.Name]
		for _, op := range topLevel(f) {
			if op.Code == ir.Phi || op.Code == ir.Debug || op.Code.Is(ir.Pad) || f.Body.Graph {
				continue
			}
			edits = append(edits, onOp(op, func(f *body, op *ir.Op) {
				if free && op.Code == ir.Ret {
					f.setReturn(ir.Void())
				}
				f.endAt(op)
			}))
			for _, v := range returnable(op) {
				if free || v.Type == f.Ret {
					edits = append(edits, onOp(op, func(f *body, op *ir.Op) {
						result := f.value(v)
						f.setReturn(v.Type)
						f.endAt(op).SetArgs(result)
					}))
				}
			}
		}
	}
	return edits
}

// returnable lists the values worth returning in the place of op: its operands, and what precedes it.
func returnable(op *ir.Op) (values []*ir.Value) {
	for _, v := range op.Args {
		if !v.IsConst() && !slices.Contains(values, v) && (v.Kind == ir.Result || v.Block != nil) {
			values = append(values, v)
		}
	}
	prev := op.Prev()
	if prev != nil && prev.Result() != nil && !slices.Contains(values, prev.Result()) {
		values = append(values, prev.Result())
	}
	return values
}

// bypassBlocks sends the edges into a block straight on to one of its successors. What it computes moves up
// into its dominator.
func bypassBlocks(s *subject) (edits []edit) {
	for _, b := range s.blocks() {
		if len(b.Preds()) == 0 || isPad(b) {
			continue
		}
		for i, succ := range b.Succs() {
			if succ == b || isPad(succ) {
				continue
			}
			for _, hoist := range []bool{false, true} {
				edits = append(edits, onBlock(b, func(f *body, b *ir.Block) { f.bypass(ir.Edge{Op: b.Last(), Index: i}, hoist) }))
			}
		}
	}
	return edits
}

func (f *body) bypass(out ir.Edge, hoist bool) {
	b := out.From()
	above := b.Region().Dominators().Parent(b)
	if hoist && above != nil {
		for op := range b.Ops() {
			if movable(op) {
				above.Insert(op, above.Last())
			}
		}
	}
	inputs := b.Inputs()
	for _, in := range slices.Clone(b.Preds()) {
		given, values := in.Values(), out.Values()
		for i, v := range values {
			j := slices.Index(inputs, v)
			if j >= 0 && j < len(given) {
				values[i] = given[j]
			}
		}
		in.Redirect(out.To(), values...)
	}
	delete(f.wasUnreachable, b)
}

// redirectEdges sends the only edge into a block to another block instead, so that exits come to be shared.
func redirectEdges(s *subject) (edits []edit) {
	for _, b := range s.blocks() {
		if len(b.Preds()) != 1 || isPad(b) || b.Func().Size() > largestSearched {
			continue
		}
		for _, to := range b.Region().Blocks[1:] {
			if to != b && !isPad(to) {
				edits = append(edits, onBlock(b, func(f *body, b *ir.Block) {
					other := f.blocks[to.ID]
					b.Preds()[0].Redirect(other, f.freshInputs(other)...)
				}))
			}
		}
	}
	return edits
}
