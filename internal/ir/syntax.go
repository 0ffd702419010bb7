package ir

import "strings"

// Syntax is a set of IR features that some supported version of LLVM lacks. Those of opcodes, flags and attributes
// have no names, and come from the tables: see [Opcode.Syntax], [RecentFlags] and [RecentAttrs]. The bits are never stored.
type Syntax uint64

// The features that are in no table.
const (
	ShlExpr          Syntax = 1 << iota // constant expressions with shl
	MulExpr                             // constant expressions with mul
	SplatConst                          // splat (...)
	OldFloats                           // floating-point constants such as 0xH7C00, deprecated after LLVM 22
	ScalableVectors                     // <vscale x ...>, which most code generators lack
	MLIROverflow                        // overflow<nsw, nuw> on arith.addi, subi, muli, shli and trunci
	MLIRExact                           // exact on arith.divsi, divui, shrsi and shrui
	MLIRIntegerLoops                    // scf.for over other types than index
	firstFromTables

	// AllSyntax is every feature that a released LLVM has. The bits above it are for trunk.
	AllSyntax Syntax = 1<<48 - 1
	// NewFloats is floating-point constants such as f0x7C00 and +inf.
	NewFloats = AllSyntax + 1
)

// Has reports whether s holds all the wanted features.
func (s Syntax) Has(wanted Syntax) bool { return s&wanted == wanted }

// NeedsNewFloats reports whether a tool with the features s has dropped the spelling that all older ones read.
func (s Syntax) NeedsNewFloats() bool { return s.Has(NewFloats) && !s.Has(OldFloats) }

// IsTrunk reports whether a tool with the features s is newer than every release, and so may read what Fixpoint
// has never heard of.
func (s Syntax) IsTrunk() bool { return s > AllSyntax }

// AttrSyntax is the feature of an attribute, or of a word in its argument.
type AttrSyntax struct {
	// Sample is what follows the name in a declaration with the attribute.
	Sample     string
	Feature    Syntax
	name, word string
}

// FlagSyntax is the feature of some flags on one opcode.
type FlagSyntax struct {
	Code    Opcode
	Flags   Flags
	Feature Syntax
}

var opcodeSyntax, flagSyntax, attrSyntax = func() (ofOpcode [NumOpcodes]Syntax, ofFlags []FlagSyntax, ofAttrs []AttrSyntax) {
	next := map[Traits]Syntax{Recent: firstFromTables, Trunk: NewFloats << 1}
	take := func(age Traits) Syntax {
		feature := next[age]
		next[age] <<= 1
		return feature
	}
	for code := range NumOpcodes {
		ofOpcode[code] = take(opcodes[code].traits & (Recent | Trunk))
	}
	for _, row := range recentFlags {
		ofFlags = append(ofFlags, FlagSyntax{row.code, row.flags, take(row.age)})
	}
	for _, row := range recentAttrs {
		ofAttrs = append(ofAttrs, AttrSyntax{row.sample, take(row.age), row.name, row.word})
	}
	return ofOpcode, ofFlags, ofAttrs
}()

// Syntax returns the feature that a tool needs in order to know the opcode, or 0 if all know it.
func (c Opcode) Syntax() Syntax { return opcodeSyntax[c] }

// RecentFlags lists the flags that some supported LLVM lacks. The caller must not change the list.
func RecentFlags() []FlagSyntax { return flagSyntax }

// RecentAttrs lists the attributes that some supported LLVM lacks. The caller must not change the list.
func RecentAttrs() []AttrSyntax { return attrSyntax }

// Syntax returns the features that a tool needs in order to read the attribute, or 0 if all read it.
func (a Attr) Syntax() (features Syntax) {
	name, arg := a.split()
	for _, row := range attrSyntax {
		if row.name == name && strings.Contains(arg, row.word) {
			features |= row.Feature
		}
	}
	return features
}

// Lacks returns the flags of an opcode that a tool with the features s does not read.
func (s Syntax) Lacks(code Opcode) (flags Flags) {
	for _, row := range flagSyntax {
		if row.Code == code && !s.Has(row.Feature) {
			flags |= row.Flags
		}
	}
	return flags
}
