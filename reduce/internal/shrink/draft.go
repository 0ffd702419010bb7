package shrink

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/mlir"
)

// An edit changes a draft. It names its place by the subject's own operations and blocks, and does nothing if
// an earlier edit has removed that place.
type edit func(*draft)

// A draft is a candidate in the making. It copies a function when an edit first touches it.
type draft struct {
	*ir.Module
	subject *subject
	bodies  map[*ir.Func]*body
	refused bool
}

func (s *subject) draft() *draft {
	return &draft{Module: s.ShallowClone(), subject: s, bodies: map[*ir.Func]*body{}}
}

func (d *draft) body(original *ir.Func) *body {
	f := d.bodies[original]
	if f != nil {
		return f
	}
	f = &body{
		Func: original.Clone(), draft: d, original: original,
		ops: make([]*ir.Op, original.NumOps()), blocks: make([]*ir.Block, original.NumBlocks()),
		wasUnreachable: map[*ir.Block]bool{}, standIns: map[*ir.Value]*ir.Value{}, trimmed: map[*ir.Op]mlir.Part{},
	}
	for op := range f.Ops() {
		f.ops[op.ID] = op
	}
	for _, r := range regions(f.Func) {
		reached := reach(r, func(*ir.Block) bool { return false })
		for _, b := range r.Blocks {
			f.blocks[b.ID] = b
			if !reached[b] {
				f.wasUnreachable[b] = true
			}
		}
	}
	d.bodies[original] = f
	i := slices.Index(d.Funcs, original)
	if i >= 0 {
		d.Funcs[i] = f.Func
	}
	return f
}

// onOp returns the edit that changes the draft's copy of op.
func onOp(op *ir.Op, change func(*body, *ir.Op)) edit {
	return func(d *draft) {
		f := d.body(op.Block().Func())
		if f.ops[op.ID].Block() != nil {
			change(f, f.ops[op.ID])
		}
	}
}

// onBlock returns the edit that changes the draft's copy of b, or its edges.
func onBlock(b *ir.Block, change func(*body, *ir.Block)) edit {
	return func(d *draft) {
		f := d.body(b.Func())
		if f.blocks[b.ID].Region() != nil {
			f.rewired = true
			change(f, f.blocks[b.ID])
		}
	}
}

func (d *draft) finish(sweep bool) {
	for _, f := range d.bodies {
		if f.rewired {
			f.dropCutOff()
			f.mendUses()
		}
		if sweep {
			f.sweep()
		}
	}
	d.declareDanglingAliases()
}

func (d *draft) prune() {
	prune := d.subject.options.Prune
	if prune != nil {
		prune(d.Module)
	}
	d.releaseBlocks()
}

// releaseBlocks frees the blocks whose address nothing takes any more.
func (d *draft) releaseBlocks() {
	var taken map[[2]string]bool
	for _, f := range d.subject.Funcs {
		for _, b := range f.Body.Blocks {
			if !b.AddressTaken {
				continue
			}
			if taken == nil {
				taken = takenAddresses(d.Module)
			}
			if !taken[[2]string{f.Name, b.Name}] {
				d.body(f).blocks[b.ID].AddressTaken = false
			}
		}
	}
}

func takenAddresses(m *ir.Module) map[[2]string]bool {
	taken := map[[2]string]bool{}
	for c := range constants(m) {
		c.Walk(func(v *ir.Value) {
			if v.Kind == ir.ConstBlockAddress {
				taken[[2]string{v.Elems[0].Name, v.Name}] = true
			}
		})
	}
	return taken
}
