package interp

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

func (t *translator) call(op *ir.Op, dst int32) {
	name, args := op.Callee(), op.CallArgs()
	if hasNoEffect(name) {
		return
	}
	if strings.HasPrefix(name, constrainedPrefix) {
		t.constrained(op, dst)
		return
	}
	if t.loader.Uninterpreted && strings.HasPrefix(name, "llvm.") && slices.ContainsFunc(args, isMetadata) {
		args = slices.DeleteFunc(slices.Clone(args), isMetadata)
	}
	if len(args) == 5 && isIntrinsic(name, "memcpy", "memmove", "memset") {
		t.oldAlignment(op, args)
		args = slices.Delete(slices.Clone(args), 3, 4)
	}
	in := t.callTo(op, args)
	in.dst, in.tags = dst, t.tagsOf(op)
	in.signature = t.program.siteSignature(op, len(args))
	switch {
	case t.refused != "":
	case strings.HasPrefix(name, "llvm."):
		t.intrinsic(in, name)
	case isAssembly(op.Args[0]):
		t.assembly(in, op.Args[0].Name)
	default:
		in.a, in.convention = t.home(op.Args[0]), convention(op.Call.Lead)
		t.noteCall(&in, name)
		t.emit(in)
	}
	t.keep(op, t.program.metadataPromise(op.Meta), dst, in.shape)
	t.resultFlags(op, dst)
}

// oldAlignment applies the alignment that a memory intrinsic had as its fourth argument until LLVM 7.
func (t *translator) oldAlignment(op *ir.Op, args []*ir.Value) {
	aligned := t.loader.pools.promises.put(promise{binds: true, noUndef: true, align: args[3].Bits})
	for _, arg := range args[:2] {
		shape := t.shape(arg.Type)
		if shape.pointers {
			checked := t.reserve(shape)
			t.copy(checked, t.home(arg), shape.cells())
			t.keep(op, aligned, checked, shape)
		}
	}
}

// callTo describes a call with the given arguments.
func (t *translator) callTo(op *ir.Op, args []*ir.Value) instr {
	pools := &t.loader.pools
	in := instr{kind: doCall, op: op, flags: op.Flags, shape: t.shape(op.Type())}
	in.detail = t.detail(detail{from: pools.registers.take(len(args)), args: pools.shapes.take(len(args))})
	for i, arg := range args {
		in.from[i], in.args[i] = t.home(arg), t.shape(arg.Type)
		in.lanes += in.args[i].cells()
	}
	return in
}

// noteCall finds the model of a library function, and records what the source assumes of an unknown one.
func (t *translator) noteCall(in *instr, name string) {
	l := t.loader
	c := &l.indirect
	if name != "" {
		id := t.program.symbol(name)
		callee := t.program.globals[id].function
		if callee == nil || !callee.IR.IsDeclaration() {
			return
		}
		in.builtin = libraryModel(name, in, callee.signature)
		if in.builtin != nil {
			t.program.allocatorCalls += int(bit(name == "malloc" || name == "calloc" || name == "realloc"))
			if callee.signature != nil && t.program.side == Source {
				in.builtin = declared(in.builtin, callee.signature)
			}
			return
		}
		c = &l.symbols[id].contract
	}
	t.assumeOf(c, in)
}

// assumeOf narrows the contract of an unknown function to what a call in the source promises.
func (t *translator) assumeOf(c *contract, in *instr) {
	if t.program.side == Source {
		facts := &t.loader.Facts
		c.narrow(in.signature)
		c.narrowToCaller(t.fn.signature)
		facts.Surroundings, facts.TakesPointers = true, facts.TakesPointers || in.shape.pointers
	}
}

func isAssembly(callee *ir.Value) bool {
	return callee.Kind == ir.ConstText && strings.HasPrefix(callee.Name, "asm ")
}

// assembly takes inline assembly for an unknown function, whose name is its text.
func (t *translator) assembly(in instr, text string) {
	// Some versions of LLVM recognize the ways to swap bytes.
	if slices.ContainsFunc([]string{"bswap", "rorw", "rolw", `"rev `}, func(word string) bool { return strings.Contains(text, word) }) {
		t.refuse("inline assembly that swaps bytes")
	}
	id := t.program.symbol(text)
	c := &t.loader.symbols[id].contract
	c.known = c.known || t.program.side == Source
	t.assumeOf(c, &in)
	in.builtin = func(m *Machine, in *instr, args, result []Cell) {
		s := &m.loader.symbols[id]
		if !s.contract.known {
			m.stop(Unsupported, "inline assembly that only the output has")
		}
		m.behave(&outsideCall{contract: &s.contract, Event: Event{Callee: s.name, Shapes: in.args, ResultShape: in.shape}, key: s.hash}, args, result)
	}
	t.emit(in)
}

// declared holds the model of a library function to the attributes of its declaration.
func declared(model builtin, s *signature) builtin {
	return func(m *Machine, in *instr, args, result []Cell) {
		g := m.enter(s, in.args, args, true)
		if m.Ending == running {
			model(m, in, args, result)
		}
		m.leave(g, in.shape, result)
	}
}
