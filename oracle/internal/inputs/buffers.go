package inputs

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

const (
	maxBuffers = 8
	// usualSize is the size of a buffer unless the function asks for more; rarely it is largeSize.
	usualSize, largeSize = 64, 1024
	// largestStruct is the size up to which a buffer has room for any struct that the function uses.
	largestStruct = 4096
	// largestBuffer bounds a buffer whose bytes are all listed. A larger one is open.
	largestBuffer = 1<<16 - 1
)

// addBuffer adds a buffer of at least some size, and returns a pointer into it. With no room left it reuses one.
func (g *Generator) addBuffer(least, align uint64) interp.Cell {
	count, room := g.loader.BufferLimits()
	room = min(room, largestBuffer)
	i := len(g.input.Buffers)
	if i >= min(count, maxBuffers) {
		return g.pointerInto(g.below(i), 0)
	}
	size := max(usualSize, least)
	for _, shape := range g.loader.Facts.Accessed {
		size = max(size, 2*shape.Size)
	}
	for _, shape := range g.loader.Facts.Structs {
		size = max(size, min(shape.Size, largestStruct))
	}
	if g.style.smallShare < 8 && g.oneIn(24) {
		size = max(size, largeSize)
	}
	var skew, offset uint64
	if g.style.smallShare < 8 && g.oneIn(3) {
		offset = max(usualSize, align) // leaves room for negative indices
	}
	if g.style.odd && g.oneIn(2) {
		skew = max(1<<g.below(6), align) % (room/2 + 1)
	}
	size += offset
	if size > room-skew {
		size, offset = room-skew, 0
	}
	start := len(g.storage)
	g.storage = slices.Grow(g.storage, int(size))[:start+int(size)]
	g.input.Buffers = append(g.input.Buffers, interp.Buffer{Skew: skew, Bytes: g.storage[start:]})
	return g.pointerInto(i, offset)
}

func (g *Generator) pointerInto(buffer int, offset uint64) interp.Cell {
	return interp.Cell{
		Bits: g.loader.BufferAddress(buffer) + g.input.Buffers[buffer].Skew + offset, Object: interp.NewObject(interp.Given, buffer),
	}
}

// pointer draws the pointer at cell i of the arguments.
func (g *Generator) pointer(l *lane, i int) interp.Cell {
	if !g.style.odd {
		return g.addBuffer(l.Size, l.Align)
	}
	var other interp.Cell
	for j := range i {
		c := g.input.Args[j]
		if c.Object.Class() == interp.Given && (other.Object == 0 || g.oneIn(2)) {
			other = c
		}
	}
	switch way := g.below(12); {
	case way < 2 && (!l.NonNull || g.style.poison):
		return interp.Cell{}
	case way < 4 && other.Object != 0:
		return other
	case way < 6 && other.Object != 0:
		other.Bits = (other.Bits + [...]uint64{1, 2, 4, 8, 16, g.constant()}[g.below(6)]*(1-2*uint64(g.below(2)))) & interp.Mask(l.Width)
		return other
	case way == 6 && other.Object != 0 && !g.concrete:
		// The address of one object with the provenance of another.
		other.Object = g.addBuffer(l.Size, l.Align).Object
		return other
	case way == 7 && len(g.shared) > 0 && !g.concrete:
		return interp.Cell{Object: g.shared[g.below(len(g.shared))]}
	}
	return g.addBuffer(l.Size, l.Align)
}

// fillBuffer fills a buffer with values of the types that the function accesses.
func (g *Generator) fillBuffer(i int) {
	bytes, accessed := g.input.Buffers[i].Bytes, g.loader.Facts.Accessed
	clear(bytes)
	shape := g.loader.Shape(ir.Int(8))
	mixed := len(accessed) > 1 && g.oneIn(2)
	// Beyond the first values the content repeats, which is much cheaper and nearly as good.
	fresh := 16
	if g.oneIn(8) {
		fresh = usualSize
	}
	structs := g.loader.Facts.Structs
	if len(structs) > 0 && g.oneIn(2) {
		s := structs[g.below(len(structs))]
		if s.Modelled && s.Size <= largeSize {
			shape, accessed = s, nil
		}
	}
	at := 0
	for at < fresh {
		if len(accessed) > 0 && (at == 0 || mixed && at%8 == 0) {
			shape = accessed[g.below(len(accessed))]
		}
		if at+int(shape.Size) > len(bytes) {
			return
		}
		g.drawContent(bytes[at:], shape)
		size := int(shape.Size)
		unit := min(size, 8)
		at += (size + unit - 1) / unit * unit
	}
	for rest := bytes[min(at, len(bytes)):]; len(rest) >= at; {
		rest = rest[copy(rest, bytes[:at]):]
	}
}

func (g *Generator) drawContent(to []interp.Byte, shape *interp.Shape) {
	g.value = g.value[:0]
	for i := range shape.Slots {
		var c interp.Cell
		switch slot := &shape.Slots[i]; {
		case g.style.poison && g.oneIn(4):
			c.State = interp.Poison
		case slot.Kind != ir.PointerKind:
			c.Bits = g.number(slot, g.input.Args)
		case !g.concrete && !g.oneIn(6):
			c = g.pointerInto(g.below(len(g.input.Buffers)), 0)
		}
		g.value = append(g.value, c)
	}
	format := floats.WideOf(shape.Type)
	if format.Exists() {
		for i := 0; i < len(g.value); i += 2 {
			g.wideReal(g.value[i:i+2], format, 0)
		}
	}
	shape.Encode(to, g.value)
	if len(shape.Slots) > 1 {
		for i := range shape.Size {
			if to[i].Loose != 0 {
				to[i] = interp.Byte{} // padding: an input holds no undef
			}
		}
	}
}
