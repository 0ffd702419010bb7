package interp

import "github.com/fixpoint/fixpoint/internal/ir"

// noteWrite adds to the list of what was written to an object.
func (t *Trace) noteWrite(o *object, w write) {
	w.previous = o.lastWrite
	t.writes = append(t.writes, w)
	o.lastWrite = len(t.writes)
}

// noteCopy says that the last write was a copy of the bytes at a pointer.
func (m *Machine) noteCopy(from Cell) {
	o := m.object(from.Object)
	if m.Trace != nil && m.Ending == running && o != nil {
		w := &m.Trace.writes[len(m.Trace.writes)-1]
		w.from, w.fromOffset = o.Object, from.Bits-o.address
	}
}

func (m *Machine) traceAccess(in *instr, r []Cell, s []NodeID) {
	p := r[in.a]
	o := m.object(p.Object)
	for i := range in.shape.Slots {
		slot, at := &in.shape.Slots[i], in.dst+int32(i)
		if o == nil || slot.straddles && in.shape.Type.IsVector() {
			if in.kind == doLoad {
				s[at] = 0
			}
			continue
		}
		start := p.Bits - o.address + uint64(min(in.shape.byteOf(slot, slot.bit), in.shape.byteOf(slot, slot.bit+slot.Width-1)))
		bytes := Range{start, start + uint64(slot.Width+7)/8}
		if in.kind == doStore {
			m.Trace.noteWrite(o, write{Range: bytes, node: s[at]})
			continue
		}
		node, place := m.origin(o.Object, bytes)
		switch {
		case place.Size != 0:
			node = m.leaf(in.op, place, slot, &r[at])
			o = m.object(p.Object)
		case node == 0:
			// A constant table gives another value for another index.
			node = m.Trace.opaque(in, r[at], s[in.a], 0)
		case m.Trace.Nodes[node].Width != slot.Width:
			node = m.Trace.opaque(in, r[at], node, 0)
		}
		s[at] = node
	}
}

// origin finds where some bytes of an object came from: the node that was stored there, or a place in the input.
func (m *Machine) origin(id Object, bytes Range) (NodeID, Place) {
	// A load is seldom far behind the store that it reads, and the search must not make long loops quadratic.
	const mostWrites = 128
	writes, c := m.Trace.writes, Content{Object: id}
	at := m.object(id).lastWrite
	for range mostWrites {
		if at == 0 {
			return 0, m.placeOf(&c, bytes)
		}
		w := &writes[at-1]
		switch {
		case !w.Overlaps(bytes):
			at = w.previous
		case w.replaces:
			c.background = w.background
			return 0, m.placeOf(&c, bytes)
		case w.from == 0 || !w.Covers(bytes):
			return w.node, Place{}
		default:
			shift, copied := w.fromOffset-w.Start, at
			c.Object, bytes = w.from, Range{bytes.Start + shift, bytes.End + shift}
			at = m.object(w.from).lastWrite
			for at >= copied {
				at = writes[at-1].previous
			}
		}
	}
	return 0, Place{}
}

// placeOf returns the place that decides some bytes of a background, which has no size if none does.
func (m *Machine) placeOf(c *Content, bytes Range) Place {
	id := c.Object
	open := id.Class() == Given && m.input.Buffers[id.Index()].Open != 0 || id.Class() == Global && m.loader.symbols[id.Index()].shared
	if c.kind == madeUp || c.kind == initial && open {
		return Place{c.backgroundArea(), m.areaOffset(id, bytes.Start), bytes.End - bytes.Start}
	}
	return Place{}
}

// traceComparison gives the result of memcmp or strcmp a node that is zero if the first bytes are all equal.
func (m *Machine) traceComparison(in *instr, a, b Cell, size uint64, strings bool) {
	const mostBytes = 32
	t := m.Trace
	if t == nil || m.object(a.Object) == nil || m.object(b.Object) == nil {
		return
	}
	all := Node{Op: in.op, Code: ir.Or, Kind: ir.IntKind, Width: 8}
	var allID NodeID
	for i, ended := uint64(0), false; i < min(size, mostBytes) && !ended; i++ {
		pair := Node{Op: in.op, Code: ir.Xor, Kind: ir.IntKind, Width: 8}
		for side, p := range [...]Cell{a, b} {
			pair.Args[side], pair.ArgValues[side] = m.traceByte(in.op, p.Object, p.Bits+i)
			ended = ended || strings && pair.Args[side] == 0 && pair.ArgValues[side] == 0
		}
		pair.Value.Bits = pair.ArgValues[0] ^ pair.ArgValues[1]
		all.Args, all.ArgValues = [3]NodeID{allID, t.add(&pair)}, [3]uint64{all.Value.Bits, pair.Value.Bits}
		all.Value.Bits |= pair.Value.Bits
		allID = t.add(&all)
	}
	result := Node{Op: in.op, Code: ir.ZExt, Kind: ir.IntKind, Width: in.shape.laneBits, ArgWidth: 8, Value: all.Value, Args: [3]NodeID{allID}}
	t.returned = append(t.returned[:0], t.add(&result))
}

// traceByte returns the node and the value of the byte at an address, which are zero if there is none.
func (m *Machine) traceByte(op *ir.Op, via Object, address uint64) (NodeID, uint64) {
	o := m.object(via)
	if !o.contains(address, 1) || m.unreadable(o.Object) {
		return 0, 0
	}
	var b [1]Byte
	offset := address - o.address
	m.View(&o.Content, offset, b[:])
	node, place := m.origin(o.Object, Range{offset, offset + 1})
	if place.Size != 0 {
		node = m.Trace.add(&Node{Op: op, Kind: ir.IntKind, Width: 8, Value: Cell{Bits: uint64(b[0].Bits)}, Place: place})
	}
	m.steps -= 4
	return node, uint64(b[0].Bits)
}
