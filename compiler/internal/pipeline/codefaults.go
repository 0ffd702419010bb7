package pipeline

import (
	"github.com/fixpoint/fixpoint/compiler/internal/combine"
	"github.com/fixpoint/fixpoint/compiler/internal/known"
	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// codeFaults lists the faults that lie outside the rules.
func codeFaults() []Fault {
	return []Fault{
		{
			Name: "cse-stale-entry", Verdict: verdict.Crash,
			Summary: "CSE erases dead operations while its table still holds their operands",
			edit:    func(p *parts) { p.cse.Met = func(sweep func()) { sweep() } },
		},
		{
			Name: "cse-hash-opcode", Verdict: verdict.Slow,
			Summary: "CSE hashes only the opcode, so each lookup walks past all earlier operations of that kind: quadratic time",
			edit:    func(p *parts) { p.cse.Key = func(_ *pass.Context, op *ir.Op) uint64 { return uint64(op.Code) } },
		},
		{
			Name: "cse-hash-tree", Verdict: verdict.Slow,
			Summary: "CSE hashes the whole expression behind an operation, and a shared operand once for each use: exponential time",
			edit:    func(p *parts) { p.cse.Key = hashTree },
		},
		{
			Name: "fold-unchecked-operand", Verdict: verdict.Crash,
			Summary: "a fold looks at the operation behind an operand that may be a parameter",
			edit: func(p *parts) {
				p.folds = append(p.folds, combine.Fold{Name: "ctpop-reversed", On: combine.OneOf(ir.Ctpop), Apply: countReversed})
			},
		},
		{
			Name: "phi-uniform", Verdict: verdict.Miscompile,
			Summary: "a phi at the join of a divergent branch is called uniform if its values are constants, equal or not",
			edit: func(p *parts) {
				p.uniformity.Agree = func(a, b *ir.Value) bool { return a == b || a.IsConst() && b.IsConst() }
			},
		},
		{
			Name: "refcount-edge", Verdict: verdict.Miscompile,
			Summary: "reference counting forgets to drop an async value on the edge of a branch where it dies",
			edit:    func(p *parts) { p.counter.OnEdge = func(ir.Edge, *ir.Value, int) {} },
		},
		{
			Name: "promote-signed-compare", Verdict: verdict.Miscompile,
			Summary: "a narrow signed compare is widened without extending the sign",
			edit: func(p *parts) {
				signed := p.legalizer.Signed
				p.legalizer.Signed = func(op *ir.Op) bool { return op.Code != ir.ICmp && signed(op) }
			},
		},
	}
}

func countReversed(op *ir.Op, _ *known.Cache) *ir.Value {
	inner := op.Args[0].Def
	if inner.Code == ir.BitReverse {
		return ir.Before(op).Value(ir.Ctpop, op.Type(), inner.Args[0])
	}
	return nil
}

func hashTree(c *pass.Context, op *ir.Op) uint64 {
	const multiplier = 31
	h := uint64(op.Code)
	for _, arg := range op.Args {
		h = h*multiplier + uint64(arg.ID) + arg.Bits
		if arg.Kind == ir.Result && arg.Def.Code != ir.Phi && c.Step() {
			h += hashTree(c, arg.Def)
		}
	}
	return h
}
