package ir

// MostParts is where the counts of a type's parts stop growing.
const MostParts = 1 << 30

// content sums up what an aggregate holds at any depth. Forty named structs that each hold the last one twice make a
// tree that no walk gets through, so the sums are made once, when the type is.
type content struct {
	parts, leaves     uint32
	unsized, pointers bool
}

func (t Type) content() content {
	if t.IsAggregate() {
		return t.details().content
	}
	unsized := t.IsScalable() || t.Kind() == OpaqueKind || t.Kind() == FuncKind
	return content{parts: 1, leaves: 1, unsized: unsized, pointers: t.IsPointer()}
}

func arrayContent(count uint64, elem Type) content {
	c := elem.content()
	count = min(count, MostParts)
	c.parts = uint32(min(MostParts, 1+count*uint64(c.parts)))
	c.leaves = uint32(min(MostParts, count*uint64(c.leaves)))
	return c
}

func structContent(fields []Type) content {
	all := content{parts: 1}
	for _, field := range fields {
		c := field.content()
		all.parts = min(MostParts, all.parts+c.parts)
		all.leaves = min(MostParts, all.leaves+c.leaves)
		all.unsized = all.unsized || c.unsized
		all.pointers = all.pointers || c.pointers
	}
	return all
}

// Parts counts t and its members at any depth, up to MostParts. That is how many steps a walk over a value of t takes,
// so check it before such a walk.
func (t Type) Parts() int { return int(t.content().parts) }

// Leaves counts the scalars and vectors in a value of t, up to MostParts.
func (t Type) Leaves() int { return int(t.content().leaves) }

// IsSized reports whether the size of t is known before the program runs.
func (t Type) IsSized() bool { return !t.content().unsized }

// HoldsPointers reports whether t is a pointer, or has one among its members at any depth.
func (t Type) HoldsPointers() bool { return t.content().pointers }
