package interp

import (
	"slices"
	"strings"
)

// mallocAlign is what compilers assume of the heap at most.
const mallocAlign = 16

// allocator describes a function that makes, frees or moves heap objects.
type allocator struct {
	// These count the parameters from one, and are zero where there is none. The size is multiplied by the count.
	old, size, count, align int
	zeroed                  bool
	// fallible says that the function gives null when memory runs out.
	fallible bool
}

// allocatorModel reads the attributes of an allocator. It returns nil if they leave open what it does.
func allocatorModel(s *signature, in *instr) builtin {
	a := allocator{
		old:    1 + slices.IndexFunc(s.params, func(p promise) bool { return p.allocPointer }),
		align:  1 + slices.IndexFunc(s.params, func(p promise) bool { return p.allocAlign }),
		zeroed: strings.Contains(s.allocKind, "zeroed"),
	}
	size, count, both := strings.Cut(s.allocSize, ",")
	if size != "" {
		a.size = 1 + int(numberIn(size))
	}
	if size != "" && both {
		a.count = 1 + int(numberIn(count))
	}
	frees, moves := strings.Contains(s.allocKind, "free"), strings.Contains(s.allocKind, "realloc")
	saysContent := frees || moves || a.zeroed || strings.Contains(s.allocKind, "uninitialized")
	fitsKind := (a.old != 0) == (frees || moves) && (a.size == 0) == frees
	if !saysContent || !fitsKind || max(a.old, a.size, a.count, a.align) > len(in.args) {
		return nil
	}
	kinds := []byte("p" + strings.Repeat("i", len(in.args)))
	if frees {
		kinds[0] = 'v'
	}
	if a.old != 0 {
		kinds[a.old] = 'p'
	}
	if !in.takes(string(kinds)) {
		return nil
	}
	return a.call
}

func (a allocator) call(m *Machine, in *instr, args, result []Cell) {
	if a.size == 0 {
		m.free(args[a.old-1])
		return
	}
	size, align := m.libraryArgument(args[a.size-1]), uint64(mallocAlign)
	if m.source {
		m.useHidden(onHidden)
	}
	if a.count != 0 {
		if unsignedMulWraps(size, m.libraryArgument(args[a.count-1]), in.args[a.size-1].laneBits) {
			m.failToAllocate(result)
			return
		}
		size *= args[a.count-1].Bits
	}
	if a.align != 0 {
		align = m.libraryArgument(args[a.align-1])
		if align == 0 || align&(align-1) != 0 || align > maxAccess {
			m.failToAllocate(result)
			return
		}
	}
	result[0] = m.allocate(size, align, true)
	if m.Ending != running || a.fallible && m.runsOut(&result[0], size) {
		return
	}
	if a.old != 0 {
		m.free(args[a.old-1])
		if size == 0 {
			m.doubt("realloc to size zero")
		}
	}
	if m.Ending != running {
		return
	}
	if a.zeroed {
		m.overwrite(result[0].Object, background{kind: allZero})
	}
	if a.old != 0 && args[a.old-1].Bits != 0 {
		old := m.object(args[a.old-1].Object)
		m.View(&old.Content, 0, m.bytesAt(result[0].Object, 0, min(size, old.size), true))
	}
}

// runsOut lets the input make one allocation of a run fail. A compiler may remove allocations, and they can only be
// told apart by their order and their size, so that takes outputs with as many calls to allocators as the source.
func (m *Machine) runsOut(p *Cell, size uint64) bool {
	m.allocations++
	calls := m.program.allocatorCalls
	if m.OutOfMemory || slices.ContainsFunc(m.loader.programs, func(p *Program) bool { return p.allocatorCalls != calls }) {
		return false
	}
	m.OutOfMemory = m.mayBeNull(p, callArea(mix(m.allocations, size)))
	return m.OutOfMemory
}

// failToAllocate gives null. A compiler may serve any allocation itself, and then it does not fail.
func (m *Machine) failToAllocate(result []Cell) {
	result[0] = Cell{}
	if m.source {
		m.doubt("an allocation that fails")
	}
}

func (m *Machine) free(p Cell) {
	address, id := m.libraryArgument(p), m.Root(p.Object)
	switch o := m.object(id); {
	case address == 0:
	case id.Class() == Wild && (!m.source || m.objectAt(address) != 0):
		m.stop(Unsupported, "free of a pointer made from an integer")
	case o == nil || o.dead || o.address != address || !o.heap && id.Class() != Given:
		m.undefined("free of what is no live heap object")
	default:
		for _, g := range m.active {
			if m.isNewer(id, g.firstLocal) {
				continue
			}
			if g.noFree || m.limitsOf(p.Object)&noFree != 0 {
				m.undefined("a nofree function frees memory")
			}
			// LLVM takes such an argument to stay dereferenceable.
			if slices.ContainsFunc(g.params, func(p promise) bool { return p.dereferenceable+p.orNull > 0 }) {
				m.doubt("free of an argument that may be dereferenceable")
			}
		}
		m.checkAccess(p.Object, id, 0, access{size: o.size, write: true})
		o.dead = true
	}
}
