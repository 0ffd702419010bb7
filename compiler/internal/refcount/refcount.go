// Package refcount makes the reference counts of MLIR's async tokens, values and groups explicit.
//
// Each definition owns one reference, which it drops where the value stops being live. A use that hands the value
// on takes a reference with it: a call, a return, a yield, an edge's argument or a loop's initial value.
package refcount

import (
	"cmp"
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// Counter is the pass.
type Counter struct {
	// OnEdge drops references to a value that the other edges of a branch need, and this one does not.
	OnEdge func(e ir.Edge, v *ir.Value, count int)
}

// New returns the pass.
func New() Counter {
	return Counter{OnEdge: func(e ir.Edge, v *ir.Value, count int) { adjust(e.Split().Last(), v, -count) }}
}

func isCounted(v *ir.Value) bool { return v.Type.IsRefCounted() }

// Applies reports whether m has counted values, none of them counted already or used in a way that is not
// understood. Callers and callees must agree, so it is all functions or none.
func Applies(m *ir.Module) (found bool) {
	for f := range m.Definitions() {
		found = found || slices.ContainsFunc(f.Params, isCounted)
		for op := range f.Ops() {
			if len(op.Succs) > 0 && op.Code == ir.Unknown {
				return false // its edges cannot be split
			}
			touched := slices.Concat(op.Args, op.Results)
			for _, r := range op.Regions {
				if len(r.Blocks) > 0 {
					touched = append(touched, r.Blocks[0].Params...)
				}
			}
			if !slices.ContainsFunc(touched, isCounted) {
				continue
			}
			found = true
			if !understood(op) {
				return false
			}
		}
	}
	return found
}

func understood(op *ir.Op) bool {
	r := op.Block().Region()
	for r.Parent != nil && r.Parent.Code != ir.Unknown {
		r = r.Parent.Block().Region()
	}
	if r.Parent != nil || r.Graph {
		return false // an unknown operation may run its regions later, or never
	}
	switch op.Code {
	case ir.AsyncStore:
		return !isCounted(op.Args[0])
	case ir.AsyncLoad:
		return !isCounted(op.Result())
	case ir.AsyncCreate, ir.AsyncCreateGroup, ir.AsyncAddToGroup, ir.AsyncAwait, ir.AsyncSetAvailable, ir.AsyncSetError,
		ir.AsyncIsError, ir.Select, ir.If:
		return true
	}
	return handsOn(op)
}

func handsOn(op *ir.Op) bool {
	return op.Code == ir.Call || op.Code == ir.For || op.Code == ir.While || op.Code.Is(ir.Terminator)
}

// adjust adds references to v in front of op, or drops them if count is negative.
func adjust(op *ir.Op, v *ir.Value, count int) {
	if count > 0 {
		ir.Before(op).Op(ir.AsyncAddRef, ir.Void(), v).Indices = []int{count}
	} else if count < 0 {
		ir.Before(op).Op(ir.AsyncDropRef, ir.Void(), v).Indices = []int{-count}
	}
}

// Run counts one function, as a single rewrite, since the counts balance only once all are there.
func (c Counter) Run(ctx *pass.Context) {
	values, place := slices.Clone(ctx.Func.Params), map[*ir.Op]int{}
	for op := range ctx.Func.Ops() {
		if op.Prev() == nil {
			values = append(values, op.Block().Params...)
		}
		values, place[op] = append(values, op.Results...), len(place)
	}
	values = slices.DeleteFunc(values, func(v *ir.Value) bool { return !isCounted(v) })
	if len(values) == 0 {
		return
	}
	for _, v := range values {
		home := cmp.Or(v.Block, ctx.Func.Entry())
		if v.Kind == ir.Result {
			home = v.Def.Block()
		}
		c.count(newLife(v, home, place))
		ctx.Outdate(home.Region())
	}
	// A select makes no reference of its own. It gets one before any of its operands can lose its last.
	for _, v := range values {
		if v.DefinedBy(ir.Select) != nil {
			adjust(v.Def.Next(), v, 1)
		}
	}
	ctx.Fired("count-references")
}

func (c Counter) count(l *life) {
	for _, use := range l.lent {
		adjust(use, l.value, 1)
	}
	for _, b := range l.blocks {
		end := b.Last()
		needs := l.needs(end)
		most := slices.Max(needs)
		if most == 0 {
			adjust(l.afterLastUse(b), l.value, -1)
			continue
		}
		adjust(end, l.value, most-1)
		for i, need := range needs {
			if need < most {
				c.OnEdge(ir.Edge{Op: end, Index: i}, l.value, most-need)
			}
		}
	}
}
