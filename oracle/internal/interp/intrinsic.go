package interp

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// isIntrinsic reports whether a callee is one of the given intrinsics, with any type suffixes.
func isIntrinsic(callee string, names ...string) bool {
	callee, ok := strings.CutPrefix(callee, "llvm.")
	return ok && slices.ContainsFunc(names, func(name string) bool {
		rest, ok := strings.CutPrefix(callee, name)
		return ok && (rest == "" || rest[0] == '.')
	})
}

func hasNoEffect(callee string) bool {
	return isIntrinsic(callee, "dbg", "experimental.noalias.scope.decl", "donothing", "sideeffect", "prefetch", "pseudoprobe",
		"var.annotation", "fake.use")
}

func (t *translator) intrinsic(in instr, name string) {
	if isIntrinsic(name, "assume") {
		t.assume(in)
		return
	}
	if current := strings.Replace(name, ".experimental.vector.reduce.", ".vector.reduce.", 1); current != name {
		if code, ok := ir.IntrinsicNamed(current); ok && code.Form() == ir.IntReduce && len(in.args) == 1 && in.args[0].Type.Scalar() == in.shape.Type {
			op := &ir.Op{Code: code, Args: in.op.CallArgs(), Results: in.op.Results}
			t.pure(op, in.dst)
			return
		}
	}
	if isIntrinsic(name, "vscale") {
		t.useVScale()
	}
	if in.builtin = intrinsicModel(name, &in); in.builtin == nil {
		in.builtin = supplied(name)
	}
	t.emit(in)
}

// supplied stands for an intrinsic that only [Machine.Supply] can answer, unless it is about a wave of one lane.
func supplied(name string) builtin {
	return func(m *Machine, in *instr, args, result []Cell) {
		switch {
		case m.Supply != nil && m.Supply(name, args, result):
		case isIntrinsic(name, "amdgcn.workitem.id"):
			clear(result)
		case isIntrinsic(name, "amdgcn.readfirstlane") && len(in.args) == 1 && in.args[0] == in.shape:
			copy(result, args)
		default:
			m.stop(Unsupported, "@"+name)
		}
	}
}

// takes reports whether a call has scalar arguments and a result of the given kinds: i for an integer of at most
// 64 bits, p for a pointer and v for void. The result comes first.
func (in *instr) takes(kinds string) bool {
	if len(kinds) != len(in.args)+1 {
		return false
	}
	for i, kind := range kinds {
		t := in.shape.Type
		if i > 0 {
			t = in.args[i-1].Type
		}
		if t.IsVector() || kind == 'i' && (!t.IsInt() || t.Bits() > 64) || kind == 'p' && !t.IsPointer() || kind == 'v' && !t.IsVoid() {
			return false
		}
	}
	return true
}

func intrinsicModel(name string, in *instr) builtin {
	switch {
	case isIntrinsic(name, "memcpy", "memmove") && in.takes("vppii") && !strings.Contains(name, "element"):
		return copying(isIntrinsic(name, "memmove"))
	case isIntrinsic(name, "memset") && in.takes("vpiii") && !strings.Contains(name, "element"):
		return (*Machine).memset
	case isIntrinsic(name, "lifetime") && (in.takes("vip") || in.takes("vp")):
		return lifetime(isIntrinsic(name, "lifetime.start"))
	case isIntrinsic(name, "stacksave") && in.takes("p"):
		return func(m *Machine, _ *instr, _, result []Cell) { result[0] = m.allocate(0, 1, false) }
	case isIntrinsic(name, "stackrestore") && in.takes("vp"):
		return (*Machine).restoreStack
	case isIntrinsic(name, "trap", "ubsantrap"):
		return (*Machine).trap
	case isIntrinsic(name, "expect", "ssa.copy", "annotation", "arithmetic.fence", "threadlocal.address") && len(in.args) > 0 && in.args[0] == in.shape:
		return func(_ *Machine, _ *instr, args, result []Cell) { copy(result, args) }
	case isIntrinsic(name, "ptrmask") && len(in.args) == 2 && in.args[0] == in.shape && in.args[1].cells() == in.shape.cells():
		return (*Machine).ptrmask
	case isIntrinsic(name, "is.constant", "objectsize", "allow.runtime.check", "allow.ubsan.check"):
		return (*Machine).anyResult
	case isIntrinsic(name, "pow", "powi", "exp", "exp2", "exp10", "log", "log2", "log10", "sin", "cos", "tan", "asin", "acos", "atan",
		"atan2", "sinh", "cosh", "tanh", "sincos", "frexp", "modf", "lround", "llround", "lrint", "llrint"):
		return (*Machine).inexact
	}
	if model := vectorModel(name, in); model != nil {
		return model
	}
	return x86Model(name, in)
}

