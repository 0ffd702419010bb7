package interp

import (
	"cmp"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

const (
	// maxAccess is the size in bytes of the largest access, and of the largest initializer.
	maxAccess = 1 << 20
	// An object of up to wholeSize bytes is set up at once. A larger one is set up in chunks, as it is touched.
	wholeSize, chunkSize = 256, 64
)

// TooLarge is the reason for which a run that needs more memory is Unsupported.
const TooLarge = "an access of more than 1 MiB, or an allocation of gigabytes"

// Content is what an object holds at one time: the pieces that a run has touched, and a background everywhere else.
type Content struct {
	Object Object
	// Held says that an unknown function found the pointer to the object in memory.
	Held bool

	// pieces are in order, and do not overlap.
	pieces []piece
	background
}

type piece struct {
	offset uint64
	bytes  []Byte
	// owned bytes may be changed in place, and dirty ones may differ from the background.
	owned, dirty bool
}

func (p *piece) end() uint64 { return p.offset + uint64(len(p.bytes)) }

// background describes the bytes of an object that no piece holds.
type background struct {
	kind backgroundKind
	// area is set if the bytes are madeUp.
	area Area
}

type backgroundKind uint8

const (
	// initial bytes come from the input or an initializer, or else were never written.
	initial backgroundKind = iota
	allZero
	allPoison
	madeUp
)

// Range is the bytes of an object from Start up to End.
type Range struct{ Start, End uint64 }

// Overlaps reports whether two ranges share a byte.
func (r Range) Overlaps(other Range) bool { return r.Start < other.End && other.Start < r.End }

// Covers reports whether r has all the bytes of another range.
func (r Range) Covers(other Range) bool { return r.Start <= other.Start && other.End <= r.End }

// Whole returns the bytes of an object of some size if they are all in one piece, and otherwise nil.
func (c *Content) Whole(size uint64) []Byte {
	if len(c.pieces) == 1 && uint64(len(c.pieces[0].bytes)) == size {
		return c.pieces[0].bytes
	}
	return nil
}

// search returns the first piece that ends after an offset.
func (c *Content) search(offset uint64) int {
	low, high := 0, len(c.pieces)
	for low < high {
		middle := (low + high) / 2
		if c.pieces[middle].end() > offset {
			high = middle
		} else {
			low = middle + 1
		}
	}
	return low
}

// bytesAt returns bytes of an object, which are in bounds. It returns nil if the run has ended.
func (m *Machine) bytesAt(id Object, offset, size uint64, write bool) []Byte {
	o := m.object(id)
	i := o.search(offset)
	if i == len(o.pieces) || o.pieces[i].offset > offset || o.pieces[i].end() < offset+size {
		switch {
		case size == 0:
			return []Byte{}
		case size > maxAccess:
			m.stop(Unsupported, TooLarge)
		case size > wholeSize && int(size/8) > m.steps:
			m.stop(OutOfSteps, "")
		case m.unreadable(id):
			m.stop(Unsupported, "the content of a function or of an unusual initializer")
		}
		if m.Ending != running {
			return nil
		}
		i = m.addPiece(o, offset, size)
	}
	p := &o.pieces[i]
	if write {
		if !p.owned {
			p.bytes = m.bytes.clone(p.bytes)
			m.charge(len(p.bytes))
		}
		p.owned, p.dirty, o.dirty = true, true, true
	}
	return p.bytes[offset-p.offset:][:size]
}

func (m *Machine) unreadable(id Object) bool {
	return id.Class() == Global && m.program.globals[id.Index()].unreadable
}

// addPiece makes one piece hold a range, cuts back the pieces that held parts of it, and returns its place.
func (m *Machine) addPiece(o *object, offset, size uint64) int {
	start, end := offset/chunkSize*chunkSize, min(o.size, (offset+size+chunkSize-1)/chunkSize*chunkSize)
	if o.size <= wholeSize {
		start, end = 0, o.size
	}
	stored := m.stored(&o.Content)
	if len(o.pieces) == 0 && len(stored) > 0 && o.size <= wholeSize {
		// Nearly every object of a campaign is this simple.
		o.pieces = m.pieces.take(1)
		o.pieces[0] = piece{bytes: stored}
		return 0
	}
	first := o.search(start)
	last, added := first, piece{offset: start}
	for ; last < len(o.pieces) && o.pieces[last].offset < end; last++ {
		added.dirty = added.dirty || o.pieces[last].dirty
	}
	if first == last && stored != nil {
		added.bytes = stored[start:end]
	} else {
		added.bytes, added.owned = m.bytes.take(int(end-start)), true
		m.View(&o.Content, start, added.bytes)
		m.charge(len(added.bytes))
	}
	var room [3]piece
	parts, place := room[:0], first
	if first < last && o.pieces[first].offset < start {
		before := o.pieces[first]
		before.bytes = before.bytes[:start-before.offset]
		parts, place = append(parts, before), first+1
	}
	parts = append(parts, added)
	if first < last && o.pieces[last-1].end() > end {
		after := o.pieces[last-1]
		after.offset, after.bytes = end, after.bytes[end-after.offset:]
		parts = append(parts, after)
	}
	need := len(o.pieces) - (last - first) + len(parts)
	if need > cap(o.pieces) {
		larger := m.pieces.take(2*need - 1)
		o.pieces = larger[:copy(larger, o.pieces)]
	}
	o.pieces = slices.Replace(o.pieces, first, last, parts...)
	m.steps -= len(o.pieces) / 16
	return place
}

// stored returns the whole background of an object if the input or the program has it as bytes.
func (m *Machine) stored(c *Content) []Byte {
	switch id := c.Object; {
	case c.kind != initial:
	case id.Class() == Given:
		return m.input.Buffers[id.Index()].Bytes
	case id.Class() == Global && !m.isRandomized(id) && len(m.input.Patches) == 0:
		return m.program.globals[id.Index()].content
	}
	return nil
}

// isRandomized reports whether the surroundings decide what a variable holds at the start.
func (m *Machine) isRandomized(id Object) bool {
	g := &m.program.globals[id.Index()]
	return g.content == nil && !g.zeroed || m.loader.symbols[id.Index()].shared && m.input.Seed&Randomizes != 0
}

// View copies bytes of some content of the last run, from an offset on.
func (m *Machine) View(c *Content, offset uint64, to []Byte) {
	i := c.search(offset)
	if i == len(c.pieces) || c.pieces[i].offset > offset || c.pieces[i].end() < offset+uint64(len(to)) {
		m.viewBackground(c, offset, to)
	}
	for ; i < len(c.pieces) && c.pieces[i].offset < offset+uint64(len(to)); i++ {
		overlay(to, offset, c.pieces[i].bytes, c.pieces[i].offset)
	}
}

// overlay copies the bytes that two runs of bytes, each with its offset, have in common.
func overlay(to []Byte, toOffset uint64, from []Byte, fromOffset uint64) {
	start := max(toOffset, fromOffset)
	if start-toOffset < uint64(len(to)) && start-fromOffset < uint64(len(from)) {
		copy(to[start-toOffset:], from[start-fromOffset:])
	}
}

func (m *Machine) viewBackground(c *Content, offset uint64, to []Byte) {
	id := c.Object
	clear(to)
	switch {
	case c.kind == allZero:
		return
	case c.kind == allPoison:
		fill(to, Byte{Poison: 0xff})
		return
	case c.kind == madeUp:
		m.makeUp(to, m.areaOffset(id, offset), nil, uint64(c.area))
	case id.Class() == Local:
		fill(to, m.uninitialized())
		return
	case id.Class() == Given && m.input.Buffers[id.Index()].Open == 0:
		copy(to, m.input.Buffers[id.Index()].Bytes[offset:])
		return
	case id.Class() == Given:
		if m.input.Seed&Randomizes != 0 {
			m.makeUp(to, m.areaOffset(id, offset), nil, uint64(id))
		}
	case m.unreadable(id):
	case m.isRandomized(id):
		m.makeUp(to, offset, m.elementOf(id), m.loader.symbols[id.Index()].hash)
	default:
		overlay(to, offset, m.program.globals[id.Index()].content, 0)
	}
	m.applyPatches(to, c.backgroundArea(), m.areaOffset(id, offset))
}

// backgroundArea returns the area whose patches go on the background.
func (c *Content) backgroundArea() Area { return cmp.Or(c.area, Area(c.Object)) }

// areaOffset counts the skew of a buffer in, so that its bytes keep their values when it is cut down.
func (m *Machine) areaOffset(id Object, offset uint64) uint64 {
	if id.Class() == Given {
		return offset + m.input.Buffers[id.Index()].Skew
	}
	return offset
}

// elementOf returns the shape of a variable without the arrays around it, or nil if values of it are too costly to make up.
func (m *Machine) elementOf(id Object) *Shape {
	t := m.program.globals[id.Index()].variable.Type
	for t.Kind() == ir.ArrayKind {
		t = t.Elem()
	}
	shape := m.loader.Shape(t)
	if len(shape.Slots) > 0 && shape.Size <= wholeSize {
		return shape
	}
	return nil
}

// overwrite replaces all that an object holds.
func (m *Machine) overwrite(id Object, b background) {
	if m.unreadable(id) {
		return
	}
	o := m.object(id)
	o.pieces, o.background, o.dirty = o.pieces[:0], b, true
	if m.Trace != nil {
		m.Trace.noteWrite(o, write{Range: Range{0, o.size}, background: b, replaces: true})
	}
}

// poison makes poison of some bytes of an object.
func (m *Machine) poison(id Object, r Range) {
	if r.End-r.Start == m.object(id).size {
		m.overwrite(id, background{kind: allPoison})
	} else if !m.unreadable(id) {
		fill(m.bytesAt(id, r.Start, r.End-r.Start, true), Byte{Poison: 0xff})
	}
}

// snapshot returns what an object holds now. Its pieces are copied when they are next written.
func (m *Machine) snapshot(id Object) Content {
	o := m.object(id)
	c := Content{Object: id, background: o.background}
	if !o.dirty {
		return c
	}
	c.pieces = m.pieces.take(len(o.pieces))[:0]
	for i := range o.pieces {
		p := &o.pieces[i]
		if p.dirty {
			p.owned, c.pieces = false, append(c.pieces, *p)
		}
	}
	m.steps -= len(o.pieces) / 2
	return c
}

// Changes appends the ranges outside which two contents of an object of some size are taken to be the same, in order.
func Changes(ranges []Range, a, b *Content, size uint64) []Range {
	if a.background != b.background {
		// Two backgrounds differ nearly everywhere, so the start of a large object stands for the rest.
		ranges = append(ranges, Range{0, min(size, 4*wholeSize)})
	}
	for _, c := range [...]*Content{a, b} {
		for i := range c.pieces {
			p := &c.pieces[i]
			if p.dirty {
				ranges = append(ranges, Range{p.offset, p.end()})
			}
		}
	}
	slices.SortFunc(ranges, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	joined := ranges[:0]
	for _, r := range ranges {
		last := len(joined) - 1
		if last >= 0 && r.Start <= joined[last].End {
			joined[last].End = max(joined[last].End, r.End)
		} else {
			joined = append(joined, r)
		}
	}
	return joined
}

// written yields the bytes of an object that the run may have changed, piece by piece.
func (c *Content) written(yield func(uint64, []Byte) bool) {
	for i := range c.pieces {
		p := &c.pieces[i]
		if p.dirty && !yield(p.offset, p.bytes) {
			return
		}
	}
}
