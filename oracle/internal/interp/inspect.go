package interp

import "strings"

// Extent describes an object as the last run left it.
type Extent struct {
	Address, Size uint64
	Dead, Heap    bool
	// Written says that the run may have changed the object.
	Written bool
	// Constant objects may be merged with, or replaced by, others of the same content.
	Constant bool
	// Mergeable says that the address of a constant does not matter.
	Mergeable bool
	// Unreadable says that the content is not modelled.
	Unreadable bool
	// The run needed the addresses from Low up to High, which is zero if it needed none.
	Low, High uint64
}

// Contains reports whether the object has a byte at an address.
func (e Extent) Contains(address uint64) bool { return address-e.Address < e.Size }

// Extent describes the object behind a provenance. It is the zero Extent where there is none.
func (m *Machine) Extent(id Object) Extent {
	o := m.object(id)
	if o == nil {
		return Extent{}
	}
	return Extent{o.address, o.size, o.dead, o.heap, o.dirty, o.constant, o.mergeable, m.unreadable(o.Object), o.low, o.high}
}

// Content returns what an object held when the last run ended.
func (m *Machine) Content(id Object) *Content { return &m.object(id).Content }

// Final returns all the bytes that an object held when the last run ended, or nil if they are too many or not modelled.
func (m *Machine) Final(id Object) []Byte { return m.whole(m.Content(id)) }

// Initial is like Final for the start of the run.
func (m *Machine) Initial(id Object) []Byte { return m.whole(&Content{Object: m.Root(id)}) }

func (m *Machine) whole(c *Content) []Byte {
	size := m.object(c.Object).size
	switch {
	case size > maxAccess || m.unreadable(c.Object):
		return nil
	case c.Whole(size) != nil:
		return c.Whole(size)
	case len(c.pieces) == 0 && m.stored(c) != nil:
		return m.stored(c)
	}
	bytes := m.bytes.take(int(size))
	m.View(c, 0, bytes)
	return bytes
}

// Constant returns the initializer of a constant variable, or nil if the object is something else.
func (m *Machine) Constant(id Object) []Byte {
	if id.Class() != Global || !m.object(id).constant || m.unreadable(id) || m.isRandomized(id) {
		return nil
	}
	return m.Initial(id)
}

// ArgumentAt returns the pointer with an address as an [Input] has it, if other modules can name what is there.
func (m *Machine) ArgumentAt(address uint64) (c Cell, ok bool) {
	id := m.objectAt(address)
	if id.Class() != Global {
		return c, false
	}
	f := m.loader.programs[0].globals[id.Index()].function
	ok = m.loader.symbols[id.Index()].shared || f != nil && f.IR.IsDeclaration() && !strings.HasPrefix(f.IR.Name, "llvm.")
	return Cell{Bits: address - m.object(id).address, Object: id}, ok && !m.loader.symbols[id.Index()].optional
}

// Entered reports whether a block is on the Path.
func (m *Machine) Entered(block int) bool { return m.entered[block] }

// Objects returns how many objects of a class the last run had.
func (m *Machine) Objects(class Class) int {
	return len(m.byClass()[class])
}

// Answers returns the first calls of the last run to unknown functions that have no effect.
func (m *Machine) Answers() []Event { return m.answers }

// Accessed reports whether the last run read or wrote a global object.
func (m *Machine) Accessed(id Object) bool { return len(m.object(id).pieces) > 0 || m.object(id).dirty }
