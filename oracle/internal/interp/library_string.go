package interp

import (
	"bytes"
	"math"
	"slices"
)

const unbounded = math.MaxUint64

// scan reads the characters at argument i, up to the first that equals end and at most limit of them.
// The result lacks that character, and lasts until the next scan.
func (m *Machine) scan(in *instr, args []Cell, i int, end uint8, limit uint64) []byte {
	start := args[i]
	for m.text = m.text[:0]; uint64(len(m.text)) < limit && m.Ending == running; args[i].Bits++ {
		m.steps--
		next := m.span(in, args, i, 1, false)
		if next == nil || m.character(next[0]) == end {
			break
		}
		m.text = append(m.text, next[0].Bits)
	}
	args[i] = start
	return m.text
}

// bound reads argument i, which limits a string function that has it.
func (m *Machine) bound(args []Cell, i int) uint64 {
	if i < len(args) {
		return m.libraryArgument(args[i])
	}
	return unbounded
}

func advanced(p Cell, n int) Cell {
	p.Bits += uint64(n)
	return p
}

func (m *Machine) strlen(in *instr, args, result []Cell) {
	result[0] = Cell{Bits: uint64(len(m.scan(in, args, 0, 0, m.bound(args, 1)))) & Mask(in.shape.laneBits)}
}

func (m *Machine) strcmp(in *instr, args, result []Cell) {
	result[0] = Cell{}
	limit := m.bound(args, 2)
	m.traceComparison(in, args[0], args[1], limit, true)
	if m.source {
		// A compiler may take both to be strings, though the comparison ends at their first difference.
		m.scan(in, args, 0, 0, limit)
		m.scan(in, args, 1, 0, limit)
	}
	for ; limit > 0; limit-- {
		a, b := m.span(in, args, 0, 1, false), m.span(in, args, 1, 1, false)
		m.steps--
		if m.Ending != running {
			return
		}
		x, y := m.character(a[0]), m.character(b[0])
		if x != y {
			result[0] = m.ordering(int(x)-int(y), in.shape.laneBits, false)
		}
		if x != y || x == 0 {
			return
		}
		args[0].Bits++
		args[1].Bits++
	}
}

func (m *Machine) memchr(in *instr, args, result []Cell) {
	limit := m.bound(args, 2)
	if m.source && limit > 0 {
		// LLVM takes all the bytes to be dereferenceable.
		m.span(in, args, 0, limit, false)
	}
	result[0] = Cell{}
	n := len(m.scan(in, args, 0, uint8(m.libraryArgument(args[1])), limit))
	if uint64(n) < limit {
		result[0] = advanced(args[0], n)
	}
}

func searching(last bool) builtin {
	return func(m *Machine, in *instr, args, result []Cell) {
		text, wanted := append(m.scan(in, args, 0, 0, unbounded), 0), uint8(m.libraryArgument(args[1]))
		at := bytes.IndexByte(text, wanted)
		if last {
			at = bytes.LastIndexByte(text, wanted)
		}
		result[0] = Cell{}
		if at >= 0 {
			result[0] = advanced(args[0], at)
		}
	}
}

// putString writes text and zeros, size bytes in all, at the first argument. The text was scanned at the second, with
// a limit, and what that read must not overlap what is written.
func (m *Machine) putString(in *instr, args []Cell, text []byte, limit, size uint64) {
	read := min(uint64(len(text))+1, limit)
	if read > 0 && (args[0].Bits-args[1].Bits < read || args[1].Bits-args[0].Bits < size) {
		m.undefined("the operands of a string function overlap")
	}
	if size > 0 {
		setText(m.span(in, args, 0, size, true), text)
	}
}

func setText(to []Byte, text []byte) {
	clear(to)
	for i := range min(len(to), len(text)) {
		to[i].Bits = text[i]
	}
}

func (m *Machine) stpcpy(in *instr, args, result []Cell) {
	text := m.scan(in, args, 1, 0, unbounded)
	m.putString(in, args, text, unbounded, uint64(len(text))+1)
	result[0] = advanced(args[0], len(text))
}

func (m *Machine) strcpy(in *instr, args, result []Cell) {
	m.stpcpy(in, args, result)
	result[0] = args[0]
}

func (m *Machine) strcat(in *instr, args, result []Cell) {
	start := args[0]
	args[0] = advanced(start, len(m.scan(in, args, 0, 0, unbounded)))
	m.stpcpy(in, args, result)
	result[0] = start
}

func (m *Machine) strncpy(in *instr, args, result []Cell) {
	size := m.bound(args, 2)
	m.putString(in, args, m.scan(in, args, 1, 0, size), size, size)
	result[0] = args[0]
}

