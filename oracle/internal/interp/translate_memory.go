package interp

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// sized returns the shape of a type that only has to have a size.
func (t *translator) sized(typ ir.Type) *Shape {
	shape := t.loader.Shape(typ)
	if !shape.sized {
		t.refuse("the type " + typ.String())
	}
	if shape.Scalable || typ.IsScalable() {
		t.useVScale()
	}
	return shape
}

func (t *translator) alloca(op *ir.Op, dst int32) {
	d := detail{align: t.loader.Alignment(op), dormant: startsLater(op.Result())}
	in := instr{kind: doAlloca, op: op, dst: dst, shape: t.sized(op.Elem), detail: t.detail(d)}
	if len(op.Args) == 0 {
		in.a = t.cell(Cell{Bits: 1})
	} else {
		in.a = t.home(op.Args[0])
		if op.Args[0].Type.Bits() > 64 {
			t.refuse("alloca with a wide count")
		}
	}
	t.emit(in)
}

// startsLater reports whether a pointer, or a cast of it, is given to llvm.lifetime.start.
func startsLater(pointer *ir.Value) bool {
	return slices.ContainsFunc(pointer.Uses(), func(use ir.Use) bool {
		if (use.Op.Code == ir.BitCast || use.Op.Code == ir.GEP) && use.Op.Result() != pointer {
			return startsLater(use.Op.Result())
		}
		return strings.HasPrefix(use.Op.Callee(), "llvm.lifetime.start")
	})
}

func (t *translator) access(op *ir.Op, dst int32) {
	if op.Code == ir.Store {
		in := t.accessOf(op, doStore, t.home(op.Args[0]), op.Args[1], op.Args[0].Type)
		node, ok := t.nodeSaying(op, saysCaptures)
		if ok {
			in.limits = captureLimits(strings.Join(t.program.module.operands(node), ",")).afterCall()
		}
		t.emit(in)
		return
	}
	in := t.accessOf(op, doLoad, dst, op.Args[0], op.Type())
	t.emit(in)
	t.keep(op, t.program.metadataPromise(op.Meta), dst, in.shape)
	if t.floatFlags.Has(ir.NSZ) && op.Type().IsFloat() {
		// The load may become a phi, which the function's attributes bind.
		t.resultFlags(op, dst)
	}
}

// accessOf describes a load into a register, or a store from it.
func (t *translator) accessOf(op *ir.Op, k kind, value int32, pointer *ir.Value, typ ir.Type) instr {
	shape := t.shape(typ)
	d := detail{align: op.Align, tags: t.tagsOf(op), sync: t.synchronization(op)}
	_, spelled, ok := strings.Cut(op.Text, ", align ")
	if ok {
		spelled, _, _ = strings.Cut(spelled, ",")
		d.align = powerOfTwo(strings.TrimSpace(spelled))
	}
	if d.align == 0 && op.Code != ir.Load && op.Code != ir.Store {
		d.align = powerOfTwo(strconv.FormatUint(shape.Size, 10))
	}
	if d.align == 0 {
		d.align = shape.align
	}
	flags := op.Flags
	if strings.Contains(op.Text, " volatile ") {
		flags |= ir.Volatile
	}
	facts := &t.loader.Facts
	if t.program.side == Source && shape.Size > 0 {
		facts.LoadsPointers = facts.LoadsPointers || k == doLoad && shape.pointers
		if k == doLoad && flags.Has(ir.Volatile) {
			facts.Surroundings, facts.Volatile = true, true
		}
		if !slices.Contains(facts.Accessed, shape) {
			facts.Accessed = append(facts.Accessed, shape)
		}
	}
	return instr{
		kind: k, op: op, flags: flags, dst: value, a: t.home(pointer), b: int32(pointer.Type.AddrSpace()),
		shape: shape, detail: t.detail(d),
	}
}

func (t *translator) gep(op *ir.Op, dst int32) {
	base := op.Args[0].Type
	steps := t.loader.pools.steps.take(len(op.Args) - 1)
	typ := op.Elem
	facts := &t.loader.Facts
	if typ.Kind() == ir.StructKind && t.program.side == Source {
		shape := t.loader.Shape(typ)
		if shape.Size > 0 && !slices.Contains(facts.Structs, shape) {
			facts.Structs = append(facts.Structs, shape)
		}
	}
	for i, index := range op.Args[1:] {
		if i > 0 && typ.Kind() == ir.StructKind {
			field := int(index.Elem(0).Bits)
			steps[i] = gepStep{index: t.cell(Cell{Bits: t.loader.Layout.FieldOffset(typ, field)}), width: 64, scale: 1}
			typ = typ.Member(field)
			continue
		}
		inVector := i > 0 && typ.IsVector()
		if i > 0 {
			typ = typ.Member(0)
		}
		scale := t.sized(typ).allocSize
		if inVector {
			// Lanes have no padding between them.
			scale = t.sized(typ).Size
			if t.sized(typ).laneBits%8 != 0 {
				t.refuse("getelementptr into lanes that are no whole bytes")
			}
		}
		if index.Type.Bits() > 64 {
			t.refuse("getelementptr with a wide index")
		}
		steps[i] = gepStep{t.home(index), int32(bit(index.Type.IsVector())), uint32(index.Type.Bits()), scale}
	}
	flags := op.Flags
	if flags.Has(ir.InBounds) {
		flags |= ir.NUSW
	}
	t.emit(instr{
		kind: doGEP, op: op, flags: flags, dst: dst, a: t.home(op.Args[0]), b: int32(base.AddrSpace()), c: int32(bit(base.IsVector())),
		lanes: t.shape(op.Type()).lanes, width: uint32(t.loader.Layout.IndexBits(base.AddrSpace())),
		shape: t.shape(op.Type()), detail: t.detail(detail{steps: steps}),
	})
}

