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

const undefinedArgument = "a library function is given poison or undef"

// libraryArgument reads an argument that LLVM may mark noundef.
func (m *Machine) libraryArgument(c Cell) uint64 {
	return m.fixed(c, undefinedArgument)
}
