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
	if isIntrinsic(name, "memcpy", "memmove") && len(in.args) == 4 && t.registers[in.from[3]].Bits != 0 && t.program.side == Source {
		t.loader.Facts.Surroundings, t.loader.Facts.Volatile = true, true
	}
	in.builtin = intrinsicModel(name, &in)
	if in.builtin == nil {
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

// intrinsicModels has a row for each family of intrinsics that is no opcode of the IR. The first that fits is taken.
var intrinsicModels = []struct {
	names []string
	fits  func(*instr) bool
	model builtin
}{
	{strings.Fields("memcpy"), taking("vppii"), copying(false)},
	{strings.Fields("memmove"), taking("vppii"), copying(true)},
	{strings.Fields("memset"), taking("vpiii"), (*Machine).memset},
	{strings.Fields("lifetime.start"), taking("vip", "vp"), lifetime(true)},
	{strings.Fields("lifetime.end"), taking("vip", "vp"), lifetime(false)},
	{strings.Fields("stacksave"), taking("p"), func(m *Machine, _ *instr, _, result []Cell) { result[0] = m.allocate(0, 1, false) }},
	{strings.Fields("stackrestore"), taking("vp"), (*Machine).restoreStack},
	{strings.Fields("va_start"), taking("vp"), (*Machine).startList},
	{strings.Fields("va_copy"), taking("vpp"), (*Machine).copyList},
	{strings.Fields("va_end"), taking("vp"), (*Machine).endList},
	{strings.Fields("load.relative"), taking("ppi"), (*Machine).loadRelative},
	{strings.Fields("trap ubsantrap"), taking("v", "vi"), (*Machine).trap},
	{
		strings.Fields("expect ssa.copy annotation ptr.annotation arithmetic.fence threadlocal.address"),
		func(in *instr) bool { return len(in.args) > 0 && in.args[0] == in.shape },
		func(_ *Machine, _ *instr, args, result []Cell) { copy(result, args) },
	},
	{
		strings.Fields("ptrmask"),
		func(in *instr) bool {
			return len(in.args) == 2 && in.args[0] == in.shape && in.args[1].cells() == in.shape.cells()
		},
		(*Machine).ptrmask,
	},
	{strings.Fields("is.constant objectsize allow.runtime.check allow.ubsan.check"), nil, (*Machine).anyResult},
	{
		strings.Fields(`pow powi exp exp2 exp10 log log2 log10 sin cos tan asin acos atan atan2 sinh cosh tanh sincos frexp modf
			lround llround lrint llrint`),
		nil, (*Machine).inexact,
	},
}

func taking(kinds ...string) func(*instr) bool {
	return func(in *instr) bool { return slices.ContainsFunc(kinds, in.takes) }
}

func intrinsicModel(name string, in *instr) builtin {
	for _, row := range intrinsicModels {
		if isIntrinsic(name, row.names...) && !strings.Contains(name, ".element.") && (row.fits == nil || row.fits(in)) {
			return row.model
		}
	}
	if model := vectorModel(name, in); model != nil {
		return model
	}
	return x86Model(name, in)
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
			result[i] = m.loosen(result[i], Mask(and.width), addressChoice)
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
		result[i] = m.havoc(Cell{Bits: mix(key, uint64(i)) & Mask(width) >> 2}, width, "@"+in.op.Callee())
	}
	m.doubtOutput("@" + in.op.Callee())
}
