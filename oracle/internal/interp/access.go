package interp

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

const (
	unmodelledMemory = "memory at address zero or in another address space"
	writeOnlyRead    = "a read of memory that may only be written"
)

// access describes a read or a write.
type access struct {
	size, align     uint64
	write, volatile bool
	// by is the instruction, unless the access is made for another one.
	by *instr
	// space is the pointer's address space.
	space int32
	tags  accessTags
}

// reach checks an access and returns its bytes. It returns nil if the run has ended.
func (m *Machine) reach(p Cell, a access) []Byte {
	address := m.fixed(p, "memory access through poison or undef")
	id := m.Root(p.Object)
	if id.Class() == Wild {
		id = m.objectAt(address)
		if m.moves(id) || id != 0 && m.object(id).addressOnly {
			m.doubt(addressChoice)
		}
	}
	if id.Class() == Global && len(m.program.parts) > 0 {
		p.Object = m.partAt(id, address, a.size)
		id = p.Object
	}
	o := m.object(id)
	switch {
	case m.Ending != running:
	case o == nil && (m.fn.nullIsValid || a.space != 0):
		m.stop(Unsupported, unmodelledMemory)
	case o == nil:
		m.undefinedBy(p, "memory access through a pointer to no object")
	case !o.contains(address, a.size):
		m.undefinedBy(p, "memory access out of bounds")
	case o.dead && !a.write && (!o.released || !m.source) && id.Class() == Local && !o.heap:
		// The LangRef lets a load outside a lifetime give poison.
		return m.poisonBytes(a.size)
	case o.dead:
		m.undefined("access to a dead object")
	case address&(a.align-1) != 0, m.alignedByLuck(id, a.align):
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

func (m *Machine) poisonBytes(size uint64) []Byte {
	if size > maxAccess {
		m.stop(Unsupported, TooLarge)
		return nil
	}
	bytes := m.spareBytes(int(size))
	fill(bytes, Byte{Poison: 0xff})
	return bytes
}

// permitted is the rest of reach for an access that is in bounds: it applies the guards and lists the access.
func (m *Machine) permitted(via, id Object, offset uint64, a access) []Byte {
	guarded := len(m.active) > 0 || a.tags != (accessTags{}) || m.tagged || via != id
	if guarded && m.checkAccess(via, id, offset, a) && m.Ending == running {
		// What a function may only write is poison to it until it has done so.
		if !m.object(id).dirty {
			m.ReadWriteOnly = true
			// From such a read LLVM infers that the function neither reads nor writes.
			m.doubtPoison(writeOnlyRead)
			return m.poisonBytes(a.size)
		}
		if m.source {
			m.doubt(writeOnlyRead)
		}
	}
	if m.Ending != running {
		return nil
	}
	if m.loader.Facts.Volatile && m.source && !a.volatile {
		m.notePlain(m.object(id), Range{offset, offset + a.size}, a.write)
	}
	if m.loader.Facts.Atomics {
		m.noteShared(id, offset, a)
	}
	if m.Trace != nil && a.write {
		m.Trace.noteWrite(m.object(id), write{Range: Range{offset, offset + a.size}})
	}
	bytes := m.bytesAt(id, offset, a.size, a.write)
	if m.plan.Race != nil && !a.write && bytes != nil {
		return m.raced(bytes, Range{offset, offset + a.size}, id)
	}
	return bytes
}

func (in *instr) access() access {
	return access{size: in.shape.Size, align: in.align, write: in.kind == doStore, volatile: in.flags.Has(ir.Volatile), by: in, space: in.b, tags: in.tags}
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
	if in.flags.Has(ir.Volatile) {
		bytes = m.volatileRead(p, bytes, false)
	}
	in.shape.Decode(value, bytes)
	if m.source {
		m.reinterpret(in.shape, value, bytes, m.object(p.Object))
	}
	if m.source && in.sync.Ordering != 0 && in.op.Code != ir.Load && slices.ContainsFunc(value, func(c Cell) bool { return c.Is(Poison | Undef) }) {
		// It may have to become a loop that compares what it read.
		m.forbid("an atomic exchange on poison or undef")
	}
}

// reinterpret loosens the parts of a loaded value that were stored as something else.
func (m *Machine) reinterpret(shape *Shape, value []Cell, bytes []Byte, from *object) {
	for i := range value {
		c, slot := &value[i], &shape.Slots[i]
		if c.Is(Raw) {
			m.Nondeterminism = undefChoice
		}
		// Whether a pointer read as a number, or a number as a pointer, is poison is not settled.
		if c.Object != 0 && (slot.Kind != ir.PointerKind || c.Object.Class() == Wild) {
			c.State, m.Nondeterminism = c.State|MayPoison, "a load that takes a pointer for a number, or a number for a pointer"
			// If the bytes came from the input, it is the input that is of the wrong type.
			m.Forbidden = m.Forbidden || from != nil && (!from.dirty || from.kind == madeUp)
			if m.holdsMovingPointer(bytes[slot.offset:][:slot.size]) {
				*c = m.loosen(*c, Mask(slot.Width), m.Nondeterminism)
			}
		}
		// By the LangRef one poison byte spoils the whole load, yet LLVM takes narrower loads from wider ones.
		if c.Is(Poison) && slot.Kind == ir.IntKind && slot.Width > 8 && !slot.straddles && !shape.Type.IsVector() &&
			partlyPoison(bytes[slot.offset:][:slot.size]) {
			m.doubtPoison("a load of which only some bytes are poison")
		}
		if slot.spare == 0 {
			continue
		}
		// What was not stored with this type, and so has other bits above the value, loads as anything.
		top := bytes[shape.byteOf(slot, 8*slot.size-1)]
		if (top.Bits|top.Loose)&^top.Poison>>(8-slot.spare) != 0 {
			for j, other := range shape.Slots {
				if other.offset == slot.offset {
					value[j] = m.havoc(value[j], other.Width, "a load of a type that was not stored")
				}
			}
		}
	}
	if shape.limbs != 1 {
		shape.spreadPoison(value)
	}
}

func partlyPoison(bytes []Byte) bool {
	some, all := uint8(0), uint8(0xff)
	for _, b := range bytes {
		some, all = some|b.Poison, all&b.Poison
	}
	return some != 0 && all != 0xff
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
	if in.limits != 0 {
		value = m.cells.clone(value)
		m.lend(&promise{limits: in.limits}, value)
	}
	in.shape.encode(bytes, value, m.uninitialized())
	t := in.shape.Type
	if m.source && t.IsVector() && t.Bits()%8 != 0 && slices.ContainsFunc(value, func(c Cell) bool { return c.Is(Poison) }) {
		// The LangRef stores such a vector as one integer, which a poison lane would make poison.
		m.doubt("a poison lane that shares a byte with another")
	}
	if in.shape.ragged && m.source {
		unspecifySpare(in.shape, bytes)
	}
	if in.shape.pointers && len(m.borrows) > 0 {
		m.noteCapture(value, p.Object)
	}
	if in.sync.Ordering != 0 && in.op.Code != ir.Store {
		m.finishExchange(in, r)
	}
	if in.flags.Has(ir.Volatile) {
		m.volatileWrite(p, bytes, false)
	}
}

// unspecifySpare makes poison of the bits that a store leaves unspecified.
func unspecifySpare(shape *Shape, bytes []Byte) {
	for i := range shape.Slots {
		slot := &shape.Slots[i]
		if slot.spare > 0 {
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
