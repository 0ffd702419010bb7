package gen

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// Enter makes the writer add code to a function of m, in front of an operation that is no phi or pad.
func (w *Writer) Enter(m *ir.Module, before *ir.Op) {
	block := before.Block()
	w.module, w.fn, w.at, w.focus = m, block.Func(), ir.Before(before), nil
	w.scope, w.numbers, w.arrays = w.scope[:0], w.numbers[:0], nil
	w.picked = 0
	w.drawPalette()
	for _, param := range w.fn.Params {
		w.adopt(param.Type)
	}
	scope := ir.NewScope(w.fn)
	for op := range w.fn.Ops() {
		v := op.Result()
		if v != nil && scope.VisibleAt(v, before) {
			w.scope = append(w.scope, v)
			w.adopt(v.Type)
		}
		for _, arg := range op.Args {
			lane := arg.SplatLane()
			if lane != nil && lane.Kind == ir.ConstInt && !lane.Type.IsBool() {
				w.numbers = append(w.numbers, lane.Signed())
			}
		}
	}
}

// Visible returns a parameter or a result in scope for which fits holds, if there is one.
func (w *Writer) Visible(fits func(*ir.Value) bool) (*ir.Value, bool) {
	return choose.Where(w.c, slices.Concat(w.fn.Params, w.scope), fits)
}

// Derive writes about size operations that compute another value of the type of v, most likely from v.
func (w *Writer) Derive(v *ir.Value, size int) *ir.Value {
	return w.inside(func() *ir.Value { return w.from(v, size) })
}

// Wrap passes v through branches or a loop, and returns what comes out.
func (w *Writer) Wrap(v *ir.Value) *ir.Value {
	return w.inside(func() *ir.Value {
		w.focus = v
		return choose.Of(w.c, (*Writer).branches, (*Writer).branches, (*Writer).loop)(w, v.Type, w.c.Between(1, 3))
	})
}

// inside runs write with the rest of the block set aside, since productions may end the block that they are in.
func (w *Writer) inside(write func() *ir.Value) *ir.Value {
	before := w.at.Before
	w.at = ir.At(w.at.Block)
	rest := before.Split()
	v := write()
	w.at.Block.TakeFrom(before)
	w.fn.Body.RemoveBlocks(func(b *ir.Block) bool { return b == rest })
	w.at = ir.Before(before)
	return v
}

// Instead writes one or two operations that give the type of op, most likely from an operand of op.
func (w *Writer) Instead(op *ir.Op) *ir.Value {
	return w.inside(func() *ir.Value {
		w.focus, _ = choose.Where(w.c, op.Args, func(v *ir.Value) bool { return !v.IsConst() })
		return w.value(op.Type(), w.c.Between(1, 2))
	})
}
