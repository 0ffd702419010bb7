package shrink

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// narrowTypes changes one lane count or one integer width throughout a function.
func narrowTypes(s *subject) (edits []edit) {
	for f := range s.free() {
		add := func(change func(ir.Type) ir.Type) {
			edits = append(edits, func(d *draft) { d.body(f).retype(change) })
		}
		counts, widths := shapesIn(f)
		for _, from := range counts {
			for to := 1; to < max(from, 2); to *= 2 {
				add(changeLanes(from, to))
			}
		}
		for _, from := range widths {
			for _, to := range slices.Concat(usualWidths(), widths) {
				add(changeWidth(from, to))
			}
		}
	}
	return edits
}

// shapesIn lists the lane counts and integer widths of a function, largest first.
func shapesIn(f *ir.Func) (counts, widths []int) {
	for op := range f.Ops() {
		for _, t := range ir.TypesOf(slices.Concat(op.Args, op.Results)) {
			if t.IsVector() && !slices.Contains(counts, t.Lanes()) {
				counts = append(counts, t.Lanes())
			}
			if t.IsInt() && !t.IsBool() && !slices.Contains(widths, t.Bits()) {
				widths = append(widths, t.Bits())
			}
		}
	}
	descending := func(a, b int) int { return b - a }
	slices.SortFunc(counts, descending)
	slices.SortFunc(widths, descending)
	return counts, widths
}

func changeLanes(from, to int) func(ir.Type) ir.Type {
	return func(t ir.Type) ir.Type {
		switch {
		case !t.IsVector() || t.Lanes() != from:
			return t
		case to == 1:
			return t.Scalar()
		case t.IsScalable():
			return ir.ScalableVector(to, t.Scalar())
		}
		return ir.Vector(to, t.Scalar())
	}
}

func changeWidth(from, to int) func(ir.Type) ir.Type {
	return func(t ir.Type) ir.Type {
		if t.IsInt() && !t.IsIndex() && t.Bits() == from {
			return t.WithScalar(ir.Int(to))
		}
		return t
	}
}

// retype changes the type of every value. Operations that no longer fit make the draft fail to verify.
func (f *body) retype(change func(ir.Type) ir.Type) {
	convert := func(t ir.Type) ir.Type {
		if t.Kind() == ir.StructKind && t.Name() == "" && t.Len() == 2 && !t.IsPacked() { // a result with its overflow
			return ir.Struct(change(t.Member(0)), change(t.Member(1)))
		}
		return change(t)
	}
	values := slices.Clone(f.Params)
	for _, r := range regions(f.Func) {
		for _, b := range r.Blocks {
			values = append(values, b.Params...)
		}
	}
	for op := range f.Ops() {
		changed := func(v *ir.Value) bool { return convert(v.Type) != v.Type }
		if hasFixedTypes(op) && slices.ContainsFunc(slices.Concat(op.Args, op.Results), changed) {
			f.draft.refused = true
			return
		}
		values = append(values, op.Results...)
	}
	for _, v := range values {
		v.Type = convert(v.Type)
	}
	f.Ret = convert(f.Ret)
	for op := range f.Ops() {
		f.retypeOp(op, convert)
	}
	// Attributes such as range(i32 0, 5) name the old types.
	f.Attrs.Ret = f.Attrs.Ret.Without("range")
	for i, attrs := range f.Attrs.Params {
		f.Attrs.SetParam(i, attrs.Without("range"))
	}
}

// hasFixedTypes reports whether something that the verifier cannot see repeats the types of op.
func hasFixedTypes(op *ir.Op) bool {
	_, ranged := op.Meta.Get("range")
	typedPointer := func(v *ir.Value) bool { return v.Type.IsPointer() && v.Type.Name() != "" }
	return op.Code == ir.Call || op.Code == ir.Invoke || op.Code.Form() == ir.Spelled || ranged ||
		op.Call != nil && op.Call.Ret.Has("range") || slices.ContainsFunc(op.Args, typedPointer)
}

