package ir

import "strings"

// The types of MLIR's async runtime that have no parameter.
const (
	AsyncToken = "!async.token"
	AsyncGroup = "!async.group"
)

// IsRefCounted reports whether t is a token, value or group of MLIR's async runtime.
func (t Type) IsRefCounted() bool {
	_, isValue := t.AsyncPayload()
	return isValue || t.Kind() == OpaqueKind && (t.Name() == AsyncToken || t.Name() == AsyncGroup)
}

// AsyncValue returns `!async.value<T>`, given T and its spelling.
func AsyncValue(payload Type, spelled string) Type {
	return shaped(OpaqueKind, 0, shape{name: "!async.value<" + spelled + ">", elem: payload, marked: true})
}

// AsyncPayload returns T if t is `!async.value<T>`.
func (t Type) AsyncPayload() (Type, bool) {
	return t.Elem(), t.Kind() == OpaqueKind && t.details().marked
}

// MemRef returns a memref type with the identity layout. Its dimensions are spelled, as in "4x?x".
func MemRef(dimensions string, elem Type, spelled string) Type {
	return shaped(OpaqueKind, 0, shape{name: "memref<" + dimensions + spelled + ">", elem: elem, count: uint64(strings.Count(dimensions, "x"))})
}

// MemRefShape returns the dimensions of a type that MemRef made, each a number or "?". Elem gives its elements.
func (t Type) MemRefShape() (dimensions []string, ok bool) {
	spelled, isMemRef := strings.CutPrefix(t.Name(), "memref<")
	if !isMemRef || t.Elem().IsVoid() {
		return nil, false
	}
	return strings.Split(spelled, "x")[:t.Len()], true
}