// atomic translates atomicrmw and cmpxchg as one thread sees them: a load, a computation and a store.
func (t *translator) atomic(op *ir.Op, dst int32) {
	words := strings.Fields(op.Text)
	if len(op.Args) < 2 {
		t.refuse("this form of " + op.Code.String())
		return
	}
	if slices.Contains(words, "weak") && t.program.side == Source {
		t.doubt(op, "a weak cmpxchg that fails")
	}
	typ := op.Args[1].Type
	shape, operand := t.shape(typ), t.home(op.Args[1])
	t.emit(t.accessOf(op, doLoad, dst, op.Args[0], typ))
	stored := t.reserve(shape)
	switch code, known := atomicCode(words); {
	case op.Code == ir.CmpXchg:
		success := dst + shape.cells()
		equal := t.lanewise(op, ir.ICmp, typ, t.shape(ir.Bool()), success, [3]int32{dst, operand})
		equal.pred, equal.kind = ir.EQ, doComparePointers
		if typ.IsPointer() {
			t.emit(equal)
		} else {
			t.arithmetic(equal)
		}
		t.emit(instr{kind: doSelect, op: op, dst: stored, a: success, b: t.home(op.Args[2]), c: dst, lanes: 1, shape: shape})
	case slices.Contains(words, "xchg"):
		stored = operand
	case slices.Contains(words, "nand"):
		t.arithmetic(t.lanewise(op, ir.And, typ, shape, stored, [3]int32{dst, operand}))
		t.arithmetic(t.lanewise(op, ir.Xor, typ, shape, stored, [3]int32{stored, t.constant(ir.IntConst(typ, -1))}))
	case slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(word, "_wrap") || word == "usub_cond" }):
		t.conditionalUpdate(op, words, stored, dst, operand)
	case known:
		t.arithmetic(t.lanewise(op, code, typ, shape, stored, [3]int32{dst, operand}))
	default:
		t.refuse("this form of " + op.Code.String())
	}
	store := t.accessOf(op, doStore, stored, op.Args[0], typ)
	store.c = dst
	t.emit(store)
}

// conditionalUpdate computes what uinc_wrap, udec_wrap or usub_cond stores: one value if old >= limit, or else another.
func (t *translator) conditionalUpdate(op *ir.Op, words []string, stored, old, limit int32) {
	typ := op.Args[1].Type
	shape := t.shape(typ)
	compute := func(code ir.Opcode, a, b int32) int32 {
		in := t.lanewise(op, code, typ, shape, t.reserve(shape), [3]int32{a, b})
		if code == ir.ICmp {
			in.pred, in.toWidth, in.shape = ir.UGE, 1, t.shape(ir.Bool())
		}
		t.arithmetic(in)
		return in.dst
	}
	one := t.constant(ir.IntConst(typ, 1))
	var reached, below int32
	switch {
	case slices.Contains(words, "uinc_wrap"):
		reached, below = t.constant(ir.Zero(typ)), compute(ir.Add, old, one)
	case slices.Contains(words, "udec_wrap"):
		// It is the decremented value that is held against the limit, and zero wraps above any.
		old = compute(ir.Sub, old, one)
		reached, below = limit, old
	default:
		reached, below = compute(ir.Sub, old, limit), old
	}
	t.emit(instr{kind: doSelect, op: op, dst: stored, a: compute(ir.ICmp, old, limit), b: reached, c: below, lanes: 1, shape: shape})
}

func atomicCode(words []string) (ir.Opcode, bool) {
	for _, word := range words {
		switch word {
		case "max", "min":
			return ir.OpcodeNamed("s" + word)
		case "fmax", "fmin":
			return ir.OpcodeNamed("llvm." + word[1:] + "num")
		case "fmaximum", "fminimum":
			return ir.OpcodeNamed("llvm." + word[1:])
		case "usub_sat":
			return ir.USubSat, true
		case "add", "sub", "and", "or", "xor", "umax", "umin", "fadd", "fsub":
			return ir.OpcodeNamed(word)
		}
	}
	return ir.Unknown, false
}
