package ir

import (
	"fmt"
	"slices"
)

// CheckTypes checks that the operands, results and flags of op fit its opcode.
func (op *Op) CheckTypes() error {
	extra := op.Flags &^ op.AllowedFlags()
	if extra != 0 {
		for _, name := range extra.Each() {
			return fmt.Errorf("cannot carry the flag %s", name)
		}
	}
	if !op.wellTyped() && !op.takesUnknownType() {
		return fmt.Errorf("cannot take operands of types %v and give %v", TypesOf(op.Args), op.Type())
	}
	return nil
}

// takesUnknownType reports whether op is an arithmetic instruction or a cast on a type whose rules are not known.
func (op *Op) takesUnknownType() bool {
	form, operands := op.Code.Form(), 1
	switch {
	case op.Code.Is(Intrinsic):
		return false
	case form == IntBinary || form == FloatBinary || form == Compare:
		operands = 2
	case form != Cast && form != FloatUnary:
		return false
	}
	return len(op.Args) == operands && allOfType(op.Args, op.Args[0].Type) &&
		(op.Args[0].Type.IsUnknown() || form == Cast && op.Type().IsUnknown())
}

// AllowedFlags returns the flags that op may carry, given its opcode and its result type.
func (op *Op) AllowedFlags() Flags {
	if op.Code.Form() != Special {
		return op.Code.Flags()
	}
	t := op.Type()
	for t.IsAggregate() {
		t = t.Member(0)
	}
	if t.IsFloat() || t.IsUnknown() {
		return op.Code.Flags()
	}
	return op.Code.Flags() &^ FastMath
}

func allOfType(values []*Value, t Type) bool {
	return !slices.ContainsFunc(values, func(v *Value) bool { return v.Type != t })
}

func sameTypes(a, b []*Value) bool {
	return slices.EqualFunc(a, b, func(x, y *Value) bool { return x.Type == y.Type })
}

func (op *Op) wellTyped() bool {
	args, t := op.Args, op.Type()
	switch form := op.Code.Form(); form {
	case Spelled:
		return true
	case Structured:
		return op.wellTypedStructured()
	case Special:
		return op.wellTypedSpecial()
	case IntUnary, IntBinary, IntTernary:
		return len(args) == int(form-IntUnary)+1 && t.IsInt() && allOfType(args, t) && (op.Code != BSwap || t.Bits()%16 == 0)
	case FloatUnary, FloatBinary, FloatTernary:
		return len(args) == int(form-FloatUnary)+1 && t.IsFloat() && allOfType(args, t)
	case IntReduce, FloatReduce:
		return len(args) == 1 && args[0].Type.IsVector() && t == args[0].Type.Scalar() &&
			(form == IntReduce && t.IsInt() || form == FloatReduce && t.IsFloat())
	case Cast:
		return len(args) == 1 && CanCast(op.Code, args[0].Type, t)
	}
	return len(args) == 2 && op.wellTypedPair(args[0].Type, args[1].Type, t)
}

func (op *Op) wellTypedPair(x, y, t Type) bool {
	mask, immediate := x.WithScalar(Bool()), op.Args[1].Kind == ConstInt
	switch op.Code.Form() {
	case IntWithFlag:
		return t.IsInt() && x == t && y == Bool() && immediate
	case IntOverflow:
		return x.IsInt() && x == y && t == Struct(x, mask)
	case ThreeWay:
		return x.IsInt() && x == y && t.IsInt() && t.Bits() > 1 && t.SameLanes(x)
	case FloatScale:
		return t.IsFloat() && x == t && y.IsInt() && y.SameLanes(x)
	case FloatClass:
		return x.IsFloat() && y == Int(32) && immediate && op.Args[1].Bits < 1<<10 && t == mask
	case FloatFold:
		return t.IsFloat() && x == t && y.IsVector() && y.Scalar() == t
	}
	first, last := predicateRange(op.Code)
	return x == y && t == mask && op.Pred >= first && op.Pred <= last &&
		(op.Code == FCmp && x.IsFloat() || op.Code == ICmp && (x.IsInt() || x.IsPointer()))
}

// CanCast reports whether a cast opcode converts between the two types.
func CanCast(code Opcode, from, to Type) bool {
	if code == BitCast {
		return canBitCast(from, to)
	}
	if !from.SameLanes(to) {
		return false
	}
	switch code {
	case Trunc:
		return from.IsInt() && to.IsInt() && from.Bits() > to.Bits()
	case ZExt, SExt:
		return from.IsInt() && to.IsInt() && from.Bits() < to.Bits()
	case FPTrunc:
		return from.IsFloat() && to.IsFloat() && from.Bits() > to.Bits()
	case FPExt:
		return from.IsFloat() && to.IsFloat() && from.Bits() < to.Bits()
	case FPToUI, FPToSI, FPToUISat, FPToSISat:
		return from.IsFloat() && to.IsInt()
	case UIToFP, SIToFP:
		return from.IsInt() && to.IsFloat()
	case PtrToInt, PtrToAddr:
		return from.IsPointer() && to.IsInt()
	case IntToPtr:
		return from.IsInt() && to.IsPointer()
	}
	return code == AddrSpaceCast && from.IsPointer() && to.IsPointer() && from.AddrSpace() != to.AddrSpace()
}

