package ir

import (
	"iter"
	"slices"
	"unique"
)

// TypeKind tells the families of types apart. A vector has the kind of its lanes.
type TypeKind uint8

// The kinds of type.
const (
	VoidKind TypeKind = iota
	IntKind
	HalfKind
	BFloatKind
	FloatKind
	DoubleKind
	// WideFloatKind is a floating-point format that is only carried along, such as fp128.
	WideFloatKind
	PointerKind
	ArrayKind
	StructKind
	FuncKind
	// OpaqueKind is any type known only by its spelling, such as token or metadata.
	OpaqueKind
)

// MaxIntBits is the widest integer type that LLVM accepts.
const MaxIntBits = 1 << 23

// Type is an interned type: two types are the same exactly when they are ==, in any module.
// The zero Type is void.
type Type struct {
	// word packs, from the low end: kind (7 bits), scalable (1), width or address space (24), lanes (32).
	word  uint64
	shape unique.Handle[shape]
}

const (
	kindMask    = 0x7f
	scalableBit = 0x80
	bitsShift   = 8
	bitsMask    = 1<<24 - 1
	lanesShift  = 32
	scalarMask  = (1<<lanesShift - 1) &^ scalableBit
)

// shape is the part of a type that does not fit a word.
type shape struct {
	name    string
	count   uint64
	marked  bool // packed struct, or variadic function
	unknown bool // see UnknownType
	elem    Type
	members unique.Handle[member]
	content content
}

// member is a cell of a list, because a slice cannot be interned.
type member struct {
	typ  Type
	next unique.Handle[member]
}

func memberList(types []Type) (list unique.Handle[member]) {
	for _, t := range slices.Backward(types) {
		list = unique.Make(member{t, list})
	}
	return list
}

func scalar(kind TypeKind, bits int) Type {
	return Type{word: uint64(kind) | uint64(bits)<<bitsShift}
}

func shaped(kind TypeKind, bits int, s shape) Type {
	return Type{scalar(kind, bits).word, unique.Make(s)}
}

// Void returns the type of an operation with no result.
func Void() Type { return Type{} }

// Int returns the integer type of the given width.
func Int(bits int) Type { return scalar(IntKind, bits) }

// Index returns MLIR's index type. It is 64 bits wide here, yet not the same type as i64.
func Index() Type { return shaped(IntKind, 64, shape{name: "index"}) }

// IsIndex reports whether t is the index type or a vector of it.
func (t Type) IsIndex() bool { return t.IsInt() && t != Type{word: t.word} }

// Bool returns i1.
func Bool() Type { return Int(1) }

// Half returns the IEEE 16-bit floating-point type.
func Half() Type { return scalar(HalfKind, 16) }

// BFloat returns the 16-bit floating-point type with an 8-bit exponent.
func BFloat() Type { return scalar(BFloatKind, 16) }

// Float returns the IEEE 32-bit floating-point type.
func Float() Type { return scalar(FloatKind, 32) }

// Double returns the IEEE 64-bit floating-point type.
func Double() Type { return scalar(DoubleKind, 64) }

// WideFloat returns a floating-point type known only by its name and width.
func WideFloat(name string, bits int) Type { return shaped(WideFloatKind, bits, shape{name: name}) }

// Ptr returns the opaque pointer type in address space 0.
func Ptr() Type { return PtrIn(0) }

// PtrIn returns the opaque pointer type in an address space.
func PtrIn(space int) Type { return scalar(PointerKind, space) }

// TypedPtr returns a pointer that is spelled with its pointee. Only the spelling is kept.
func TypedPtr(pointee Type, space int) Type {
	return shaped(PointerKind, space, shape{name: pointee.String()})
}

// Vector returns a vector of a fixed number of lanes of a scalar type.
func Vector(lanes int, lane Type) Type {
	lane.word = lane.word&scalarMask | uint64(lanes)<<lanesShift
	return lane
}

// ScalableVector returns a vector whose lane count is a multiple of lanes that is known at run time.
func ScalableVector(lanes int, lane Type) Type {
	t := Vector(lanes, lane)
	t.word |= scalableBit
	return t
}

// Array returns an array type.
func Array(count uint64, elem Type) Type {
	return shaped(ArrayKind, 0, shape{count: count, elem: elem, unknown: elem.IsUnknown(), content: arrayContent(count, elem)})
}

// Struct returns a literal struct type.
func Struct(fields ...Type) Type { return NamedStruct("", false, fields) }

// NamedStruct returns a struct type. Its name is spelled with its sigil, or empty for a literal struct.
func NamedStruct(name string, packed bool, fields []Type) Type {
	unknown := slices.ContainsFunc(fields, Type.IsUnknown)
	return shaped(StructKind, 0, shape{
		name: name, marked: packed, unknown: unknown, count: uint64(len(fields)), members: memberList(fields), content: structContent(fields),
	})
}

