// Package cleanup holds the passes that only remove: dead code, common subexpressions and needless blocks.
// All of them work on nested regions.
package cleanup

import (
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// isDead reports whether op is unused, and neither it nor anything nested in it has an effect.
func isDead(op *ir.Op) bool { return op.Block() != nil && op.Unused() && op.Removable() }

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
	worklist := slices.DeleteFunc(s.dead[r], func(op *ir.Op) bool { return !isDead(op) })
	delete(s.dead, r)
	s.erase(r, worklist, s.report)
}

// erase takes operations of r that are known to be dead, and removes them and all that dies with them in a
// single pass. What dies in an enclosing region is marked for that region's sweep.
func (s sweeper) erase(r *ir.Region, worklist []*ir.Op, erased func(*ir.Op)) {
	var operands []*ir.Value
	for len(worklist) > 0 {
		op := worklist[len(worklist)-1]
		worklist = worklist[:len(worklist)-1]
		if op.Block() == nil {
			continue // an operand that was used twice
		}
		operands = append(operands[:0], op.Args...)
		for _, nested := range op.Regions {
			for inner := range nested.Ops() {
				operands = append(operands, inner.Args...)
			}
		}
		op.Erase()
		erased(op)
		for _, v := range operands {
			switch {
			case v.Kind != ir.Result || !isDead(v.Def):
			case v.Def.Block().Region() == r:
				worklist = append(worklist, v.Def)
			default:
				s.mark(v.Def)
			}
		}
	}
}

func (s sweeper) report(op *ir.Op) {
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
			if isDead(op) {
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
