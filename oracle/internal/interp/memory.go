package interp

import (
	"math/bits"
	"slices"
)

// maxMemory bounds the bytes that one run may set up.
const maxMemory = 16 * maxAccess

// memory holds the objects of a run.
type memory struct {
	given, globals, locals []object
	nextLocal              uint64
	charged                int
	bytes                  pool[Byte]
	spare                  []Byte
	text                   []byte
	pieces                 pool[piece]
	snapshots              pool[Content]
}

// byClass returns the objects of each class.
func (m *memory) byClass() [Local + 1][]object {
	return [...][]object{Given: m.given, Global: m.globals, Local: m.locals}
}

func (m *Machine) resetMemory() {
	m.given, m.globals, m.locals = m.given[:0], m.globals[:0], m.locals[:0]
	m.nextLocal, m.charged = 1<<(m.loader.addressBits-1), 0
	m.bytes.reset()
	m.pieces.reset()
	m.snapshots.reset()
	m.addBuffers()
	for i := range m.program.globals {
		g := &m.program.globals[i]
		m.globals = append(m.globals, object{
			address: g.address, size: g.size, constant: g.constant, mergeable: g.mergeable, Content: Content{Object: NewObject(Global, i)},
		})
	}
	m.steps -= len(m.globals) / 2
	for i, arg := range m.input.Args {
		if arg.Object.Class() > Wild && slices.Contains(m.loader.exclusive, i) {
			m.object(arg.Object).withheld = true
		}
	}
}

// addBuffers makes an object of each buffer of the input that has none yet.
func (m *Machine) addBuffers() {
	for i := len(m.given); i < len(m.input.Buffers); i++ {
		b := &m.input.Buffers[i]
		m.given = append(m.given, object{
			address: m.loader.BufferAddress(i) + b.Skew, size: b.Size(), constant: b.Constant, Content: Content{Object: NewObject(Given, i)},
		})
	}
}

// charge accounts for bytes that the run has to set up.
func (m *Machine) charge(bytes int) {
	m.steps -= bytes / 16
	m.charged += bytes
	if m.charged > maxMemory {
		m.stop(OutOfSteps, "")
	}
}

// spareBytes returns scratch space that lasts until the next call.
func (m *Machine) spareBytes(n int) []Byte {
	m.spare = slices.Grow(m.spare[:0], n)[:n]
	return m.spare
}

// object returns the object that a provenance leads to, or nil. The result is valid until the next allocation.
func (m *Machine) object(o Object) *object {
	o = m.Root(o)
	switch o.Class() {
	case Given:
		return &m.given[o.Index()]
	case Global:
		return &m.globals[o.Index()]
	case Local:
		return &m.locals[o.Index()]
	}
	return nil
}

// objectAt finds the live object at an address, for a pointer without provenance.
func (m *Machine) objectAt(address uint64) Object {
	for class, objects := range m.byClass() {
		for i := range objects {
			if objects[i].contains(address, 1) && !objects[i].dead {
				return NewObject(Class(class), i)
			}
		}
	}
	return 0
}

// allocate makes a local object that is no more aligned than it has to be.
func (m *Machine) allocate(size, align uint64, heap bool) Cell {
	address := (m.nextLocal+2*align-1)/(2*align)*(2*align) + align
	end := uint64(1) << m.loader.addressBits
	if size >= end || address+size >= end {
		m.stop(Unsupported, TooLarge)
		return Cell{}
	}
	const bookkeeping = 16
	m.charge(bookkeeping)
	m.nextLocal = address + size + 1
	id := NewObject(Local, len(m.locals))
	m.locals = append(m.locals, object{address: address, size: size, heap: heap, Content: Content{Object: id}})
	return Cell{Bits: address, Object: id}
}

// releaseStack kills the stack objects from first on, and gives their addresses back unless the heap has some.
func (m *Machine) releaseStack(first int, nextLocal uint64) {
	for i := first; i < len(m.locals); i++ {
		o := &m.locals[i]
		if !o.heap {
			o.dead, o.released = true, true
		} else {
			nextLocal = m.nextLocal
		}
	}
	m.steps -= (len(m.locals) - first) / 8
	m.nextLocal = nextLocal
}

func (m *Machine) alloca(in *instr, r []Cell) {
	high, size := bits.Mul64(m.fixed(r[in.a], "alloca of a poison size"), in.shape.allocSize)
	r[in.dst] = m.allocate(size|-bit(high != 0), in.align, false)
	if m.Ending == running {
		m.locals[len(m.locals)-1].dead = in.dormant
	}
}

// uninitialized returns a byte that was never written. It is undef, but passes already treat it as poison in places.
func (m *Machine) uninitialized() Byte {
	b := undefByte()
	if m.source {
		b.State |= MayPoison
	}
	return b
}