func (f *body) retypeOp(op *ir.Op, convert func(ir.Type) ir.Type) {
	for i, arg := range op.Args {
		t := convert(arg.Type)
		if arg.IsConst() && t != arg.Type {
			converted := convertConstant(arg, t)
			if op.Code == ir.ShuffleVector && i == 2 {
				converted = convertMask(arg, op.Type().WithScalar(ir.Int(32)), op.Args[0].Type.Lanes())
			} else if keepsType(op, i) {
				continue
			}
			if converted == nil {
				f.draft.refused = true
				return
			}
			op.SetArg(i, converted)
		}
	}
	switch op.Code {
	case ir.Trunc, ir.ZExt, ir.SExt, ir.BitCast, ir.ExtractElement, ir.ShuffleVector:
		f.dropIfIdentity(op, 0)
	case ir.InsertElement:
		f.dropIfIdentity(op, 1)
	default:
		form := op.Code.Form()
		if form == ir.IntReduce || form == ir.FloatReduce {
			f.dropIfIdentity(op, 0)
		}
	}
}

// keepsType reports whether a constant operand has a type of its own, whatever the others have.
func keepsType(op *ir.Op, i int) bool {
	return i > 0 && (op.Code == ir.GEP || op.Code.Form() == ir.FloatClass)
}

// dropIfIdentity removes a conversion that has nothing left to convert.
func (f *body) dropIfIdentity(op *ir.Op, source int) {
	v := op.Args[source]
	if v.Type == op.Type() && (op.Code != ir.ShuffleVector || !v.Type.IsVector()) {
		op.Result().ReplaceWith(v)
		f.remove(op)
	}
}

// convertConstant returns the constant that plays the part of c in another type, or nil.
func convertConstant(c *ir.Value, t ir.Type) *ir.Value {
	switch c.Kind {
	case ir.ConstZero:
		return ir.Zero(t)
	case ir.ConstUndef, ir.ConstPoison:
		return &ir.Value{Kind: c.Kind, Type: t}
	case ir.ConstFloat:
		return c
	case ir.ConstInt:
		return convertInt(c, t)
	case ir.ConstSplat, ir.ConstList:
		if t.IsAggregate() {
			return nil
		}
		lanes := make([]*ir.Value, min(t.Lanes(), len(c.Elems)))
		for i := range lanes {
			lanes[i] = convertConstant(c.Elems[i], t.Scalar())
			if lanes[i] == nil {
				return nil
			}
		}
		if len(lanes) == 1 {
			return ir.Splat(t, lanes[0])
		}
		return ir.List(t, lanes)
	}
	return nil
}

// convertInt keeps a number that fits, and one that follows from the width. It cuts no other: where compile
// time grows with a constant, that would turn a hang into a case that is merely slow.
func convertInt(c *ir.Value, t ir.Type) *ir.Value {
	from, to := c.Type.Bits(), t.Bits()
	switch n := c.Signed(); {
	case from == to:
		return c
	case from > 64 || to > 64:
		wide := c.BigSigned()
		if wide.BitLen() < to {
			return ir.BigConst(t, wide)
		}
	case n == -1<<(from-1):
		return ir.IntConst(t, -1<<(to-1))
	case n == 1<<(from-1)-1:
		return ir.IntConst(t, 1<<(to-1)-1)
	case n == int64(from-1) && from >= 8:
		return ir.IntConst(t, int64(to-1))
	case n>>(to-1) == -1 || n>>to == 0:
		return ir.IntConst(t, n)
	}
	return nil
}

// convertMask fits a shuffle's mask to operands with the given number of lanes.
func convertMask(mask *ir.Value, t ir.Type, lanes int) *ir.Value {
	converted := convertConstant(mask, t)
	if converted != nil && converted.Kind == ir.ConstList {
		for i, lane := range converted.Elems {
			if lane.Kind == ir.ConstInt {
				converted.Elems[i] = ir.IntConst(lane.Type, int64(lane.Bits)%int64(2*lanes))
			}
		}
	}
	return converted
}