func (t *translator) assume(in instr) {
	in.builtin = func(m *Machine, _ *instr, args, _ []Cell) {
		if m.fixed(args[0], "assume of poison or undef") == 0 {
			m.undefinedBy(args[0], "an assumption is false")
		}
	}
	if !in.takes("vi") {
		t.refuse("a malformed assume")
	}
	t.emit(in)
	operands := in.op.Args[1+len(in.args):]
	for _, bundle := range in.op.Call.Bundles {
		t.assumeBundle(in.op, strings.Trim(bundle.Tag, `"`), operands[:bundle.Args])
		operands = operands[bundle.Args:]
	}
}

func (t *translator) assumeBundle(op *ir.Op, tag string, operands []*ir.Value) {
	if tag == "ignore" || tag == "cold" {
		return
	}
	known := (tag == "nonnull" || tag == "noundef") && len(operands) == 1 ||
		(tag == "align" && len(operands) == 3 || (tag == "align" || tag == "dereferenceable") && len(operands) == 2) &&
			operands[0].Type.IsPointer() && !operands[0].Type.IsVector()
	in := t.callTo(op, operands)
	if !known || len(operands) > 1 && int(in.lanes) != len(operands) {
		t.refuse("this form of the assume bundle " + tag)
	}
	in.builtin = func(m *Machine, in *instr, args, _ []Cell) {
		p := promise{noUndef: true, nonNull: tag == "nonnull"}
		switch tag {
		case "align":
			if p.align = m.fixed(args[1], "an assumed alignment is poison or undef"); p.align&(p.align-1) != 0 {
				m.stop(Unsupported, "an assumed alignment that is no power of two")
			}
			if len(args) == 3 {
				args[0].Bits -= uint64(Signed(m.fixed(args[2], "an assumed offset is poison or undef"), in.args[2].laneBits))
			}
		case "dereferenceable":
			p.dereferenceable = m.fixed(args[1], "an assumed size is poison or undef")
		}
		m.keep(&p, in.args[0], args)
	}
	t.emit(in)
}

func (m *Machine) trap(in *instr, _, _ []Cell) {
	m.addEvent(Event{Callee: in.op.Callee()})
	m.stop(Exited, "")
}

func (m *Machine) ptrmask(in *instr, args, result []Cell) {
	and := instr{code: ir.And, width: in.shape.laneBits, toWidth: in.shape.laneBits}
	for i := range result {
		p, mask := args[i], args[len(result)+i]
		mask.Bits |= Mask(and.width) &^ Mask(in.args[1].laneBits)
		result[i] = m.looseInteger(&and, p, mask, p)
		if m.moves(p.Object) && ^mask.least()&Mask(and.width) >= m.alignment(p.Object) {
			result[i] = m.loosen(result[i], Mask(and.width), addressLiberty)
		}
		if !result[i].Is(Poison) {
			result[i].Object = p.Object
		}
	}
}

// anyResult stands for an intrinsic whose result depends on how much the compiler has found out.
func (m *Machine) anyResult(in *instr, _, result []Cell) {
	for i := range result {
		result[i] = m.loosen(Cell{}, Mask(in.shape.Slots[i].Width), "@"+in.op.Callee())
	}
	m.doubtOutput("@" + in.op.Callee())
}

// inexact stands for a mathematical function whose result is not specified to the bit. Equal calls agree.
func (m *Machine) inexact(in *instr, args, result []Cell) {
	key := hashText(in.op.Callee())
	for _, c := range args {
		key = mix(key, c.Bits)
	}
	for i := range result {
		width := in.shape.Slots[i].Width
		// The made-up result is positive and finite, so that it keeps the promises that are commonly inferred.
		result[i] = m.blur(Cell{Bits: mix(key, uint64(i)) & Mask(width) >> 2}, width, "@"+in.op.Callee())
	}
	m.doubtOutput("@" + in.op.Callee())
}
