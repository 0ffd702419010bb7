package interp

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// span checks the access of a memory intrinsic or function through its argument i.
func (m *Machine) span(in *instr, args []Cell, i int, size uint64, write bool) []Byte {
	bytes := m.reach(args[i], access{
		size: size, align: 1, write: write, volatile: in.isVolatile(args), by: in, space: int32(in.args[i].Type.AddrSpace()), tags: in.tags,
	})
	m.steps -= len(bytes) / 8
	return bytes
}

// isVolatile reports whether a call is to a memory intrinsic whose last argument is true.
func (in *instr) isVolatile(args []Cell) bool {
	return len(args) == 4 && len(in.args) == 4 && in.args[3].laneBits == 1 && args[3].Bits != 0
}

// length reads the length of a memory intrinsic or function, which is its third argument.
func (m *Machine) length(args []Cell) uint64 {
	return m.fixed(args[2], "the length is poison or undef")
}

const partialCopy = "a copy of which only some bytes are poison"

func copying(mayOverlap bool) builtin {
	return func(m *Machine, in *instr, args, result []Cell) {
		copy(result, args)
		size := m.length(args)
		if size == 0 {
			return
		}
		from := m.span(in, args, 1, size, false)
		to := m.span(in, args, 0, size, true)
		distance := args[0].Bits - args[1].Bits
		if !mayOverlap && distance != 0 && min(distance, -distance) < size {
			m.undefined("the operands of memcpy overlap")
		}
		if m.Ending != running {
			return
		}
		if in.isVolatile(args) {
			from = m.volatileRead(args[1], from, true)
			m.volatileWrite(args[0], from, true)
		}
		copy(to, from)
		m.noteCopy(args[1])
		// LLVM copies with integer loads, in which one poison byte spoils the others.
		if m.source && partlyPoison(to) {
			m.doubtPoison(partialCopy)
		}
		if m.source && len(m.borrows) > 0 && slices.ContainsFunc(to, func(b Byte) bool { return m.limitsOf(b.Object)&noCapture != 0 }) {
			m.doubt("a copy of a pointer that may not be captured")
		}
	}
}

func (m *Machine) memset(in *instr, args, result []Cell) {
	copy(result, args)
	size := m.length(args)
	if size != 0 {
		c := args[1]
		b := Byte{Bits: uint8(c.Bits), Loose: uint8(c.Loose), Poison: uint8(-bit(c.Is(Poison))), State: c.State &^ (Poison | NaN)}
		bytes := m.span(in, args, 0, size, true)
		fill(bytes, b)
		if in.isVolatile(args) {
			m.volatileWrite(args[0], bytes, true)
		}
	}
}

func lifetime(starts bool) builtin {
	return func(m *Machine, _ *instr, args, _ []Cell) {
		p := args[len(args)-1]
		id, o := m.Root(p.Object), m.object(p.Object)
		if o == nil || o.constant {
			return
		}
		whole := len(args) == 1 || args[0].Bits >= o.size
		if !whole || p.uncertain() {
			m.doubt("a lifetime marker for part of an object")
		}
		// Until LLVM 22 a marker could be put on any memory, which it filled with poison.
		if id.Class() != Local || o.heap || p.Bits != o.address {
			if m.source {
				m.overwrite(id, background{kind: allPoison})
			}
			return
		}
		o.dead = !starts
		if o.dirty {
			m.overwrite(id, background{})
		}
	}
}

// restoreStack frees what was allocated since the empty object that llvm.stacksave made.
func (m *Machine) restoreStack(_ *instr, args, _ []Cell) {
	mark := args[0].Object
	if m.isNewer(mark, m.frameStart) {
		m.releaseStack(m.Root(mark).Index(), m.nextLocal)
	} else {
		m.stop(Unsupported, "llvm.stackrestore of a foreign pointer")
	}
}

// loadRelative reads a table whose entries are distances from its start.
func (m *Machine) loadRelative(in *instr, args, result []Cell) {
	table := args[0]
	args[0].Bits += uint64(Signed(m.fixed(args[1], "the offset is poison or undef"), in.args[1].laneBits))
	entry := m.loader.Shape(ir.Int(32))
	bytes := m.reach(args[0], access{size: entry.Size, align: entry.Size})
	if bytes != nil {
		entry.Decode(result, bytes)
		address := (table.Bits + uint64(Signed(m.fixed(result[0], "the entry is poison or undef"), 32))) & Mask(in.shape.laneBits)
		result[0] = Cell{Bits: address, Object: table.Object}
		if m.Root(table.Object).Class() == Global {
			result[0].Object = m.objectAt(address)
		}
	}
}

// unordered stands for an intrinsic that accesses each element atomically. Its accesses are not listed as shared.
func unordered(plain builtin) builtin {
	return func(m *Machine, in *instr, args, result []Cell) {
		m.Unordered = true
		size := args[3].Bits
		if m.source && size != 0 && args[2].Bits%size != 0 {
			m.undefined("the length is no multiple of the size of an element")
		}
		plain(m, in, args, result)
	}
}
