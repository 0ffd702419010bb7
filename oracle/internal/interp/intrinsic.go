package interp

import (
	"cmp"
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
	// LLVM accepts any suffixes, and some older names.
	code, ok := ir.IntrinsicNamed(strings.Replace(name, ".experimental.vector.reduce.", ".vector.reduce.", 1))
	if ok && len(in.op.Call.Bundles) == 0 {
		op := &ir.Op{Code: code, Flags: in.op.Flags, Args: in.op.CallArgs(), Results: in.op.Results}
		if op.CheckTypes() == nil {
			op.Call, op.Meta = in.op.Call, in.op.Meta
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
	switch {
	case in.builtin != nil:
	case t.loader.Uninterpreted && !isIntrinsic(name, "amdgcn.workitem.id", "amdgcn.readfirstlane"):
		in.builtin = t.uninterpreted(&in, name)
	default:
		in.builtin = supplied(name)
	}
	t.emit(in)
}

// uninterpreted plays an intrinsic like a library function of which nothing is known but whether it touches memory.
// Two runs then agree only if they use it in the same way.
func (t *translator) uninterpreted(in *instr, name string) builtin {
	id := t.program.symbol(name)
	s, declared := &t.loader.symbols[id], t.program.globals[id].function
	if declared != nil && declared.signature != nil && declared.signature.barred == reading|writing || s.contract.library == computing {
		s.contract = contract{library: computing}
	} else {
		s.contract = contract{library: accessing}
	}
	key := s.hash
	for _, arg := range in.op.CallArgs() {
		if isMetadata(arg) {
			key = mix(key, hashText(arg.Name))
		}
	}
	t.loader.Facts.Surroundings = true
	return func(m *Machine, in *instr, args, result []Cell) {
		m.Opaque = cmp.Or(m.Opaque, "@"+name)
		m.doubt(m.Opaque)
		call := outsideCall{contract: &m.loader.symbols[id].contract, Event: Event{Callee: name, Shapes: in.args, ResultShape: in.shape}, key: key}
		for _, c := range args {
			call.key = mix(call.key, c.Bits*bit(c.Object != 0 && call.library == computing))
		}
		m.behave(&call, args, result)
	}
}

func isMetadata(v *ir.Value) bool {
	return v.Type.Kind() == ir.OpaqueKind && v.Type.Name() == "metadata"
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
	{strings.Fields("memcpy.element memmove.element"), taking("vppii"), unordered(copying(true))},
	{strings.Fields("memset.element"), taking("vpiii"), unordered((*Machine).memset)},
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
		strings.Fields("expect ssa.copy annotation ptr.annotation arithmetic.fence threadlocal.address launder.invariant.group strip.invariant.group"),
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
	{strings.Fields("frexp"), splitsFloats, (*Machine).frexp},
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
		if isIntrinsic(name, row.names...) && (row.fits == nil || row.fits(in)) {
			return row.model
		}
	}
	model := vectorModel(name, in)
	if model != nil {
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
func (m *Machine) anyResult(in *instr, args, result []Cell) {
	for i := range result {
		result[i] = m.loosen(Cell{}, Mask(in.shape.Slots[i].Width), "@"+in.op.Callee())
		if m.source && len(args) > 0 && args[0].Is(Poison|MayPoison) {
			result[i].State |= MayPoison
		}
	}
	m.doubtOutput("@" + in.op.Callee())
}

// inexact stands for a mathematical function whose result is not specified to the bit. Equal calls agree, and so do
// a lane of a vector and a scalar.
func (m *Machine) inexact(in *instr, args, result []Cell) {
	name, _, _ := strings.Cut(strings.TrimPrefix(in.op.Callee(), "llvm."), ".")
	lanes := 1
	if len(in.args) > 0 {
		lanes = int(in.args[0].lanes)
	}
	for i := range result {
		key, rest := mix(hashText(name), uint64(i/lanes)), args
		for _, shape := range in.args {
			// An argument that is a scalar serves all lanes.
			cells := len(shape.Slots) / int(shape.lanes)
			for _, c := range rest[i%lanes%int(shape.lanes)*cells:][:cells] {
				key = mix(key, c.Bits)
			}
			rest = rest[len(shape.Slots):]
		}
		width := in.shape.Slots[i].Width
		// The made-up result is positive and finite, so that it keeps the promises that are commonly inferred.
		result[i] = m.havoc(Cell{Bits: key & Mask(width) >> 2}, width, "@"+in.op.Callee())
	}
	m.doubtOutput("@" + in.op.Callee())
}
