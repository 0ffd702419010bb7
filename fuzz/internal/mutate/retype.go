package mutate

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/fuzz/internal/gen"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// numericType picks the type of a number that the function computes with.
func (m *Mutator) numericType() (ir.Type, bool) {
	use, ok := m.use(func(v *ir.Value) bool { return computed(v) && !v.Type.IsPointer() && !v.Type.IsBool() })
	if !ok {
		return ir.Void(), false
	}
	return valueOf(use).Type, true
}

// changeLaneType replaces one integer or floating-point type by another, in scalars and vectors alike.
func (m *Mutator) changeLaneType() bool {
	t, ok := m.numericType()
	if !ok {
		return false
	}
	from, to := t.Scalar(), m.writer.IntType()
	// Code that only moves lanes about can take either kind.
	switch {
	case t.IsFloat() != (m.c.Intn(10) == 9):
		to = choose.Of(m.c, ir.Half(), ir.Float(), ir.Double(), ir.Half(), ir.BFloat())
	case m.c.Intn(8) == 7:
		to = ir.Bool()
	}
	return from != to && m.retype(func(t ir.Type) ir.Type {
		if t.Scalar() == from {
			return t.WithScalar(to)
		}
		return t
	})
}

// changeLaneCount turns scalars into vectors, or gives vectors another length or none.
func (m *Mutator) changeLaneCount() bool {
	from, ok := m.numericType()
	if !ok {
		return false
	}
	to := m.writer.VectorOf(from.Scalar())
	if from.IsVector() && m.c.Intn(4) == 3 {
		to = from.Scalar()
	}
	// Branches and lane numbers need their scalars.
	needsScalars := func(op *ir.Op) bool {
		return op.Code == ir.CondBr || op.Code == ir.Switch || op.Code == ir.GEP || op.Code == ir.ExtractElement || op.Code == ir.InsertElement
	}
	if from == to || !from.IsVector() && slices.ContainsFunc(m.ops, needsScalars) {
		return false
	}
	return m.retype(func(t ir.Type) ir.Type {
		if t.SameLanes(from) && (t.IsInt() || t.IsFloat()) {
			return to.WithScalar(t.Scalar())
		}
		return t
	})
}

// retype changes the types of the function at hand in place, as far as its intrinsics and callers allow.
func (m *Mutator) retype(change func(ir.Type) ir.Type) bool {
	retyped := func(t ir.Type) ir.Type {
		if t.Kind() == ir.StructKind && t.Name() == "" && t.Len() == 2 && t.Member(1).IsBool() {
			return ir.Struct(change(t.Member(0)), change(t.Member(0)).WithScalar(ir.Bool()))
		}
		return change(t)
	}
	changes := func(v *ir.Value) bool { return retyped(v.Type) != v.Type }
	for _, op := range m.ops {
		fixed := op.Code.Form() == ir.Spelled || op.Flags.Has(ir.Atomic) ||
			strings.HasPrefix(op.Callee(), "llvm.") || op.Call != nil && len(op.CallArgs())+len(op.Results) > 1 && !op.Code.Is(ir.Intrinsic)
		if fixed && (slices.ContainsFunc(op.Args, changes) || slices.ContainsFunc(op.Results, changes)) {
			return false
		}
	}
	for i, param := range m.fn.Params {
		if changes(param) {
			param.Type = retyped(param.Type)
			m.fn.Attrs.SetParam(i, untyped(m.fn.Attrs.Param(i)))
		}
	}
	t := retyped(m.fn.Ret)
	if t != m.fn.Ret {
		m.fn.Ret, m.fn.Attrs.Ret = t, untyped(m.fn.Attrs.Ret)
	}
	touched := slices.DeleteFunc(slices.Clone(m.ops), func(op *ir.Op) bool {
		return !slices.ContainsFunc(op.Results, changes) && !slices.ContainsFunc(op.Args, changes) && op.Call == nil && op.Code.Form() != ir.Cast
	})
	for _, op := range m.ops {
		m.retypeOp(op, retyped)
	}
	for _, op := range touched {
		m.repair(op)
	}
	return true
}

// untyped keeps the one attribute that fits any type.
func untyped(attrs ir.Attrs) ir.Attrs {
	if attrs.Has("noundef") {
		return ir.Attrs{"noundef"}
	}
	return nil
}

