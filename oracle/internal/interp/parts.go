package interp

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// part is a variable of the source that an output has merged into a larger one, leaving an alias in its place.
// It stays an object of its own, at its place within the whole, so that both sides have the same variables.
type part struct{ id, whole int }

// isMerged reports whether an output's global is an alias that stands for a variable of the source.
func isMerged(own, source *ir.Global) bool {
	return own != nil && source != nil && own.Keyword == "alias" && own.Init != nil && source.Keyword == "global"
}

// placePart finds the variable that an alias points into, and takes the address and the initializer from there.
func (p *Program) placePart(id int, alias *ir.Global) (placed bool) {
	var at [1]Cell
	if !p.address(at[:], alias.Init) && !p.evaluate(at[:], alias.Init) || at[0].Object.Class() != Global {
		return false
	}
	wholeID := at[0].Object.Index()
	p.initializeOnce(wholeID)
	g, whole := &p.globals[id], &p.globals[wholeID]
	offset := at[0].Bits - whole.address
	if whole.unreadable || whole.content == nil && !whole.zeroed || offset > whole.size || g.size > whole.size-offset {
		return false
	}
	g.address, g.zeroed = at[0].Bits, whole.zeroed
	if !g.zeroed {
		g.content = whole.content[offset:][:g.size]
	}
	p.parts = append(p.parts, part{id, wholeID})
	return true
}

// partAt returns the part of a variable that holds some bytes, or the variable itself if none does.
func (m *Machine) partAt(whole Object, address, size uint64) Object {
	for _, p := range m.program.parts {
		o := &m.globals[p.id]
		switch {
		case p.whole != whole.Index():
		case o.contains(address, size):
			return o.Object
		case Range{address, address + size}.Overlaps(Range{o.address, o.address + o.size}):
			m.stop(Unsupported, "an access to several variables that were merged")
		}
	}
	return whole
}

// Part returns a pointer with the provenance of the source's variable, if it points into one that was merged.
func (m *Machine) Part(c Cell) Cell {
	id := m.Root(c.Object)
	if id.Class() == Global && slices.ContainsFunc(m.program.parts, func(p part) bool { return p.whole == id.Index() }) {
		c.Object = m.partAt(id, c.Bits, 1)
	}
	return c
}
