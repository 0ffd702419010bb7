package interp

import (
	"reflect"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Alike reports whether two functions are the same but for what a compiler changes by reading and printing them:
// implied alignments, the spelling of constants and attributes, and the numbers of metadata. A source must be loaded.
func (l *Loader) Alike(f, g *ir.Func) bool {
	a := alike{l.programs[0], make([]*ir.Value, f.NumValues()), make([]*ir.Block, f.NumBlocks())}
	if f.Type() != g.Type() || len(f.Body.Blocks) != len(g.Body.Blocks) || !a.attributes(&f.Attrs, &g.Attrs, len(f.Params)) {
		return false
	}
	for i, param := range f.Params {
		a.values[param.ID] = g.Params[i]
	}
	var pairs [][2]*ir.Op
	for i, b := range f.Body.Blocks {
		a.blocks[b.ID] = g.Body.Blocks[i]
		x, y := skipDebug(b.First()), skipDebug(a.blocks[b.ID].First())
		for ; x != nil && y != nil; x, y = skipDebug(x.Next()), skipDebug(y.Next()) {
			if x.Result() != nil {
				a.values[x.Result().ID] = y.Result()
			}
			pairs = append(pairs, [2]*ir.Op{x, y})
		}
		if x != y {
			return false
		}
	}
	return !slices.ContainsFunc(pairs, func(p [2]*ir.Op) bool { return !a.operations(p[0], p[1]) })
}

// alike maps the values and the blocks of one function to those of another, by their IDs.
type alike struct {
	program *Program
	values  []*ir.Value
	blocks  []*ir.Block
}

func skipDebug(op *ir.Op) *ir.Op {
	for op != nil && op.Code == ir.Debug {
		op = op.Next()
	}
	return op
}

func (a *alike) operations(x, y *ir.Op) bool {
	sameBlock := func(b, c *ir.Block) bool { return a.blocks[b.ID] == c }
	return x.Code == y.Code && x.Pred == y.Pred && x.Flags == y.Flags && x.Elem == y.Elem && x.Text == y.Text && x.Type() == y.Type() &&
		a.program.loader.Alignment(x) == a.program.loader.Alignment(y) && slices.Equal(x.Indices, y.Indices) &&
		slices.EqualFunc(x.Succs, y.Succs, sameBlock) && slices.EqualFunc(x.From, y.From, sameBlock) &&
		slices.EqualFunc(x.Args, y.Args, a.operands) && slices.EqualFunc(x.Meta, y.Meta, sameAttachment) && a.calls(x, y)
}

func (a *alike) operands(v, w *ir.Value) bool {
	if !v.IsConst() {
		return a.values[v.ID] == w
	}
	if !w.IsConst() || v.Type != w.Type || !v.Type.IsVector() || v.Type.IsScalable() {
		return ir.Same(v, w)
	}
	for i := range v.Type.Lanes() {
		if v.Elem(i) == nil || w.Elem(i) == nil {
			return ir.Same(v, w)
		}
		if !ir.Same(v.Elem(i), w.Elem(i)) {
			return false
		}
	}
	return true
}

// sameAttachment passes over the numbers of the kinds of metadata that an output is not held to.
func sameAttachment(x, y ir.Attachment) bool {
	role, listed := metadataKinds[x.Kind]
	return x == y || x.Kind == y.Kind && listed && role != saysValue
}

func (a *alike) calls(x, y *ir.Op) bool {
	if x.Call == nil || y.Call == nil {
		return x.Call == y.Call
	}
	c, d := x.Call, y.Call
	return c.Tail == d.Tail && c.Variadic == d.Variadic && c.Forwards == d.Forwards && slices.Equal(c.Bundles, d.Bundles) &&
		a.attributes(&c.AttrSet, &d.AttrSet, len(x.CallArgs()))
}

// attributes compares what two sets mean.
func (a *alike) attributes(s, t *ir.AttrSet, params int) bool {
	if s.Equal(t) {
		return true
	}
	var meanings [2]*signature
	for i, set := range [...]*ir.AttrSet{s, t} {
		meanings[i] = a.program.signature(set, params)
		if meanings[i] == nil {
			meanings[i] = a.program.emptySignature(params)
		}
	}
	scale := func(set *ir.AttrSet) string {
		arg, _ := set.Fn.Get("vscale_range")
		return arg
	}
	return meanings[0].unlisted == "" && reflect.DeepEqual(meanings[0], meanings[1]) && scale(s) == scale(t) &&
		convention(s.Lead) == convention(t.Lead) && IsInternal(s.Lead) == IsInternal(t.Lead)
}
