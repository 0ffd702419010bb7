package cleanup

import (
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// maxRounds keeps the pass linear where each round uncovers work for one more.
const maxRounds = 6

// blockRules each simplify one reachable block, and report whether they changed anything.
// They may leave blocks unreachable.
var blockRules = [...]struct {
	name  string
	apply func(*ir.Block) bool
}{{"decided-branch", decideBranch}, {"skip-empty-block", skipEmpty}, {"merge-blocks", absorbSuccessor}}

// SimplifyCFG removes needless branches and blocks.
func SimplifyCFG(ctx *pass.Context) {
	simplifyRegion(ctx, ctx.Func.Body)
	for op := range ctx.Func.Ops() {
		for _, r := range op.Regions {
			simplifyRegion(ctx, r)
		}
	}
}

func simplifyRegion(ctx *pass.Context, r *ir.Region) {
	ctx.Outdate(r)
	for round, before := 0, -1; round < maxRounds && before != ctx.Rewrites && len(r.Blocks) > 1; round++ {
		before = ctx.Rewrites
		for _, rule := range blockRules {
			for _, b := range r.ReversePostorder() {
				for rule.apply(b) {
					ctx.Fired(rule.name)
				}
			}
			if r.RemoveUnreachable() {
				ctx.Fired("erase-unreachable")
			}
		}
	}
}

func sameValues(a, b []*ir.Value) bool { return slices.EqualFunc(a, b, ir.Same) }

// decideBranch turns a branch that has a constant condition, or only one place to go, into a jump.
func decideBranch(b *ir.Block) bool {
	br := b.Last()
	if br.Code != ir.CondBr && br.Code != ir.Switch {
		return false
	}
	taken := ir.Edge{Op: br}
	switch cond := br.Args[0]; {
	case cond.Kind == ir.ConstInt && br.Code == ir.CondBr:
		taken.Index = 1 - int(cond.Bits)
	case cond.Kind == ir.ConstInt:
		taken.Index = 1 + slices.IndexFunc(br.OwnArgs()[1:], func(c *ir.Value) bool { return ir.Same(c, cond) })
	default:
		for i, to := range br.Succs[1:] {
			if to != taken.To() || !sameValues(taken.Values(), ir.Edge{Op: br, Index: i + 1}.Values()) {
				return false
			}
		}
	}
	taken.KeepOnly()
	return true
}

// skipEmpty sends the edges into a block that only jumps straight to its target.
func skipEmpty(b *ir.Block) (changed bool) {
	jump := b.First()
	if jump.Code != ir.Br || len(b.Params) > 0 || len(jump.Meta) > 0 || jump.Succs[0] == b {
		return false
	}
	to, values := jump.Succs[0], ir.Edge{Op: jump}.Values()
	for _, e := range slices.Clone(b.Preds()) {
		plain := e.Op.Code == ir.Br || e.Op.Code == ir.CondBr || e.Op.Code == ir.Switch
		// A phi has one value for each block, however many edges come from it.
		i := slices.Index(e.Op.Succs, to)
		if plain && (i < 0 || sameValues(values, ir.Edge{Op: e.Op, Index: i}.Values())) {
			e.Redirect(to, values...)
			changed = true
		}
	}
	return changed
}

// absorbSuccessor appends to a block the one that it jumps to, if nothing else leads there.
func absorbSuccessor(b *ir.Block) bool {
	jump := b.Last()
	if jump.Code != ir.Br {
		return false
	}
	next := jump.Succs[0]
	if next == b || len(next.Preds()) != 1 || next.AddressTaken {
		return false
	}
	inputs, values := next.Inputs(), ir.Edge{Op: jump}.Values()
	for i, input := range inputs {
		input.ReplaceWith(values[i])
		next.RemoveInput(input)
	}
	jump.Erase()
	b.TakeFrom(next.First())
	ir.At(next).Br(next) // any terminator will do until it is erased
	return true
}
