package interp

// Extent describes an object as the last run left it.
type Extent struct {
	Address, Size uint64
	Dead, Heap    bool
	// Written says that the run may have changed the object.
	Written bool
	// Constant objects may be merged with, or replaced by, others of the same content.
	Constant bool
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
	return Extent{o.address, o.size, o.dead, o.heap, o.dirty, o.constant, o.low, o.high}
}

// Final returns what an object held when the last run ended, or nil if that cannot be modelled.
func (m *Machine) Final(id Object) []Byte { return m.content(m.Root(id)) }

// Objects returns how many objects of a class the last run had.
func (m *Machine) Objects(class Class) int {
	return len([...][]object{Given: m.given, Global: m.globals, Local: m.locals}[class])
}

// Answers returns the first calls of the last run to unknown functions that have no effect.
func (m *Machine) Answers() []Event { return m.answers }

// Accessed reports whether the last run read or wrote a global object.
func (m *Machine) Accessed(id Object) bool { return m.object(id).bytes != nil }