func (m *Machine) strdup(in *instr, args, result []Cell) {
	text := m.scan(in, args, 0, 0, unbounded)
	result[0] = m.allocate(uint64(len(text))+1, mallocAlign, true)
	if m.Ending == running {
		setText(m.bytesAt(result[0].Object, 0, uint64(len(text))+1, true), text)
	}
}

// twoStrings reads the strings of the first two arguments.
func (m *Machine) twoStrings(in *instr, args []Cell) (first, second []byte) {
	first = bytes.Clone(m.scan(in, args, 0, 0, unbounded))
	return first, m.scan(in, args, 1, 0, unbounded)
}

func (m *Machine) strstr(in *instr, args, result []Cell) {
	result[0] = Cell{}
	at := bytes.Index(m.twoStrings(in, args))
	if at >= 0 {
		result[0] = advanced(args[0], at)
	}
}

// prefix returns how many characters at the start of one string are all in another, or all outside it.
func (m *Machine) prefix(in *instr, args []Cell, inside bool) (n int, whole bool) {
	text, set := m.twoStrings(in, args)
	for n < len(text) && bytes.IndexByte(set, text[n]) >= 0 == inside {
		n++
	}
	return n, n == len(text)
}

func spanning(inside bool) builtin {
	return func(m *Machine, in *instr, args, result []Cell) {
		n, _ := m.prefix(in, args, inside)
		result[0] = Cell{Bits: uint64(n) & Mask(in.shape.laneBits)}
	}
}

func (m *Machine) strpbrk(in *instr, args, result []Cell) {
	result[0] = Cell{}
	n, whole := m.prefix(in, args, false)
	if !whole {
		result[0] = advanced(args[0], n)
	}
}

func (m *Machine) memrchr(in *instr, args, result []Cell) {
	result[0] = Cell{}
	size, wanted := m.bound(args, 2), uint8(m.libraryArgument(args[1]))
	if size == 0 {
		return
	}
	for i, b := range m.span(in, args, 0, size, false) {
		if m.character(b) == wanted {
			result[0] = advanced(args[0], i)
		}
	}
}

func (m *Machine) strncat(in *instr, args, result []Cell) {
	result[0] = args[0]
	args[0] = advanced(args[0], len(m.scan(in, args, 0, 0, unbounded)))
	limit := m.bound(args, 2)
	text := m.scan(in, args, 1, 0, limit)
	m.putString(in, args, text, limit, uint64(len(text))+1)
}

func (m *Machine) mempcpy(in *instr, args, result []Cell) {
	copying(false)(m, in, args, result)
	result[0].Bits += args[2].Bits
}

// character reads a byte that decides what a library function does.
func (m *Machine) character(b Byte) uint8 {
	if b.Poison != 0 || b.State&Raw != 0 {
		// Whether that is undefined or only gives poison is not settled.
		if m.source {
			m.undefined("a library function reads poison or undef")
		}
		m.doubt("a library function that reads poison or undef")
	}
	if b.Loose != 0 || b.State&MayPoison != 0 || m.moves(b.Object) {
		m.doubt("a library function that reads bytes which are not fixed")
	}
	return b.Bits
}

func (m *Machine) memcmp(in *instr, args, result []Cell) {
	result[0] = Cell{}
	size := m.length(args)
	if size == 0 {
		return
	}
	a, b := m.span(in, args, 0, size, false), m.span(in, args, 1, size, false)
	if m.Ending != running {
		return
	}
	m.traceComparison(in, args[0], args[1], size, false)
	order := 0
	for i := range a {
		if a[i].Poison|b[i].Poison != 0 {
			if !slices.EqualFunc(a, b, func(x, y Byte) bool { return x.Bits == y.Bits || x.Poison|y.Poison != 0 }) {
				// LLVM makes a memcmp of comparisons that would have ended at a difference.
				m.doubtOutput("memcmp of poison beside a difference")
			}
			result[0] = poisoned(0)
			return
		}
		if a[i].Loose|b[i].Loose != 0 {
			result[0] = m.havoc(result[0], in.shape.laneBits, "memcmp of bytes that are not fixed")
			m.doubtOutput("memcmp of undef")
			return
		}
		x, y := m.character(a[i]), m.character(b[i])
		if order == 0 {
			order = int(x) - int(y)
		}
	}
	if order != 0 {
		result[0] = m.ordering(order, in.shape.laneBits, in.op.Callee() == "bcmp")
	}
}

// ordering returns some number with the sign of order, or for bcmp any number but zero.
func (m *Machine) ordering(order int, width uint32, anySign bool) Cell {
	free := Mask(width) >> bit(!anySign)
	value, loose := m.choose(free, "the result of memcmp")
	difference := uint64(order) & Mask(width)
	if value == 0 {
		return Cell{Bits: difference, Loose: loose}
	}
	return Cell{Bits: difference&^free | value, Loose: loose}
}
