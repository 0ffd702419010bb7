package interp

import (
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
	in := t.callTo(op, args)
	in.dst, in.tags = dst, t.tagsOf(op)
	in.signature = t.program.siteSignature(op, len(args))
	switch {
	case t.refused != "":
	case strings.HasPrefix(name, "llvm."):
		t.intrinsic(in, name)
	default:
		in.a = t.home(op.Args[0])
		t.noteCall(&in, name)
		t.emit(in)
	}
	t.keep(op, t.program.metadataPromise(op.Meta), dst, in.shape)
	t.resultFlags(op, dst)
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
			if callee.signature != nil && t.program.side == Source {
				in.builtin = declared(in.builtin, callee.signature)
			}
			return
		}
		c = &l.symbols[id].contract
	}
	if t.program.side == Source {
		c.narrow(in.signature)
		c.narrowToCaller(t.fn.signature)
		l.Facts.Surroundings = true
		l.Facts.TakesPointers = l.Facts.TakesPointers || in.shape.pointers
	}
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