// FuncType returns the type of a function.
func FuncType(ret Type, params []Type, variadic bool) Type {
	return shaped(FuncKind, 0, shape{elem: ret, marked: variadic, count: uint64(len(params)), members: memberList(params)})
}

// OpaqueType returns a type known only by its spelling.
func OpaqueType(spelling string) Type { return shaped(OpaqueKind, 0, shape{name: spelling}) }

func (t Type) details() shape {
	if t.shape == (unique.Handle[shape]{}) {
		return shape{}
	}
	return t.shape.Value()
}

// Kind returns the kind of t, or of its lanes if it is a vector.
func (t Type) Kind() TypeKind { return TypeKind(t.word & kindMask) }

// IsVoid reports whether t is void.
func (t Type) IsVoid() bool { return t.word == 0 }

// IsInt reports whether t is an integer or a vector of integers.
func (t Type) IsInt() bool { return t.Kind() == IntKind }

// IsBool reports whether t is i1 or a vector of i1.
func (t Type) IsBool() bool { return t.IsInt() && t.Bits() == 1 }

// IsFloat reports whether t is a floating-point type or a vector of one.
func (t Type) IsFloat() bool { return t.Kind() >= HalfKind && t.Kind() <= WideFloatKind }

// IsPointer reports whether t is a pointer or a vector of pointers.
func (t Type) IsPointer() bool { return t.Kind() == PointerKind }

// IsAggregate reports whether t is an array or a struct.
func (t Type) IsAggregate() bool { return t.Kind() == ArrayKind || t.Kind() == StructKind }

// IsVector reports whether t is a fixed or scalable vector.
func (t Type) IsVector() bool { return t.word>>lanesShift != 0 }

// IsScalable reports whether t is a scalable vector.
func (t Type) IsScalable() bool { return t.word&scalableBit != 0 }

// Lanes returns the (least) number of lanes of a vector, and 1 for any other type.
func (t Type) Lanes() int { return max(1, int(t.word>>lanesShift)) }

// Bits returns the width of one integer or floating-point lane, and 0 for other types.
func (t Type) Bits() int {
	if t.IsPointer() {
		return 0
	}
	return int(t.word >> bitsShift & bitsMask)
}

// AddrSpace returns the address space of a pointer type.
func (t Type) AddrSpace() int { return int(t.word >> bitsShift & bitsMask) }

// Scalar returns the lane type of a vector, and any other type as it is.
func (t Type) Scalar() Type {
	t.word &= scalarMask
	return t
}

// WithScalar returns a type with the lanes of t and the given lane type.
func (t Type) WithScalar(lane Type) Type {
	lane.word = lane.word&scalarMask | t.word&^scalarMask
	return lane
}

// SameLanes reports whether both types are scalars, or vectors of the same length.
func (t Type) SameLanes(u Type) bool { return t.word&^scalarMask == u.word&^scalarMask }

// Name returns the name of a struct, the spelling of an opaque type or the pointee of a typed pointer.
func (t Type) Name() string { return t.details().name }

// Len returns the number of elements of an array, fields of a struct or parameters of a function.
func (t Type) Len() uint64 { return t.details().count }

// Elem returns the element type of an array, or the return type of a function.
func (t Type) Elem() Type { return t.details().elem }

// IsPacked reports whether t is a struct without padding.
func (t Type) IsPacked() bool { return t.Kind() == StructKind && t.details().marked }

// IsVariadic reports whether t is the type of a function with a variable number of arguments.
func (t Type) IsVariadic() bool { return t.Kind() == FuncKind && t.details().marked }

// Fields yields the fields of a struct or the parameters of a function.
func (t Type) Fields() iter.Seq2[int, Type] {
	return func(yield func(int, Type) bool) {
		s := t.details()
		for i := range int(s.count) {
			if s.members == (unique.Handle[member]{}) {
				return
			}
			m := s.members.Value()
			if !yield(i, m.typ) {
				return
			}
			s.members = m.next
		}
	}
}

// Member returns the type of element i of an array, struct or vector, or void if a struct has no such field.
func (t Type) Member(i int) Type {
	if t.IsVector() {
		return t.Scalar()
	}
	if t.Kind() == ArrayKind {
		return t.Elem()
	}
	for j, field := range t.Fields() {
		if j == i {
			return field
		}
	}
	return Void()
}

// MemberAt follows the indices of an extractvalue into t. It returns void if one is out of range.
func (t Type) MemberAt(indices []int) Type {
	for _, i := range indices {
		if !t.IsAggregate() || uint64(i) >= t.Len() {
			return Void()
		}
		t = t.Member(i)
	}
	return t
}
