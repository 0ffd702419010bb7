// Package cleanup holds the passes that only remove: dead code, common subexpressions and needless blocks.
// All of them work on nested regions.
package cleanup

import (
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// Dead reports whether op is unused, and neither it nor anything nested in it has an effect.
func Dead(op *ir.Op) bool { return op.Block() != nil && op.Unused() && op.Removable() }

// Eraser removes chains of dead operations from one region.
type Eraser struct {
	Region *ir.Region
	// InParent is told of each operation of an enclosing region that dies.
	InParent func(*ir.Op)
	// Listener is told of each operation once it is erased.
	Listener func(*ir.Op)
}

// Erase takes operations of the region that are known to be dead, and removes them and all that dies with
// them in a single pass. It returns how many it erased.
func (e Eraser) Erase(worklist []*ir.Op) (erased int) {
	var operands []*ir.Value
	for len(worklist) > 0 {
		op := worklist[len(worklist)-1]
		worklist = worklist[:len(worklist)-1]
		if op.Block() == nil {
			continue // an operand that was used twice
		}
		operands = append(operands[:0], op.Args...)
		for _, r := range op.Regions {
			for inner := range r.Ops() {
				operands = append(operands, inner.Args...)
			}
		}
		op.Erase()
		erased++
		e.Listener(op)
		for _, v := range operands {
			switch {
			case v.Kind != ir.Result || !Dead(v.Def):
			case v.Def.Block().Region() == e.Region:
				worklist = append(worklist, v.Def)
			default:
				e.InParent(v.Def)
			}
		}
	}
	return erased
}

// sweeper collects the dead operations of the regions that a pass is in, to erase each region's at its end.
type sweeper struct {
	ctx  *pass.Context
	dead map[*ir.Region][]*ir.Op
}

func newSweeper(ctx *pass.Context) sweeper { return sweeper{ctx, map[*ir.Region][]*ir.Op{}} }

func (s sweeper) mark(op *ir.Op) {
	r := op.Block().Region()
	s.dead[r] = append(s.dead[r], op)
}

// sweep erases what was marked in a region and has not found a new use since.
func (s sweeper) sweep(r *ir.Region) {
	worklist := slices.DeleteFunc(s.dead[r], func(op *ir.Op) bool { return !Dead(op) })
	delete(s.dead, r)
	Eraser{Region: r, InParent: s.mark, Listener: s.erased}.Erase(worklist)
}

func (s sweeper) erased(op *ir.Op) {
	for _, r := range op.Regions {
		s.ctx.Outdate(r)
	}
	s.ctx.Fired(pass.EraseDead)
}

// DCE erases dead operations.
func DCE(ctx *pass.Context) { newSweeper(ctx).region(ctx.Func.Body) }

func (s sweeper) region(r *ir.Region) {
	for _, b := range r.Blocks {
		for op := range b.Ops() {
			if Dead(op) {
				s.mark(op)
				continue
			}
			for _, nested := range op.Regions {
				s.region(nested)
			}
		}
	}
	s.sweep(r)
}