func canBitCast(from, to Type) bool {
	switch {
	case from.IsPointer() || to.IsPointer():
		return from.Kind() == to.Kind() && from.AddrSpace() == to.AddrSpace() && from.Lanes() == to.Lanes()
	case from.Kind() == OpaqueKind || to.Kind() == OpaqueKind:
		return true // the size of x86_mmx and its like is not known here
	}
	return from.Bits() > 0 && from.Bits()*from.Lanes() == to.Bits()*to.Lanes() && from.IsScalable() == to.IsScalable()
}

func isScalarInt(v *Value) bool { return v.Type.IsInt() && !v.Type.IsVector() }

func isScalarPointer(t Type) bool { return t.IsPointer() && !t.IsVector() }

func (op *Op) wellTypedSpecial() bool {
	args, t := op.OwnArgs(), op.Type()
	switch op.Code {
	case Select:
		return len(args) == 3 && allOfType(args[1:], t) && (args[0].Type == Bool() || args[0].Type == t.WithScalar(Bool()))
	case Freeze:
		return len(args) == 1 && args[0].Type == t
	case Phi:
		return !t.IsVoid() && allOfType(args, t)
	case ExtractElement:
		return len(args) == 2 && args[0].Type.IsVector() && t == args[0].Type.Scalar() && isScalarInt(args[1])
	case InsertElement:
		return len(args) == 3 && t.IsVector() && args[0].Type == t && args[1].Type == t.Scalar() && isScalarInt(args[2])
	case ShuffleVector:
		return len(args) == 3 && validShuffle(args[0].Type, args[1].Type, args[2], t)
	case ExtractValue:
		return len(args) == 1 && len(op.Indices) > 0 && !t.IsVoid() && args[0].Type.MemberAt(op.Indices) == t
	case InsertValue:
		return len(args) == 2 && len(op.Indices) > 0 && args[0].Type == t && t.MemberAt(op.Indices) == args[1].Type
	case Alloca:
		return isScalarPointer(t) && !op.Elem.IsVoid() && (len(args) == 0 || len(args) == 1 && isScalarInt(args[0]))
	case Load:
		return len(args) == 1 && !t.IsVoid() && isScalarPointer(args[0].Type)
	case Store:
		return len(args) == 2 && t.IsVoid() && isScalarPointer(args[1].Type)
	case GEP:
		return len(args) > 0 && validGEP(op.Elem, args, t)
	case Call, Invoke:
		return len(args) > 0 && isScalarPointer(args[0].Type) && op.Call != nil && (op.Code == Call || len(op.Succs) == 2)
	case Br:
		return len(args) == 0 && len(op.Succs) == 1
	case CondBr:
		return len(args) == 1 && args[0].Type == Bool() && len(op.Succs) == 2
	case Switch:
		return len(args) > 0 && len(args) == len(op.Succs) && isScalarInt(args[0]) && validCases(args[0].Type, args[1:])
	}
	return len(op.Succs) == 0
}

func validShuffle(x, y Type, mask *Value, t Type) bool {
	if !x.IsVector() || x != y || !mask.IsConst() || !t.IsVector() || t.Scalar() != x.Scalar() ||
		mask.Type != t.WithScalar(Int(32)) || t.IsScalable() != x.IsScalable() {
		return false
	}
	limit := uint64(2 * x.Lanes())
	if x.IsScalable() {
		limit = 1
	}
	return !slices.ContainsFunc(mask.Elems, func(lane *Value) bool { return lane.Kind == ConstInt && lane.Bits >= limit })
}

// Indexed returns the type that the indices of a GEP reach from elem, or void if they reach none.
func Indexed(elem Type, indices []*Value) Type {
	for _, index := range indices[min(1, len(indices)):] {
		field := 0
		if elem.Kind() == StructKind {
			lane := index.SplatLane()
			if lane == nil || lane.Kind != ConstInt || lane.Type != Int(32) {
				return Void()
			}
			field = int(lane.Bits)
		}
		elem = elem.Member(field)
	}
	return elem
}

func validGEP(elem Type, args []*Value, t Type) bool {
	lanes := Ptr()
	for i, arg := range args {
		if arg.Type.IsVector() {
			lanes = arg.Type
		}
		if i > 0 && !arg.Type.IsInt() || arg.Type.IsVector() && !arg.Type.SameLanes(t) {
			return false
		}
	}
	base := args[0].Type
	return base.IsPointer() && t.IsPointer() && t.AddrSpace() == base.AddrSpace() && t.SameLanes(lanes) &&
		!Indexed(elem, args[1:]).IsVoid()
}

func validCases(t Type, cases []*Value) bool {
	type key struct {
		low  uint64
		wide string
	}
	seen := make(map[key]bool, len(cases))
	for _, c := range cases {
		k := key{low: c.Bits}
		if c.Big != nil {
			k.wide = c.Big.String()
		}
		if c.Kind != ConstInt || c.Type != t || seen[k] {
			return false
		}
		seen[k] = true
	}
	return true
}
