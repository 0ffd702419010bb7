// Package uniform finds the values that are the same in all lanes of a GPU wave that compute them together.
//
// Divergence starts at the thread id and at whatever else may depend on the lane. It spreads through data,
// through the joins of divergent branches, and out of loops that lanes leave in different rounds.
package uniform

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// Analyzer is the analysis, and the pass that uses it.
type Analyzer struct {
	// Agree says whether a phi stays uniform when paths that diverged bring it these two uniform values.
	Agree func(a, b *ir.Value) bool
}

// New returns the analyzer.
func New() Analyzer { return Analyzer{Agree: ir.Same} }

func isReadFirstLane(op *ir.Op) bool {
	return op.Code == ir.Call && len(op.Args) == 2 && strings.HasPrefix(op.Callee(), "llvm.amdgcn.readfirstlane")
}

// Run drops each readfirstlane of a value that is uniform already.
func (a Analyzer) Run(ctx *pass.Context) {
	var reads []*ir.Op
	for op := range ctx.Func.Ops() {
		if isReadFirstLane(op) && op.Type() == op.Args[1].Type && op.Block().Region() == ctx.Func.Body {
			reads = append(reads, op)
		}
	}
	if len(reads) == 0 {
		return
	}
	result := a.Analyze(ctx.Dominators(ctx.Func.Body))
	// All are decided first, since dropping one gives its users an operand from elsewhere.
	for _, op := range slices.DeleteFunc(reads, func(op *ir.Op) bool { return !result.uniformAt(op.Args[1], op.Block()) }) {
		op.Result().ReplaceWith(op.Args[1])
		op.Erase()
		ctx.Fired("drop-readfirstlane")
	}
}

// Result is what the analysis found. With irreducible control flow it calls nothing uniform.
type Result struct {
	Analyzer
	fn    *ir.Func
	tree  *ir.DomTree
	loops *ir.Loops
	// place is each block's index in reverse postorder, and divergent has an entry for each operation, by ID.
	place     []int
	divergent []bool
	// staggered holds the loops that lanes may leave in different rounds.
	staggered map[*ir.Loop]bool
	worklist  []*ir.Op
}

// Analyze takes the dominator tree of a function's body.
func (a Analyzer) Analyze(tree *ir.DomTree) *Result {
	f := tree.Order[0].Func()
	r := &Result{
		Analyzer: a, fn: f, tree: tree, loops: tree.Loops(),
		place: make([]int, f.NumBlocks()), divergent: make([]bool, f.NumOps()), staggered: map[*ir.Loop]bool{},
	}
	if r.loops == nil {
		return r
	}
	for _, p := range f.Params {
		if !r.uniformParam(p) {
			r.markUsers(p)
		}
	}
	for i, b := range tree.Order {
		r.place[b.ID] = i
		for op := range b.Ops() {
			if isSource(op) {
				r.mark(op)
			}
		}
	}
	for len(r.worklist) > 0 {
		op := r.worklist[len(r.worklist)-1]
		r.worklist = r.worklist[:len(r.worklist)-1]
		for _, v := range op.Results {
			r.markUsers(v)
		}
		if len(op.Succs) > 1 {
			r.diverge(op)
		}
	}
	return r
}

// uniformParam follows AMDGPU: a kernel's arguments are uniform, and another function's only if they are inreg.
func (r *Result) uniformParam(p *ir.Value) bool {
	return p.Block == nil && (r.fn.Attrs.Lead.Has("amdgpu_kernel") || r.fn.Attrs.Param(slices.Index(r.fn.Params, p)).Has("inreg"))
}

// isSource reports whether op may differ between lanes even if its operands do not.
func isSource(op *ir.Op) bool {
	return op.Code.Is(ir.Reads|ir.Pad) || op.Code == ir.Alloca || len(op.Regions) > 0 ||
		slices.ContainsFunc(op.Args, func(v *ir.Value) bool { return v.Kind == ir.Param && v.Block != nil })
}

func (r *Result) reachable(b *ir.Block) bool { return b.Region() == r.fn.Body && r.tree.Reachable(b) }

func (r *Result) mark(op *ir.Op) {
	if !r.divergent[op.ID] && !isReadFirstLane(op) && r.reachable(op.Block()) {
		r.divergent[op.ID], r.worklist = true, append(r.worklist, op)
	}
}

func (r *Result) markUsers(v *ir.Value) {
	for _, use := range v.Uses() {
		r.mark(use.Op)
	}
}

// Uniform reports whether the lanes that execute op together get one result from it, or take one successor.
func (r *Result) Uniform(op *ir.Op) bool {
	return r.loops != nil && r.reachable(op.Block()) && !r.divergent[op.ID]
}

// uniformAt reports whether the lanes that reach a block together have one value for v.
func (r *Result) uniformAt(v *ir.Value, b *ir.Block) bool {
	switch {
	case r.loops == nil || !r.reachable(b):
		return false
	case v.IsConst():
		return v.Kind != ir.ConstUndef
	case v.Kind == ir.Param:
		return r.uniformParam(v)
	}
	for loop := r.loops.Of(v.Def.Block()); !r.loops.Holds(loop, b); loop = loop.Parent {
		if r.staggered[loop] {
			return false
		}
	}
	return r.Uniform(v.Def)
}
