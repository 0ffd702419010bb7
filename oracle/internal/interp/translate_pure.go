package interp

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
)

// pure translates an operation that only computes a value, with the attributes that it has as an intrinsic.
func (t *translator) pure(op *ir.Op, dst int32) {
	var operands [3]int32
	var sig *signature
	if op.Call != nil {
		sig = t.program.signature(&op.Call.AttrSet, len(op.Args))
	}
	if sig != nil {
		t.doubt(op, sig.unlisted)
	}
	for i, arg := range op.Args[:min(len(op.Args), len(operands))] {
		operands[i] = t.home(arg)
		shape := t.shape(arg.Type)
		immediate := i == 1 && (op.Code.Form() == ir.IntWithFlag || op.Code.Form() == ir.FloatClass)
		if sig != nil && sig.params[i].binds && !immediate {
			checked := t.reserve(shape)
			t.copy(checked, operands[i], shape.cells())
			t.keep(op, &sig.params[i], checked, shape)
			operands[i] = checked
		}
	}
	result := t.shape(op.Type())
	if t.refused != "" {
		return
	}
	t.compute(op, t.lanewise(op, op.Code, op.Args[0].Type, result, dst, operands))
	if sig != nil {
		t.keep(op, &sig.ret, dst, result)
	}
	t.keep(op, t.program.metadataPromise(op.Meta), dst, result)
}

// keep checks a promise about the value in a register.
func (t *translator) keep(op *ir.Op, p *promise, at int32, shape *Shape) {
	if p != nil && p.binds {
		t.emit(instr{kind: doPromise, op: op, dst: at, shape: shape, detail: t.detail(detail{promise: p})})
	}
}

// lanewise describes an instruction that works on each lane of its operands; compute picks its kind.
func (t *translator) lanewise(op *ir.Op, code ir.Opcode, from ir.Type, result *Shape, dst int32, operands [3]int32) instr {
	in := instr{
		code: code, pred: op.Pred, flags: op.Flags, op: op, shape: result, lanes: t.shape(from).lanes,
		dst: dst, a: operands[0], b: operands[1], c: operands[2],
		width: t.shape(from).laneBits, toWidth: result.laneBits,
		format: floats.Of(from.Kind()), toFormat: floats.Of(result.Type.Kind()),
	}
	if from.IsFloat() {
		in.flags |= t.floatFlags & code.Flags()
	}
	_, inexact := t.nodeSaying(op, saysAccuracy)
	if inexact {
		in.flags |= ir.AFn
	}
	return in
}

func (t *translator) compute(op *ir.Op, in instr) {
	switch op.Code.Form() {
	case ir.Special:
		t.rearrange(op, in)
	case ir.Cast:
		t.cast(op, in)
	case ir.IntReduce, ir.FloatReduce, ir.FloatFold:
		t.reduce(op, in)
	case ir.IntOverflow:
		value := in
		value.code, value.toWidth = [...]ir.Opcode{ir.Add, ir.Sub, ir.Mul}[(in.code-ir.SAddOverflow)/2], in.width
		t.arithmetic(value)
		in.dst, in.toWidth = in.dst+t.shape(op.Args[0].Type).cells(), 1
		t.arithmetic(in)
	case ir.IntWithFlag, ir.FloatClass:
		t.immediate(op, in)
	case ir.FloatScale:
		in.c = int32(op.Args[1].Type.Bits())
		if in.c > 64 {
			t.refuse("ldexp with a wide exponent")
		}
		t.arithmetic(in)
	default:
		if op.Args[0].Type.IsPointer() {
			in.kind = doComparePointers
			t.emit(in)
			return
		}
		t.arithmetic(in)
	}
}

// immediate folds the constant second operand of an intrinsic into the instruction.
func (t *translator) immediate(op *ir.Op, in instr) {
	value := t.registers[in.b].Bits
	if op.Code == ir.IsFPClass {
		in.c = int32(value)
	} else if value != 0 {
		in.flags |= poisonAtEdge
	}
	t.arithmetic(in)
}

// arity returns how many operands an arithmetic opcode reads from registers.
func arity(code ir.Opcode) int {
	switch code.Form() {
	case ir.IntUnary, ir.IntWithFlag, ir.FloatUnary, ir.FloatClass, ir.Cast:
		return 1
	case ir.IntTernary, ir.FloatTernary:
		return 3
	}
	return 2
}

func isFloatCode(code ir.Opcode) bool {
	switch code.Form() {
	case ir.FloatUnary, ir.FloatBinary, ir.FloatTernary, ir.FloatScale, ir.FloatClass:
		return true
	}
	return code == ir.FCmp
}

func (t *translator) arithmetic(in instr) {
	// Unused operands repeat the first, so that the routines need not count them.
	if arity(in.code) < 2 {
		in.b = in.a
	}
	if arity(in.code) < 3 && in.code != ir.Ldexp && in.code != ir.IsFPClass {
		in.c = in.a
	}
	switch {
	case isFloatCode(in.code) && !in.format.Exists():
		t.wideFloat(in, floatOperandType(in.op), in.shape.Type)
		return
	case isFloatCode(in.code):
		in.kind = doFloat
	case max(in.width, in.toWidth) > 64:
		in.kind = doWide
	case in.code.Is(ir.Traps):
		in.kind = doDivide
	case in.lanes == 1 && arity(in.code) < 3:
		in.kind = doScalar
	default:
		in.kind = doInteger
	}
	t.emit(in)
}

