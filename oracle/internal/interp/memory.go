package interp

import (
	"math/bits"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// maxObject is the size in bytes of the largest object that can be accessed.
const maxObject = 1 << 20

// maxMemory bounds the bytes that one run may set up.
const maxMemory = 16 * maxObject

// object is the state of one piece of memory in one run.
type object struct {
	address, size uint64
	// bytes is nil until the object is accessed, and belongs to the input or the program until it is dirty.
	bytes []Byte
	dirty bool
	// dead objects have been freed, or are outside their lifetime.
	dead, constant, mergeable bool
	heap                      bool
	// escaped says that unknown functions know the address.
	escaped bool
	// The run needed the addresses from low up to high.
	low, high uint64
}

func (o *object) need(address, size uint64) {
	if o.high == 0 || address < o.low {
		o.low = address
	}
	o.high = max(o.high, address+size)
}

func (o *object) contains(address, size uint64) bool {
	offset := address - o.address
	return offset <= o.size && size <= o.size-offset
}

// memory holds the objects of a run.
type memory struct {
	given, globals, locals []object
	nextLocal              uint64
	charged                int
	bytes                  pool[Byte]
	spare                  []Byte
	snapshots              pool[Snapshot]
}

func (m *Machine) resetMemory() {
	m.given, m.globals, m.locals = m.given[:0], m.globals[:0], m.locals[:0]
	m.nextLocal, m.charged = 1<<(m.loader.addressBits-1), 0
	m.bytes.reset()
	m.snapshots.reset()
	for i, b := range m.input.Buffers {
		m.given = append(m.given, object{
			address: m.loader.BufferAddress(i) + b.Skew, size: uint64(len(b.Bytes)), bytes: b.Bytes, constant: b.Constant,
		})
	}
	for i := range m.program.globals {
		g := &m.program.globals[i]
		m.globals = append(m.globals, object{address: g.address, size: g.size, constant: g.constant, mergeable: g.mergeable})
	}
}

// charge accounts for bytes that the run has to set up.
func (m *Machine) charge(bytes int) {
	m.steps -= bytes / 16
	if m.charged += bytes; m.charged > maxMemory {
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
	switch o = m.Root(o); o.Class() {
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
	for class, objects := range [...][]object{Given: m.given, Global: m.globals, Local: m.locals} {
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
	if end := uint64(1) << m.loader.addressBits; size >= end || address+size >= end {
		m.stop(Unsupported, "an allocation that large")
		return Cell{}
	}
	const bookkeeping = 16
	m.charge(bookkeeping)
	m.nextLocal = address + size + 1
	m.locals = append(m.locals, object{address: address, size: size, heap: heap})
	return Cell{Bits: address, Object: NewObject(Local, len(m.locals)-1)}
}

// releaseStack kills the stack objects from first on, and gives their addresses back unless the heap has some.
func (m *Machine) releaseStack(first int, nextLocal uint64) {
	for i := first; i < len(m.locals); i++ {
		if o := &m.locals[i]; !o.heap {
			o.dead = true
		} else {
			nextLocal = m.nextLocal
		}
	}
	m.steps -= (len(m.locals) - first) / 8
	m.nextLocal = nextLocal
}

func (m *Machine) alloca(in *instr, r []Cell) {
	high, size := bits.Mul64(m.fixed(r[in.a], "alloca of a poison size"), in.shape.allocSize)
	if r[in.dst] = m.allocate(size|-bit(high != 0), in.align, false); m.Ending == running {
		m.locals[len(m.locals)-1].dead = in.dormant
	}
}

// content returns the bytes of an object for reading, or nil if they cannot be modelled.
func (m *Machine) content(id Object) []Byte {
	o := m.object(id)
	if o.bytes == nil {
		o.bytes = m.Initial(id)
	}
	return o.bytes
}

// Initial returns what an object held when the last run began, or nil if that cannot be modelled.
func (m *Machine) Initial(id Object) []Byte {
	size := m.object(id).size
	switch {
	case id.Class() == Given:
		return m.input.Buffers[id.Index()].Bytes
	case size > maxObject:
		return nil
	case id.Class() == Local:
		bytes := m.bytes.take(int(size))
		fill(bytes, m.uninitialized())
		m.charge(len(bytes))
		return bytes
	}
	g, s := &m.program.globals[id.Index()], &m.loader.symbols[id.Index()]
	switch {
	case g.unreadable:
		return nil
	case g.content != nil && (!s.shared || m.input.Seed&Scrambles == 0):
		return g.content
	}
	bytes := m.bytes.take(int(size))
	m.scramble(bytes, m.loader.Shape(elementOf(g.variable.Type)), s.hash)
	return bytes
}

// uninitialized returns a byte that was never written. It is undef, but passes already treat it as poison in places.
func (m *Machine) uninitialized() Byte {
	b := undefByte()
	if m.source {
		b.State |= MayPoison
	}
	return b
}

// elementOf strips arrays from a type.
func elementOf(t ir.Type) ir.Type {
	for t.Kind() == ir.ArrayKind {
		t = t.Elem()
	}
	return t
}

// writable returns the bytes of an object for writing.
func (m *Machine) writable(id Object) []Byte {
	bytes, o := m.content(id), m.object(id)
	if !o.dirty && bytes != nil {
		if o.dirty = true; id.Class() != Local {
			o.bytes = m.bytes.clone(bytes)
			m.charge(len(bytes))
		}
	}
	return o.bytes
}

// access describes a read or a write.
type access struct {
	size, align uint64
	write       bool
	// space is the pointer's address space.
	space int32
	tags  accessTags
}

// reach checks an access and returns its bytes. It returns nil if the run has ended.
func (m *Machine) reach(p Cell, a access) []Byte {
	address := m.fixed(p, "memory access through poison or undef")
	id := m.Root(p.Object)
	if id.Class() == Wild {
		if id = m.objectAt(address); m.moves(id) {
			m.doubt(addressLiberty)
		}
	}
	o := m.object(id)
	switch {
	case m.Ending != running:
	case o == nil && (m.fn.nullIsValid || a.space != 0):
		m.stop(Unsupported, "memory at address zero or in another address space")
	case o == nil:
		m.undefinedBy(p, "memory access through a pointer to no object")
	case !o.contains(address, a.size):
		m.undefinedBy(p, "memory access out of bounds")
	case o.dead && !a.write && !m.source && id.Class() == Local && !o.heap:
		// The LangRef lets a load outside a lifetime give poison.
		bytes := m.spareBytes(int(a.size))
		fill(bytes, Byte{Poison: 0xff})
		return bytes
	case o.dead:
		m.undefined("access to a dead object")
	case address&(a.align-1) != 0:
		m.undefinedBy(p, "misaligned memory access")
	case a.write && o.constant:
		m.undefined("write to constant memory")
	default:
		// Older versions of the LangRef let a load be widened to its alignment.
		o.need(address, min(max(a.size, a.align), o.address+o.size-address))
		return m.permitted(p.Object, id, address-o.address, a)
	}
	return nil
}

func (m *Machine) permitted(via, id Object, offset uint64, a access) []Byte {
	if len(m.active) > 0 || a.tags != (accessTags{}) || m.tagged {
		m.checkAccess(via, id, offset, a)
	}
	bytes := m.content(id)
	if a.write {
		bytes = m.writable(id)
	}
	if bytes == nil {
		m.stop(Unsupported, "the content of a very large object, of a function or of an unusual initializer")
	}
	if m.Ending != running {
		return nil
	}
	return bytes[offset : offset+a.size]
}

func (in *instr) access() access {
	return access{size: in.shape.Size, align: in.align, write: in.kind == doStore, space: in.b, tags: in.tags}
}

func (m *Machine) load(in *instr, r []Cell) {
	if in.shape.Size == 0 {
		return
	}
	p, value := r[in.a], r[in.dst:in.dst+in.shape.cells()]
	bytes := m.reach(p, in.access())
	if bytes == nil {
		return
	}
	in.shape.Decode(value, bytes)
	if m.source {
		m.reinterpret(in.shape, value, bytes)
	}
	if in.flags.Has(ir.Volatile) {
		m.volatile(in, p, nil)
	}
}

// reinterpret loosens the parts of a loaded value that were stored as something else.
func (m *Machine) reinterpret(shape *Shape, value []Cell, bytes []Byte) {
	for i := range value {
		c, slot := &value[i], &shape.Slots[i]
		if c.Is(Raw) {
			m.Liberty = undefLiberty
		}
		// Whether a pointer read as a number, or a number as a pointer, is poison is not settled.
		if c.Object != 0 && (slot.Kind != ir.PointerKind || c.Object.Class() == Wild) {
			c.State, m.Liberty = c.State|MayPoison, "a load that takes a pointer for a number, or a number for a pointer"
			if m.holdsMovingPointer(bytes[slot.offset:][:slot.size]) {
				*c = m.loosen(*c, Mask(slot.Width), m.Liberty)
			}
		}
		if slot.spare == 0 {
			continue
		}
		// What was not stored with this type, and so has other bits above the value, loads as anything.
		if top := bytes[shape.byteOf(slot, 8*slot.size-1)]; (top.Bits|top.Loose)&^top.Poison>>(8-slot.spare) != 0 {
			for j, other := range shape.Slots {
				if other.offset == slot.offset {
					value[j] = m.blur(value[j], other.Width, "a load of a type that was not stored")
				}
			}
		}
	}
	if shape.limbs != 1 {
		shape.spreadPoison(value)
	}
}

func (m *Machine) holdsMovingPointer(bytes []Byte) bool {
	return slices.ContainsFunc(bytes, func(b Byte) bool { return m.moves(b.Object) })
}

func (m *Machine) store(in *instr, r []Cell) {
	if in.shape.Size == 0 {
		return
	}
	p, value := r[in.a], r[in.dst:in.dst+in.shape.cells()]
	bytes := m.reach(p, in.access())
	if bytes == nil {
		return
	}
	in.shape.Encode(bytes, value)
	if in.shape.ragged && m.source {
		unspecifySpare(in.shape, bytes)
	}
	if in.shape.pointers && len(m.borrows) > 0 {
		m.checkCapture(value, p.Object)
	}
	if in.flags.Has(ir.Volatile) {
		m.volatile(in, p, value)
	}
}

// unspecifySpare makes poison of the bits that a store leaves unspecified.
func unspecifySpare(shape *Shape, bytes []Byte) {
	for i := range shape.Slots {
		if slot := &shape.Slots[i]; slot.spare > 0 {
			bytes[shape.byteOf(slot, 8*slot.size-1)].Poison |= 0xff << (8 - slot.spare)
			if shape.bigEndian && slot.size > 1 && !shape.Type.IsVector() {
				// Tools disagree on which end of the bytes the value takes.
				for j := range slot.size {
					bytes[slot.offset+j].State |= MayPoison
				}
			}
		}
	}
}
