package mutate

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// spliceDepth is how many levels of a donor's expression are copied.
const spliceDepth = 4

// splice passes a value through an expression of the donor, so that two patterns that were each written for one
// rewrite come to overlap.
func (m *Mutator) splice() bool {
	if m.donor == nil {
		return false
	}
	var root *ir.Value
	for op := range m.donor.Funcs[0].Ops() {
		if isPure(op) && handled(op.Result()) {
			root = op.Result()
		}
	}
	if root == nil {
		return false
	}
	alike := func(v *ir.Value) bool {
		return computed(v) && v.Type.IsBool() == root.Type.IsBool() && v.Type.IsFloat() == root.Type.IsFloat() && !v.Type.IsPointer()
	}
	return !root.Type.IsPointer() && m.interpose(alike, func(v *ir.Value, before *ir.Op) *ir.Value {
		g := graft{Mutator: m, at: ir.Before(before), host: v, copies: map[*ir.Value]*ir.Value{}, retyped: func(t ir.Type) ir.Type {
			if t.Scalar() == root.Type.Scalar() {
				t = t.WithScalar(v.Type.Scalar())
			}
			if t.SameLanes(root.Type) && !t.IsAggregate() {
				t = v.Type.WithScalar(t.Scalar())
			}
			return t
		}}
		return g.copy(root, spliceDepth)
	})
}

// isPure reports whether op only computes a value from operands that need nothing else of their module.
func isPure(op *ir.Op) bool {
	return op.Removable() && len(op.Results) == 1 && op.Code != ir.Phi && op.Code != ir.Alloca && op.Code != ir.GEP &&
		op.Code.Form() != ir.Spelled && !slices.ContainsFunc(op.Args, func(v *ir.Value) bool { return !handled(v) })
}

// graft copies an expression from another function, with the types of its new place.
type graft struct {
	*Mutator
	at ir.Builder
	// host becomes the first leaf of its type.
	host    *ir.Value
	copies  map[*ir.Value]*ir.Value
	retyped func(ir.Type) ir.Type
}

func (g *graft) copy(v *ir.Value, depth int) *ir.Value {
	if g.copies[v] == nil {
		g.copies[v] = g.copyOnce(v, depth)
	}
	return g.copies[v]
}

func (g *graft) copyOnce(v *ir.Value, depth int) *ir.Value {
	t := g.retyped(v.Type)
	switch {
	case isNumber(v) && !namesGlobal(v):
		return g.convert(v, t)
	case v.Kind != ir.Result || depth == 0 || !isPure(v.Def):
		return g.leaf(t)
	}
	args := slices.Clone(v.Def.Args)
	for i, arg := range args {
		if isFree(v.Def, i) {
			args[i] = g.copy(arg, depth-1)
		}
	}
	op := g.at.Op(v.Def.Code, t, args...)
	op.Pred, op.Flags = v.Def.Pred, v.Def.Flags
	g.repair(op)
	return op.Result()
}

func namesGlobal(v *ir.Value) (found bool) {
	v.Walk(func(part *ir.Value) { found = found || part.Kind >= ir.ConstGlobal })
	return found
}

func (g *graft) leaf(t ir.Type) *ir.Value {
	host := g.host
	if host != nil && host.Type == t {
		g.host = nil
		return host
	}
	v, ok := g.writer.Visible(func(v *ir.Value) bool { return v.Type == t })
	if ok && g.c.Coin() {
		return v
	}
	return g.writer.Param(t)
}