func (t *translator) cast(op *ir.Op, in instr) {
	from, to := op.Args[0].Type, op.Type()
	switch op.Code {
	case ir.Trunc, ir.ZExt, ir.SExt:
		t.arithmetic(in)
		return
	case ir.BitCast:
		in.kind, in.lanes = doCopy, in.shape.cells()
		if in.width != in.toWidth || from.IsFloat() && to.IsFloat() && from != to {
			in.kind, in.detail = doRepack, t.detail(detail{source: t.shape(from)})
		}
	case ir.PtrToInt, ir.PtrToAddr:
		in.kind = doPointerToInt
	case ir.IntToPtr:
		in.kind = doIntToPointer
	case ir.AddrSpaceCast:
		in.kind = doCastSpace
	default:
		in.kind = doConvert
		if from.Kind() == ir.WideFloatKind || to.Kind() == ir.WideFloatKind {
			t.wideFloat(in, from, to)
			return
		}
	}
	t.emit(in)
}

// reduce becomes a chain of scalar operations.
func (t *translator) reduce(op *ir.Op, in instr) {
	vector, first := op.Args[len(op.Args)-1].Type, int32(1)
	lanes := in.a
	if op.Code.Form() == ir.FloatFold {
		lanes, first = in.b, 0
	}
	t.copy(in.dst, in.a, in.shape.limbs)
	in.code = [...]ir.Opcode{
		ir.Add, ir.Mul, ir.And, ir.Or, ir.Xor, ir.SMax, ir.SMin, ir.UMax, ir.UMin,
		ir.MaxNum, ir.MinNum, ir.Maximum, ir.Minimum, ir.FAdd, ir.FMul,
	}[op.Code-ir.ReduceAdd]
	in.a, in.lanes = in.dst, 1
	for i := first; i < t.shape(vector).lanes; i++ {
		in.b = lanes + i*in.shape.limbs
		t.arithmetic(in)
	}
	t.resultFlags(op, in.dst)
}

// rearrange translates the operations that move lanes and members without computing.
func (t *translator) rearrange(op *ir.Op, in instr) {
	whole := t.shape(op.Args[0].Type)
	switch op.Code {
	case ir.Select:
		in.kind = doSelect
		t.emit(in)
		t.resultFlags(op, in.dst)
	case ir.Freeze:
		in.kind = doFreeze
		t.emit(in)
	case ir.ExtractValue:
		t.copy(in.dst, in.a+t.loader.memberCell(whole.Type, op.Indices), in.shape.cells())
	case ir.InsertValue:
		t.copy(in.dst, in.a, whole.cells())
		t.copy(in.dst+t.loader.memberCell(whole.Type, op.Indices), in.b, t.shape(op.Args[1].Type).cells())
	case ir.ExtractElement, ir.InsertElement:
		in.kind = doInsert
		if op.Code == ir.ExtractElement {
			in.kind, in.c = doExtract, in.b
		}
		in.width = uint32(op.Args[len(op.Args)-1].Type.Bits())
		t.emit(in)
	case ir.ShuffleVector:
		t.shuffle(op, in)
	default:
		t.refuse(op.Code.String())
	}
}

func (t *translator) shuffle(op *ir.Op, in instr) {
	limbs := in.shape.limbs
	from := t.loader.pools.registers.take(len(in.shape.Slots))
	for i := range int32(len(from)) {
		choice := t.registers[in.c+i/limbs]
		switch lane := int32(choice.Bits); {
		case choice.Is(Raw) && t.program.side == Output:
			// Before LLVM 17, which spells it poison, such a lane was only undef.
			from[i] = t.cell(UndefCell(in.shape.Slots[i].Width))
		case !choice.Plain() || choice.Bits >= 2*uint64(in.lanes):
			from[i] = t.cell(poisoned(0))
		case lane < in.lanes:
			from[i] = in.a + lane*limbs + i%limbs
		default:
			from[i] = in.b + (lane-in.lanes)*limbs + i%limbs
		}
	}
	t.emit(instr{kind: doGather, op: op, dst: in.dst, detail: t.detail(detail{from: from})})
}

// resultFlags applies the fast-math flags of a select, phi or call, which speak only of the result.
func (t *translator) resultFlags(op *ir.Op, dst int32) {
	flags := (op.Flags | t.floatFlags) & (ir.NNaN | ir.NInf | ir.NSZ)
	if flags == 0 || !op.Type().IsFloat() && !op.Flags.Has(flags) {
		return
	}
	shape := t.shape(op.Type())
	for i, slot := range shape.Slots {
		format := floats.Of(slot.Kind)
		switch {
		case !format.Exists() && !op.Type().IsFloat():
			t.refuse("fast-math flags on " + op.Type().String())
		case format.Exists() || slot.More:
			t.emit(instr{kind: doFloatFlags, op: op, flags: flags, format: format, dst: dst + int32(i)})
		}
	}
}

// floatOperandType returns the type of the first floating-point operand.
func floatOperandType(op *ir.Op) ir.Type {
	return op.Args[slices.IndexFunc(op.Args, func(v *ir.Value) bool { return v.Type.IsFloat() })].Type
}
