package shrink

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// reach returns the blocks that can be reached from the entry of r or from another root.
func reach(r *ir.Region, isRoot func(*ir.Block) bool) map[*ir.Block]bool {
	reached := make(map[*ir.Block]bool, len(r.Blocks))
	var work []*ir.Block
	for i, b := range r.Blocks {
		if i == 0 || isRoot(b) {
			work = append(work, b)
		}
	}
	for len(work) > 0 {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		if !reached[b] {
			reached[b] = true
			work = append(work, b.Succs()...)
		}
	}
	return reached
}

// dropCutOff removes the blocks that edits have made unreachable.
func (f *body) dropCutOff() {
	for _, r := range regions(f.Func) {
		reached := reach(r, func(b *ir.Block) bool { return b.AddressTaken || f.wasUnreachable[b] })
		var unreached []*ir.Op
		for _, b := range r.Blocks {
			if !reached[b] {
				unreached = slices.AppendSeq(unreached, b.Ops())
			}
		}
		f.remove(unreached...)
		for _, b := range r.Blocks {
			if !reached[b] {
				f.release(b.Params)
			}
		}
		r.RemoveBlocks(func(b *ir.Block) bool { return !reached[b] })
		// A phi must have an entry.
		for _, b := range r.Blocks {
			if len(b.Preds()) == 0 {
				f.remove(slices.Collect(b.Phis())...)
			}
		}
	}
}

// mendUses gives a fresh value to each use that its definition no longer dominates.
func (f *body) mendUses() {
	scope := ir.NewScope(f.Func)
	for op := range f.Ops() {
		for i, arg := range op.Args {
			if !scope.Usable(arg, ir.Use{Op: op, Index: i}) {
				op.SetArg(i, f.standIn(arg))
			}
		}
	}
}

// sweep removes what the edits have left dead or needless. What was so before them stays, since a failure may
// need a dead operation or an empty block.
func (f *body) sweep() {
	for _, r := range regions(f.Func) {
		for _, b := range slices.Clone(r.Blocks) {
			preds := b.Preds()
			if len(preds) == 1 && int(preds[0].Op.ID) >= len(f.ops) {
				f.mergeIntoPred(b)
			}
		}
	}
	wasLive := liveOps(f.original, func(*ir.Op) bool { return false })
	live := liveOps(f.Func, func(op *ir.Op) bool { return int(op.ID) < len(wasLive) && !wasLive[op.ID] })
	for op := range f.Ops() {
		if !live[op.ID] {
			op.Erase()
		}
	}
	for i := len(f.Params) - 1; i >= 0 && f.isFree(); i-- {
		if len(f.Params[i].Uses()) == 0 {
			f.RemoveParam(i)
		}
	}
}

// mergeIntoPred appends b to the block that is the only way into it, if that leads nowhere else.
func (f *body) mergeIntoPred(b *ir.Block) {
	if len(b.Preds()) != 1 || b.AddressTaken {
		return
	}
	e := b.Preds()[0]
	pred := e.From()
	if e.Op.Code != ir.Br || pred == b {
		return
	}
	values := e.Values()
	for i, input := range b.Inputs() {
		input.ReplaceWith(values[i])
	}
	f.remove(append(slices.Collect(b.Phis()), e.Op)...)
	pred.TakeFrom(b.First())
	b.Region().RemoveBlocks(func(other *ir.Block) bool { return other == b })
}

// liveOps marks by ID the operations on which an effect or a pinned operation depends.
func liveOps(f *ir.Func, pinned func(*ir.Op) bool) []bool {
	live := make([]bool, f.NumOps())
	var work []*ir.Op
	for op := range f.Ops() {
		if !op.Removable() || ends(op) || len(op.Regions) > 0 || pinned(op) {
			work = append(work, op)
		}
	}
	for len(work) > 0 {
		op := work[len(work)-1]
		work = work[:len(work)-1]
		if live[op.ID] {
			continue
		}
		live[op.ID] = true
		for _, arg := range op.Args {
			if arg.Kind == ir.Result {
				work = append(work, arg.Def)
			}
		}
	}
	return live
}
