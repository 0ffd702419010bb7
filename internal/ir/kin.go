package ir

import "slices"

// kin lists groups of opcodes that take the same operands, the plainest first.
var kin = [...][]Opcode{
	{And, Or, Xor}, {Add, Sub, Mul}, {Shl, LShr, AShr}, {SMax, SMin, UMax, UMin},
	{UDiv, SDiv, URem, SRem}, {UAddSat, USubSat, SAddSat, SSubSat},
	{FAdd, FSub, FMul, FDiv}, {FNeg, FAbs},
}

// Kin returns the group of c, or nil. One rewrite often serves a whole group, or is copied within it with a slip.
// The caller must not change the list.
func (c Opcode) Kin() []Opcode {
	for _, group := range kin {
		if slices.Contains(group, c) {
			return group
		}
	}
	return nil
}

// Plainer returns the kin that come before c.
func (c Opcode) Plainer() []Opcode {
	group := c.Kin()
	return slices.Clip(group[:max(0, slices.Index(group, c))])
}

// Recode gives op another opcode of the same form, and drops what does not fit that.
func (op *Op) Recode(code Opcode) {
	op.Code, op.Flags = code, op.Flags&code.Flags()
	if !code.Is(Intrinsic) {
		op.Call, op.Meta = nil, nil
	}
}
