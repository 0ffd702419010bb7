package interp

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
)

// libraryModel returns the model of a function that is declared as an allocator or named as in the C library.
func libraryModel(name string, in *instr, declaration *signature) builtin {
	if declaration != nil && declaration.allocKind != "" && libraryFunctions[name].model == nil {
		return allocatorModel(declaration, in)
	}
	if in.op.Call.Fn.Has("nobuiltin") {
		return nil
	}
	f, ok := libraryFunctions[name]
	if ok && f.model != nil && in.takes(f.kinds) {
		return f.model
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
	if in.args[0] != in.shape {
		m.stop(Unsupported, "abs with two types")
	}
	operation := instr{code: ir.Abs, flags: poisonAtEdge, width: in.shape.laneBits, toWidth: in.shape.laneBits}
	result[0] = m.looseInteger(&operation, args[0], args[0], args[0])
}

// libraryArgument reads an argument that LLVM may mark noundef.
func (m *Machine) libraryArgument(c Cell) uint64 {
	return m.fixed(c, "a library function is given poison or undef")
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
