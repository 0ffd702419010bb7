package ir

import "strconv"

// String spells t as LLVM does.
func (t Type) String() string { return string(t.AppendTo(nil)) }

// AppendTo appends the LLVM spelling of t.
func (t Type) AppendTo(b []byte) []byte {
	if t.IsVector() {
		b = append(b, '<')
		if t.IsScalable() {
			b = append(b, "vscale x "...)
		}
		b = append(strconv.AppendInt(b, int64(t.Lanes()), 10), " x "...)
		return append(t.Scalar().AppendTo(b), '>')
	}
	switch t.Kind() {
	case VoidKind:
		return append(b, "void"...)
	case IntKind:
		if t.IsIndex() {
			break
		}
		return strconv.AppendInt(append(b, 'i'), int64(t.Bits()), 10)
	case HalfKind:
		return append(b, "half"...)
	case BFloatKind:
		return append(b, "bfloat"...)
	case FloatKind:
		return append(b, "float"...)
	case DoubleKind:
		return append(b, "double"...)
	case PointerKind:
		return t.appendPointer(b)
	case ArrayKind:
		b = append(strconv.AppendUint(append(b, '['), t.Len(), 10), " x "...)
		return append(t.Elem().AppendTo(b), ']')
	case FuncKind:
		return t.appendFunc(b)
	case StructKind:
		if t.Name() == "" {
			return t.AppendBody(b)
		}
	}
	return append(b, t.Name()...)
}

// AppendBody appends the fields of a struct in braces, even if it has a name.
func (t Type) AppendBody(b []byte) []byte {
	open, closing := "{", "}"
	if t.IsPacked() {
		open, closing = "<{", "}>"
	}
	b = append(b, open...)
	if t.Len() > 0 {
		b = append(t.appendFields(append(b, ' ')), ' ')
	}
	return append(b, closing...)
}

func (t Type) appendFields(b []byte) []byte {
	for i, field := range t.Fields() {
		if i > 0 {
			b = append(b, ", "...)
		}
		b = field.AppendTo(b)
	}
	return b
}

func (t Type) appendFunc(b []byte) []byte {
	b = t.appendFields(append(t.Elem().AppendTo(b), " ("...))
	if t.IsVariadic() {
		if t.Len() > 0 {
			b = append(b, ", "...)
		}
		b = append(b, "..."...)
	}
	return append(b, ')')
}

func (t Type) appendPointer(b []byte) []byte {
	pointee := t.Name()
	if pointee == "" {
		b = append(b, "ptr"...)
	}
	b = append(b, pointee...)
	if t.AddrSpace() != 0 {
		b = append(strconv.AppendInt(append(b, " addrspace("...), int64(t.AddrSpace()), 10), ')')
	}
	if pointee != "" {
		b = append(b, '*')
	}
	return b
}
