// Package inputs chooses the inputs on which a function is tested, shrinks them, and spells them as text.
package inputs

import (
	"math/rand/v2"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// Generator makes inputs for one function at a time. The same function always gets the same inputs.
// The input that a method returns is overwritten by the next call.
type Generator struct {
	fn     *interp.Function
	loader *interp.Loader
	// concrete keeps to what machine code can be given: no poison, no stored pointers, no surroundings.
	concrete bool
	random   rand.PCG
	lanes    []lane
	shared   []interp.Object
	pool     pool

	input interp.Input
	// storage holds the bytes of the buffers, and value one item on its way there.
	storage []interp.Byte
	value   []interp.Cell
	style   style
}

// lane describes one cell of the arguments.
type lane struct {
	interp.Slot
	interp.Demand
	// first is the index of the parameter's first cell, and limb the cell's place within a wide integer.
	first, limb int
	vector      bool
	// format is set for an x86_fp80 or an fp128.
	format floats.Wide
}

// style is drawn once for each input, so that its parts suit each other. Most programs with several operands
// are undefined unless nearly all of them are small.
type style struct {
	// smallShare is the share, out of 8, of numbers that are small.
	smallShare uint64
	poison     bool
	// splat gives all lanes of a vector one value.
	splat bool
	// odd allows pointers that are null, misaligned, out of bounds or to the same object.
	odd bool
}

// Reset prepares inputs for a source. They draw on its constants, and on those of its outputs.
func (g *Generator) Reset(source *interp.Function, concrete bool, outputs ...*interp.Function) {
	g.fn, g.loader, g.concrete = source, source.Loader(), concrete
	g.lanes, g.shared = g.lanes[:0], g.loader.Shared()
	for i, shape := range source.Params {
		l := lane{Demand: source.Demand(i), first: len(g.lanes), vector: shape.Type.IsVector(), format: floats.WideOf(shape.Type)}
		l.NoUndef = l.NoUndef || concrete
		for _, l.Slot = range shape.Slots {
			g.lanes = append(g.lanes, l)
			l.limb++
			if !l.More {
				l.limb = 0
			}
		}
	}
	g.input.Args = slices.Grow(g.input.Args[:0], len(g.lanes))[:len(g.lanes)]
	g.pool.reset()
	for f := range source.Reached {
		g.pool.collect(f.IR)
	}
	for _, output := range outputs {
		g.pool.collect(output.IR)
	}
	// Programs of one campaign should not all meet the same sequence.
	g.random.Seed(g.pool.hash, uint64(len(g.lanes)))
}

// below returns a number less than n.
func (g *Generator) below(n int) int { return int((g.random.Uint64() >> 32) * uint64(n) >> 32) }

func (g *Generator) oneIn(n int) bool { return g.below(n) == 0 }

// Space returns how many inputs there are, or 0 if that is more than limit.
func (g *Generator) Space(limit int) int {
	if g.loader.Facts.Surroundings && !g.concrete {
		return 0
	}
	return g.ArgumentSpace(limit)
}

// ArgumentSpace returns how many lists of arguments there are, or 0 if that is more than limit.
func (g *Generator) ArgumentSpace(limit int) int {
	const widest = 24
	count := 1
	for i := range g.lanes {
		l := &g.lanes[i]
		if l.Kind == ir.PointerKind || l.Width > widest || count > limit {
			return 0
		}
		count *= l.values()
	}
	if count > limit {
		return 0
	}
	return count
}

// values counts the values of a narrow lane, of which poison is the last.
func (l *lane) values() int {
	if l.NoUndef {
		return 1 << l.Width
	}
	return 1<<l.Width + 1
}

// Nth returns the input with list n of the [Generator.ArgumentSpace].
func (g *Generator) Nth(n int) *interp.Input {
	g.begin(style{})
	for i := range g.lanes {
		l := &g.lanes[i]
		digit := n % l.values()
		g.input.Args[i] = interp.Cell{Bits: uint64(digit)}
		if digit == 1<<l.Width {
			g.input.Args[i] = interp.Cell{State: interp.Poison}
		}
		n /= l.values()
	}
	g.finish()
	return &g.input
}

// Draw returns input n of an endless series, which begins with the simplest ones.
func (g *Generator) Draw(n int) *interp.Input {
	const plainInputs = 2
	s := style{smallShare: 8, splat: n == 0}
	if n >= plainInputs {
		bits := g.random.Uint64()
		s = style{smallShare: [...]uint64{0, 0, 0, 1, 1, 2, 4, 7}[bits%8], poison: bits>>3%6 == 0, splat: bits>>16%4 == 0, odd: bits>>24%3 == 0}
	}
	g.begin(s)
	for i := 0; i < len(g.lanes); {
		i += g.drawLane(i)
	}
	g.finish()
	return &g.input
}

func (g *Generator) begin(s style) {
	s.poison = s.poison && !g.concrete
	g.style, g.input.Buffers, g.storage, g.input.Surroundings = s, g.input.Buffers[:0], g.storage[:0], interp.Surroundings{}
}

func (g *Generator) finish() {
	facts := &g.loader.Facts
	if !g.concrete && (facts.LoadsPointers || facts.TakesPointers) {
		g.addBuffer(0, 0)
		g.addBuffer(0, 0)
	}
	for i := range g.input.Buffers {
		g.fillBuffer(i)
	}
	if facts.Surroundings && !g.concrete && g.style.smallShare < 8 {
		g.drawSurroundings()
	}
}

func (g *Generator) drawSurroundings() {
	seed := g.random.Uint64()>>44 | (interp.ModeBits + 1)
	if !g.oneIn(3) {
		seed &^= interp.Exits
	}
	if !g.style.poison {
		seed &^= interp.Poisons
	}
	g.input.Surroundings = interp.Surroundings{Seed: seed, Frequent: g.integer(64, nil)}
	if len(g.lanes) > 0 && g.oneIn(4) {
		g.input.Frequent = g.input.Args[g.below(len(g.lanes))].Bits
	}
}

// drawLane gives the lane at cell i a new value, and returns how many cells it has.
func (g *Generator) drawLane(i int) int {
	l, args := &g.lanes[i], g.input.Args
	n := 1
	for g.lanes[i+n-1].More {
		n++
	}
	switch cells := args[i : i+n]; {
	case l.vector && g.style.splat && i > l.first:
		copy(cells, args[l.first:])
	case g.style.poison && !l.NoUndef && g.oneIn(max(2, len(g.lanes)/n)):
		for j := range cells {
			cells[j] = interp.Cell{State: interp.Poison}
		}
	case l.Kind == ir.PointerKind:
		cells[0] = g.pointer(l, i)
	case l.format.Exists():
		g.wideReal(cells, l.format, i)
	case n > 1:
		g.wide(cells, uint32(64*(n-1))+g.lanes[i+n-1].Width, i)
	default:
		cells[0] = interp.Cell{Bits: g.number(&l.Slot, args[:i])}
		offset := (cells[0].Bits - l.Low) & interp.Mask(l.Width)
		if l.Count != 0 && offset >= l.Count && (l.NoUndef || !g.style.poison) {
			offset = [...]uint64{0, l.Count - 1, offset % l.Count}[g.below(3)]
			cells[0].Bits = (l.Low + offset) & interp.Mask(l.Width)
		}
	}
	return n
}

// Clone returns a copy of an input that shares nothing with it.
func Clone(in *interp.Input) *interp.Input {
	c := &interp.Input{Args: slices.Clone(in.Args), Buffers: slices.Clone(in.Buffers), Surroundings: in.Surroundings, Patches: slices.Clone(in.Patches)}
	for i := range c.Buffers {
		c.Buffers[i].Bytes = slices.Clone(c.Buffers[i].Bytes)
	}
	return c
}