func (m *Mutator) retypeOp(op *ir.Op, retyped func(ir.Type) ir.Type) {
	for _, v := range op.Results {
		t := retyped(v.Type)
		if t != v.Type {
			v.Type, op.Meta = t, nil
		}
	}
	if op.Code == ir.Alloca {
		op.Elem = retyped(op.Elem)
	}
	for i, arg := range op.Args {
		isPosition := op.Code == ir.GEP || op.Code == ir.Alloca || op.Code == ir.ExtractElement && i == 1 || op.Code == ir.InsertElement && i == 2
		t := retyped(arg.Type)
		if arg.IsConst() && t != arg.Type && (isFree(op, i) || op.Code == ir.Switch) && !isPosition {
			op.SetArg(i, m.convert(arg, t))
		}
	}
}

// repair fits an operation to the new types of its operands and its result.
func (m *Mutator) repair(op *ir.Op) {
	switch {
	case op.Code.Form() == ir.Cast && !ir.CanCast(op.Code, op.Args[0].Type, op.Type()):
		op.Code, _ = gen.CastBetween(m.c, op.Args[0].Type, op.Type())
		op.Flags, op.Call = 0, nil
	case op.Code == ir.ShuffleVector && op.Type().IsVector() && op.CheckTypes() != nil:
		mask := ir.Zero(op.Type().WithScalar(ir.Int(32)))
		if !op.Type().IsScalable() {
			mask = m.writer.ShuffleMask(op.Type(), op.Args[0].Type, 2)
		}
		op.SetArg(2, mask)
	case op.Code == ir.Select || op.Code == ir.Phi:
		op.Flags &= op.AllowedFlags()
	case op.Code.Is(ir.Intrinsic):
		op.Call = nil
	case op.Call != nil:
		m.redeclare(op)
	}
}

// redeclare sends a call that only takes or only gives a value to an unknown function of the right type.
func (m *Mutator) redeclare(call *ir.Op) {
	args, callee := call.CallArgs(), m.module.Func(call.Callee())
	if callee == nil || len(args)+len(call.Results) != 1 || callee.Type() == ir.FuncType(call.Type(), ir.TypesOf(args), false) {
		return
	}
	param := ir.Void()
	if len(args) == 1 {
		param = args[0].Type
	}
	if gen.Handles(param) || gen.Handles(call.Type()) {
		call.SetArg(0, ir.GlobalRef(m.writer.Declare(m.module, call.Type(), param)))
		call.Call = &ir.CallInfo{Bundles: call.Call.Bundles}
	}
}

// convert returns the constant that plays the part of v at another type.
func (m *Mutator) convert(v *ir.Value, t ir.Type) *ir.Value {
	switch lane := v.SplatLane(); {
	case v.Type == t:
		return v
	case v.Kind == ir.ConstUndef || v.Kind == ir.ConstPoison:
		return &ir.Value{Kind: v.Kind, Type: t}
	case v.Kind == ir.ConstList && !t.IsScalable() && t.IsVector():
		elems := make([]*ir.Value, t.Lanes())
		for i := range elems {
			elems[i] = m.convert(v.Elems[i%len(v.Elems)], t.Scalar())
		}
		return ir.List(t, elems)
	case v.Kind == ir.ConstList && v.Type.IsVector():
		return m.convert(v.Elems[0], t)
	case lane != nil && lane.Kind == ir.ConstFloat && t.IsFloat():
		return gen.ConvertFloat(lane, t)
	case lane != nil && lane.Kind == ir.ConstInt && t.IsInt():
		return convertInt(lane, t)
	}
	return ir.Zero(t)
}

// convertInt keeps the meaning of the numbers that are special at each width, and the value of any other.
func convertInt(lane *ir.Value, t ir.Type) *ir.Value {
	n, from, to := lane.Signed(), lane.Type.Bits(), t.Bits()
	if from >= 8 && from <= 64 && to <= 64 {
		switch sign := int64(-1) << (from - 1); n {
		case sign:
			n = -1 << (to - 1)
		case ^sign:
			n = ^(-1 << (to - 1))
		case int64(from - 1):
			n = int64(to - 1)
		}
	}
	return ir.IntConst(t, n)
}
