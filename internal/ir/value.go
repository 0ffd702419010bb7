package ir

import "math/big"

// ValueKind says where a value comes from.
type ValueKind uint8

// The kinds of value. All from ConstInt on are constants.
const (
	// Result is defined by the operation Def.
	Result ValueKind = iota
	// Param is a parameter of Block, or of the function if Block is nil.
	Param
	// ConstInt is a scalar integer: Bits, zero-extended, and also Big if the type is wider than 64 bits.
	ConstInt
	// ConstFloat is a scalar half, bfloat, float or double with the bit pattern Bits.
	ConstFloat
	// ConstZero is a null pointer, or an all-zero value that is not a scalar number.
	ConstZero
	ConstUndef
	ConstPoison
	// ConstSplat is a vector with Elems[0] in every lane.
	ConstSplat
	// ConstList is a vector, array or struct of Elems.
	ConstList
	// ConstBytes is an array of i8 whose content is Name.
	ConstBytes
	// ConstGlobal is the address of the function or global called Name.
	ConstGlobal
	// ConstExpr is the result of Def, which is in no block and has only constant operands.
	ConstExpr
	// ConstBlockAddress is the address of the block called Name in the function Elems[0].
	ConstBlockAddress
	// ConstText is known only by its spelling, Name: inline assembly, metadata, an fp128 literal, an unknown constant.
	ConstText
)

// Value is anything that an operation can use.
type Value struct {
	Kind ValueKind
	// ID is dense among the results and parameters of one function; see [Func.NumValues].
	ID   int32
	Type Type
	// Name has no sigil, and is quoted where the text needs it. A result or parameter whose name is
	// empty or all digits is numbered afresh when printed.
	Name  string
	Def   *Op
	Block *Block
	Bits  uint64
	Big   *big.Int // never negative
	Elems []*Value

	uses []Use
}

// Use is one operand of one operation.
type Use struct {
	Op    *Op
	Index int
}

// IsConst reports whether v is a constant of any kind.
func (v *Value) IsConst() bool { return v.Kind >= ConstInt }

// Uses returns the uses of a result or parameter, in an order that depends on the history of edits.
// The slice is valid until the next edit.
func (v *Value) Uses() []Use { return v.uses }

// ReplaceWith makes every use of v a use of other.
func (v *Value) ReplaceWith(other *Value) {
	for v != other && len(v.uses) > 0 {
		last := v.uses[len(v.uses)-1]
		last.Op.SetArg(last.Index, other)
	}
}

// DefinedBy returns the operation of which v is a result, if it has that opcode, and otherwise nil.
func (v *Value) DefinedBy(code Opcode) *Op {
	if v.Kind == Result && v.Def.Code == code {
		return v.Def
	}
	return nil
}

// Walk calls visit on v and on every constant nested in it.
func (v *Value) Walk(visit func(*Value)) {
	visit(v)
	parts := v.Elems
	if v.Kind == ConstExpr {
		parts = v.Def.Args
	}
	for _, part := range parts {
		part.Walk(visit)
	}
}
