package ir

import (
	"math/big"
	"slices"
)

// IntConst returns n, wrapped or sign-extended to an integer type, in every lane.
func IntConst(t Type, n int64) *Value {
	if t.Bits() > 64 {
		return BigConst(t, big.NewInt(n))
	}
	return Splat(t, &Value{Kind: ConstInt, Type: t.Scalar(), Bits: uint64(n) & (^uint64(0) >> (64 - t.Bits()))})
}

// BigConst returns n, wrapped to an integer type, in every lane.
func BigConst(t Type, n *big.Int) *Value {
	one := big.NewInt(1)
	mask := new(big.Int).Lsh(one, uint(t.Bits()))
	wrapped := mask.And(n, mask.Sub(mask, one))
	low := new(big.Int).And(wrapped, new(big.Int).SetUint64(^uint64(0)))
	lane := &Value{Kind: ConstInt, Type: t.Scalar(), Bits: low.Uint64()}
	if t.Bits() > 64 {
		lane.Big = wrapped
	}
	return Splat(t, lane)
}

// BoolConst returns true or false.
func BoolConst(b bool) *Value {
	if b {
		return IntConst(Bool(), 1)
	}
	return IntConst(Bool(), 0)
}

// FloatConst returns the floating-point number with the given bit pattern in every lane.
func FloatConst(t Type, bits uint64) *Value {
	return Splat(t, &Value{Kind: ConstFloat, Type: t.Scalar(), Bits: bits})
}

// Splat returns lane in every lane of t, which is lane itself if t is no vector.
func Splat(t Type, lane *Value) *Value {
	if !t.IsVector() {
		return lane
	}
	return &Value{Kind: ConstSplat, Type: t, Elems: []*Value{lane}}
}

// Zero returns the all-zero constant of a type.
func Zero(t Type) *Value {
	switch {
	case t.IsVector():
	case t.IsInt():
		return IntConst(t, 0)
	case t.IsFloat() && t.Kind() != WideFloatKind:
		return FloatConst(t, 0)
	}
	return &Value{Kind: ConstZero, Type: t}
}

// Undef returns the undef constant of a type.
func Undef(t Type) *Value { return &Value{Kind: ConstUndef, Type: t} }

// Poison returns the poison constant of a type.
func Poison(t Type) *Value { return &Value{Kind: ConstPoison, Type: t} }

// List returns a vector, array or struct constant.
func List(t Type, elems []*Value) *Value { return &Value{Kind: ConstList, Type: t, Elems: elems} }

// GlobalRef returns the address of a function or global, as an opaque pointer.
func GlobalRef(name string) *Value { return &Value{Kind: ConstGlobal, Type: Ptr(), Name: name} }

// Expr returns a constant expression. Its caller may still set flags and types on Def.
func Expr(code Opcode, t Type, args ...*Value) *Value {
	v := &Value{Kind: ConstExpr, Type: t}
	v.Def = &Op{Code: code, Args: args, Results: []*Value{v}}
	return v
}

// Elem returns element i of a vector, array or struct constant, and a scalar constant as it is.
// It returns nil where the element is not known, as in an expression of vector type.
func (v *Value) Elem(i int) *Value {
	if !v.Type.IsVector() && !v.Type.IsAggregate() {
		return v
	}
	switch v.Kind {
	case ConstSplat:
		return v.Elems[0]
	case ConstList:
		return v.Elems[i]
	case ConstBytes:
		return IntConst(Int(8), int64(v.Name[i]))
	case ConstZero:
		return Zero(v.Type.Member(i))
	case ConstUndef, ConstPoison:
		return &Value{Kind: v.Kind, Type: v.Type.Member(i)}
	}
	return nil
}

// SplatLane returns the constant that every lane of v holds, or nil if there is none.
func (v *Value) SplatLane() *Value {
	if !v.IsConst() || v.Type.IsAggregate() {
		return nil
	}
	if v.Kind == ConstList && slices.ContainsFunc(v.Elems, func(e *Value) bool { return !Same(e, v.Elems[0]) }) {
		return nil
	}
	return v.Elem(0)
}

// Signed returns a ConstInt of at most 64 bits, sign-extended.
func (v *Value) Signed() int64 {
	shift := max(0, 64-v.Type.Bits())
	return int64(v.Bits<<shift) >> shift
}

// BigUnsigned returns a copy of a ConstInt of any width.
func (v *Value) BigUnsigned() *big.Int {
	if v.Big != nil {
		return new(big.Int).Set(v.Big)
	}
	return new(big.Int).SetUint64(v.Bits)
}

// BigSigned returns a ConstInt of any width, read as two's complement.
func (v *Value) BigSigned() *big.Int {
	n := v.BigUnsigned()
	if n.Bit(v.Type.Bits()-1) == 1 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(v.Type.Bits())))
	}
	return n
}

// Same reports whether two values are one result or parameter, or equal constants.
func Same(a, b *Value) bool {
	if a == b {
		return true
	}
	if !a.IsConst() || !b.IsConst() || a.Type != b.Type {
		return false
	}
	if a.Kind != b.Kind {
		if !a.Type.IsVector() {
			return false
		}
		x, y := a.SplatLane(), b.SplatLane()
		return x != nil && y != nil && Same(x, y)
	}
	if a.Kind == ConstExpr {
		return a.Def.SameAction(b.Def) && slices.EqualFunc(a.Def.Args, b.Def.Args, Same)
	}
	return a.Bits == b.Bits && a.Name == b.Name && (a.Big == nil || a.Big.Cmp(b.Big) == 0) &&
		slices.EqualFunc(a.Elems, b.Elems, Same)
}
