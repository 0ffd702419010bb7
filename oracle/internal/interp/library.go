package interp

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
)

// mallocAlign is what compilers assume of the heap at most.
const mallocAlign = 16

// libraryModel returns the model of a function of the C library, if the call has its type.
func libraryModel(name string, in *instr) builtin {
	if in.op.Call.Fn.Has("nobuiltin") {
		return nil
	}
	switch {
	case name == "malloc" && in.takes("pi"), name == "calloc" && in.takes("pii"):
		return (*Machine).malloc
	case name == "free" && in.takes("vp"):
		return (*Machine).free
	case name == "realloc" && in.takes("ppi"):
		return (*Machine).realloc
	case (name == "memcpy" || name == "memmove") && in.takes("pppi"):
		return copying(name == "memmove")
	case name == "memset" && in.takes("ppii"):
		return (*Machine).memset
	case (name == "memcmp" || name == "bcmp") && in.takes("ippi"):
		return (*Machine).memcmp
	case name == "strlen" && in.takes("ip"):
		return (*Machine).strlen
	case (name == "ffs" || name == "ffsl" || name == "ffsll") && in.takes("ii"):
		return counting(func(n uint64) int { return (bits.TrailingZeros64(n) + 1) % 65 })
	case (name == "fls" || name == "flsl" || name == "flsll") && in.takes("ii"):
		return counting(bits.Len64)
	case (name == "abs" || name == "labs" || name == "llabs") && in.takes("ii") && in.args[0] == in.shape:
		return (*Machine).abs
	}
	return mathModel(name, in)
}

// mathModel covers the functions that have an exact result and leave errno alone.
func mathModel(name string, in *instr) builtin {
	t := in.shape.Type
	if t == ir.Float() && strings.HasSuffix(name, "f") {
		name = name[:len(name)-1]
	} else if t != ir.Double() {
		return nil
	}
	var code ir.Opcode
	switch name {
	case "fabs", "floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint", "copysign":
		code, _ = ir.OpcodeNamed("llvm." + name)
	case "fmin":
		code = ir.MinNum
	case "fmax":
		code = ir.MaxNum
	default:
		return nil
	}
	if len(in.args) != arity(code) || slices.ContainsFunc(in.args, func(s *Shape) bool { return s != in.shape }) {
		return nil
	}
	operation := instr{code: code, flags: in.flags, format: floats.Of(t.Kind()), width: in.shape.laneBits, lanes: 1, b: 1, op: in.op}
	if code == ir.MinNum || code == ir.MaxNum {
		// C does not order zeros, and LLVM says so with nsz when it makes an intrinsic of the call.
		operation.flags |= ir.NSZ
	}
	return func(m *Machine, _ *instr, args, result []Cell) {
		m.float(&operation, args)
		result[0] = args[0]
	}
}

func counting(count func(uint64) int) builtin {
	return func(m *Machine, in *instr, args, result []Cell) {
		a, mask := m.settle(args[0]), Mask(in.shape.laneBits)
		result[0] = m.derived(uint64(count(a.Bits))&mask, mask*bit(a.Loose != 0), a.State)
	}
}

func (m *Machine) abs(in *instr, args, result []Cell) {
	operation := instr{code: ir.Abs, flags: poisonAtEdge, width: in.shape.laneBits, toWidth: in.shape.laneBits}
	result[0] = m.looseInteger(&operation, args[0], args[0], args[0])
}

// libraryArgument reads an argument that LLVM may mark noundef.
func (m *Machine) libraryArgument(c Cell) uint64 {
	return m.fixed(c, "a library function is given poison or undef")
}

// malloc is calloc too. It fails only if the size overflows.
func (m *Machine) malloc(in *instr, args, result []Cell) {
	size := m.libraryArgument(args[0])
	if m.source {
		m.useHidden(onHidden, notLibrary)
	}
	if len(args) == 2 {
		if unsignedMulWraps(size, m.libraryArgument(args[1]), in.args[0].laneBits) {
			result[0] = Cell{}
			return
		}
		size *= args[1].Bits
	}
	if result[0] = m.allocate(size, mallocAlign, true); len(args) == 2 && m.Ending == running {
		clear(m.writable(result[0].Object))
	}
}

func (m *Machine) free(_ *instr, args, _ []Cell) {
	address, id := m.libraryArgument(args[0]), m.Root(args[0].Object)
	switch o := m.object(id); {
	case address == 0:
	case id.Class() == Wild:
		m.stop(Unsupported, "free of a pointer made from an integer")
	case o == nil || o.dead || o.address != address || !o.heap && id.Class() != Given:
		m.undefined("free of what is no live heap object")
	default:
		for _, g := range m.active {
			if m.isNewer(id, g.firstLocal) {
				continue
			}
			if g.noFree || m.limitsOf(args[0].Object)&noFree != 0 {
				m.undefined("a nofree function frees memory")
			}
			// LLVM takes such an argument to stay dereferenceable.
			if slices.ContainsFunc(g.params, func(p promise) bool { return p.dereferenceable+p.orNull > 0 }) {
				m.doubt("free of an argument that may be dereferenceable")
			}
		}
		m.checkAccess(args[0].Object, id, 0, access{size: o.size, write: true})
		o.dead = true
	}
}

func (m *Machine) realloc(in *instr, args, result []Cell) {
	size := m.libraryArgument(args[1])
	if size == 0 {
		m.doubt("realloc to size zero")
	}
	m.free(in, args, nil)
	if result[0] = m.allocate(size, mallocAlign, true); m.Ending == running && args[0].Bits != 0 {
		copy(m.writable(result[0].Object), m.Final(args[0].Object))
	}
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

func (m *Machine) strlen(in *instr, args, result []Cell) {
	for n := uint64(0); m.Ending == running; n++ {
		if bytes := m.span(in, args, 0, 1, false); bytes != nil && m.character(bytes[0]) == 0 {
			result[0] = Cell{Bits: n & Mask(in.shape.laneBits)}
			return
		}
		args[0].Bits++
		m.steps--
	}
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
	order := 0
	for i := range a {
		if a[i].Poison|b[i].Poison != 0 {
			result[0] = poisoned(0)
			return
		}
		if a[i].Loose|b[i].Loose != 0 {
			result[0] = m.blur(result[0], in.shape.laneBits, "memcmp of bytes that are not fixed")
			m.doubtOutput("memcmp of undef")
			return
		}
		if x, y := m.character(a[i]), m.character(b[i]); order == 0 {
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
