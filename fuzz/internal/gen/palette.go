package gen

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// palette holds the few types of one program, the main one of each kind first.
type palette struct {
	ints, floats [2]ir.Type
	// vector gives the lanes of the program's vectors.
	vector ir.Type
}

func (w *Writer) drawPalette() {
	w.ints = [2]ir.Type{w.IntType(), w.IntType()}
	w.floats = [2]ir.Type{w.floatType(), w.floatType()}
	w.vector = w.VectorOf(w.ints[0])
}

// adopt lets a type of an existing function into the palette.
func (w *Writer) adopt(t ir.Type) {
	if !Handles(t) {
		return
	}
	switch lane := t.Scalar(); {
	case t.IsFloat() && lane != w.floats[0]:
		w.floats = [2]ir.Type{lane, w.floats[0]}
	case t.IsInt() && !t.IsBool() && lane != w.ints[0]:
		w.ints = [2]ir.Type{lane, w.ints[0]}
	}
	if t.IsVector() {
		w.vector = t
	}
}

// IntType returns a scalar integer type of two bits or more.
func (w *Writer) IntType() ir.Type {
	switch {
	case w.illegal && w.has[wideInts] && !w.has[vectors] && w.c.Coin():
		return ir.Int(choose.Of(w.c, 128, 256, 192))
	case w.has[oddWidths] && w.c.Coin():
		return ir.Int(choose.Of(w.c, 4, 2, 3, 5, 7, 9, 12, 17, 24, 31, 33, 48, 63))
	case w.has[wideInts] && w.c.Coin():
		return ir.Int(choose.Of(w.c, 128, 128, 65, 96))
	}
	return ir.Int(choose.Of(w.c, 8, 8, 16, 32, 32, 64, 64))
}

// floatType returns a scalar floating-point type.
func (w *Writer) floatType() ir.Type {
	switch {
	case w.floatMode == "strictfp" || w.avoided()&HalfFloats != 0: // few machines have strict operations on 16 bits
		return choose.Of(w.c, ir.Float(), ir.Double())
	case w.has[oddWidths] && w.c.Coin():
		return choose.Of(w.c, ir.Half(), ir.BFloat())
	}
	return choose.Of(w.c, ir.Float(), ir.Float(), ir.Double(), ir.Double(), ir.Half())
}

// VectorOf returns a vector type with the given lanes.
func (w *Writer) VectorOf(lane ir.Type) ir.Type {
	switch {
	case w.floatMode != "": // instruction selection takes seconds on long vectors of strict operations
		return ir.Vector(choose.Of(w.c, 2, 4, 1, 3, 8), lane)
	case w.illegal:
		return ir.Vector(choose.Of(w.c, 1, 1, 3, 2, 5, 9, 16, 6, 12, 32), lane)
	case w.has[scalable] && w.c.Coin():
		return ir.ScalableVector(choose.Of(w.c, 2, 4, 8, 1, 16), lane)
	case w.has[oddWidths] && w.c.Coin():
		return ir.Vector(choose.Of(w.c, 1, 3, 3, 5, 6, 7), lane)
	case w.target.Tool.MachineCode && w.c.Coin(): // one that fills a register
		return ir.Vector(min(64, max(2, choose.Of(w.c, 128, 128, 64, 256, 512)/max(8, lane.Bits()))), lane)
	}
	return ir.Vector(choose.Of(w.c, 2, 2, 2, 4, 4, 8), lane)
}

func (w *Writer) resultType() ir.Type {
	t := w.ints[0]
	switch {
	case w.has[floats] && w.c.Coin():
		t = w.floats[0]
	case w.c.Chance(w.ratios.otherType):
		t = ir.Bool()
	}
	if w.has[vectors] && !w.c.Chance(w.ratios.otherType) {
		return w.vector.WithScalar(t)
	}
	return t
}

// intLike returns an integer type with the lanes of t.
func (w *Writer) intLike(t ir.Type) ir.Type { return w.like(t, w.ints) }

// floatLike returns a floating-point type with the lanes of t.
func (w *Writer) floatLike(t ir.Type) ir.Type { return w.like(t, w.floats) }

func (w *Writer) like(t ir.Type, kinds [2]ir.Type) ir.Type {
	if w.c.Chance(w.ratios.otherType) {
		return t.WithScalar(kinds[1])
	}
	return t.WithScalar(kinds[0])
}

// resized returns a type like t whose lanes have another width.
func (w *Writer) resized(t ir.Type) ir.Type {
	candidates := [...]ir.Type{w.ints[0], w.ints[1], ir.Int(32), ir.Int(8)}
	if t.IsFloat() {
		candidates = [...]ir.Type{w.floats[0], w.floats[1], ir.Float(), ir.Double()}
	}
	i := 0
	for candidates[i].Bits() == t.Bits() {
		i++
	}
	return t.WithScalar(candidates[i])
}

func maskOf(t ir.Type) ir.Type { return t.WithScalar(ir.Bool()) }
