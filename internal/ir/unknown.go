package ir

import (
	"cmp"
	"slices"
	"strings"
)

// These kinds of attachment hold words of an LLVM instruction that Fixpoint has never heard of, so that edits
// treat them as they treat metadata. No metadata can have these names.
const (
	// FlagBefore stands before the known flags, and FlagAfter after them.
	FlagBefore = "(flag before"
	FlagAfter  = "(flag after"
	// Suffix follows the operands. It includes the comma or space before it.
	Suffix = "(suffix"
)

// IsKeyword reports whether a holds words of its instruction rather than metadata.
func (a Attachment) IsKeyword() bool {
	return a.Kind == FlagBefore || a.Kind == FlagAfter || a.Kind == Suffix
}

// UnknownType returns an opaque type of LLVM that any instruction may take, such as the byte type b8.
func UnknownType(spelling string) Type {
	return shaped(OpaqueKind, 0, shape{name: spelling, unknown: true})
}

// IsUnknown reports whether t is an unknown type, or a vector, array or struct that holds one.
func (t Type) IsUnknown() bool { return t.Kind() >= ArrayKind && t.details().unknown }

// Unknown names what is new to Fixpoint in an operation of LLVM: the instruction, a flag, a type or a constant.
// It returns "" if nothing is.
func (op *Op) Unknown() string {
	if op.Code == Unknown {
		// A call that takes metadata is carried as text too.
		name, _, _ := strings.Cut(op.Text, " ")
		if name != "call" && name != "invoke" && !strings.HasSuffix(name, "tail") {
			return "the instruction " + name
		}
	}
	for _, a := range op.Meta {
		if a.IsKeyword() {
			return strings.TrimLeft(a.Node, ", ") + " on " + op.Code.String()
		}
	}
	for _, arg := range op.Args {
		what := arg.unknownConstant()
		if what != "" {
			return what
		}
	}
	return cmp.Or(unknownType(op.Elem), unknownTypeOf(op.Args), unknownTypeOf(op.Results))
}

func unknownType(t Type) string {
	if t.IsUnknown() {
		return "the type " + t.String()
	}
	return ""
}

func unknownTypeOf(values []*Value) string {
	i := slices.IndexFunc(values, func(v *Value) bool { return v.Type.IsUnknown() })
	if i >= 0 {
		return unknownType(values[i].Type)
	}
	return ""
}

// Unknown names the first thing in a function of LLVM that is new to Fixpoint, or returns "".
func (f *Func) Unknown() string {
	for op := range f.Ops() {
		what := op.Unknown()
		if what != "" {
			return what
		}
	}
	return cmp.Or(unknownType(f.Ret), unknownTypeOf(f.Params))
}

// HasUnknown reports whether anything in a function of LLVM is new to Fixpoint. No rewrite is known to be right for it.
func (f *Func) HasUnknown() bool { return f.Unknown() != "" }

func (v *Value) unknownConstant() (what string) {
	if v.Kind < ConstSplat {
		return ""
	}
	v.Walk(func(c *Value) {
		switch {
		case c.Kind == ConstText && c.Type.Kind() < WideFloatKind:
			what = "the constant " + c.Name
		case c.Kind == ConstExpr && len(c.Def.Meta) > 0:
			what = c.Def.Meta[0].Node + " on " + c.Def.Code.String()
		}
	})
	return what
}

// UnknownLine returns the first word of a top-level line that Fixpoint has never heard of, or "". Such a line may
// change the meaning of the whole module.
func (m *Module) UnknownLine() string {
	for _, line := range m.Extra {
		if !m.MLIR && !strings.ContainsAny(line[:1], "$^") && !strings.HasPrefix(line, "module asm") {
			return strings.Fields(line)[0]
		}
	}
	return ""
}
