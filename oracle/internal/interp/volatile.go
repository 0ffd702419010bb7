package interp

import (
	"github.com/fixpoint/fixpoint/internal/ir"
)

// volatileWrite records that bytes were written by a volatile store, or in bulk by an intrinsic.
func (m *Machine) volatileWrite(p Cell, bytes []Byte, bulk bool) {
	m.charge(len(bytes))
	m.volatile(Event{Target: p, Size: uint64(len(bytes)), Bytes: m.bytes.clone(bytes), Bulk: bulk})
}

// volatileRead records a volatile read, and returns the bytes that it gives where memory holds the given ones.
func (m *Machine) volatileRead(p Cell, bytes []Byte, bulk bool) []Byte {
	p = m.Part(p)
	o := m.object(p.Object)
	// A copy of a constant may become stores alone.
	folds := o != nil && o.constant && bulk && o.Object.Class() == Global
	m.volatile(Event{Target: p, Size: uint64(len(bytes)), Bulk: bulk, Optional: folds, Rewritable: folds, Library: folds})
	if o == nil || m.input.Seed&Clobbers == 0 || !m.isShared(o.Object) {
		return bytes
	}
	// A device answers. What it gives depends only on the size of the read and on how many there were before it.
	m.deviceReads++
	bytes = m.bytes.take(len(bytes))
	m.makeUp(bytes, 0, m.loader.Shape(ir.Int(8*min(len(bytes), 8))), m.deviceReads)
	for i := range bytes {
		bytes[i].Poison = 0
	}
	start := p.Bits - o.address
	o.volatile = o.volatile.joined(Range{start, start + uint64(len(bytes))})
	if o.volatile.Overlaps(o.plain) {
		m.forbid(plainOnDevice)
	}
	return bytes
}

// volatile records an access. One to the stack is left out, since passes split and retype those.
func (m *Machine) volatile(e Event) {
	if m.Root(e.Target.Object).Class() != Local {
		e.Volatile, e.Target = true, m.Part(e.Target)
		m.addEvent(e)
	}
}

// isShared reports whether code outside the module can write to an object without being told of it.
func (m *Machine) isShared(id Object) bool {
	return id.Class() == Given || id.Class() == Global && m.loader.symbols[id.Index()].shared
}

// A compiler may take a plain load to agree with a volatile one, and also with other plain accesses. It may drop a
// store of what a volatile load gave. So a source may do neither with bytes that change by themselves.
const plainOnDevice = "an ordinary access to memory that a device changes"

func (m *Machine) notePlain(o *object, r Range, write bool) {
	if !write {
		o.plain = o.plain.joined(r)
	}
	if o.volatile.Overlaps(r) {
		m.forbid(plainOnDevice)
	}
}

// joined returns the least range that covers two, of which the first may be empty.
func (r Range) joined(other Range) Range {
	if r.Start == r.End {
		return other
	}
	return Range{min(r.Start, other.Start), max(r.End, other.End)}
}
