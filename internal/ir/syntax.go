package ir

// Syntax is a set of IR features that some supported version of LLVM lacks. Those of opcodes and flags have no
// names, and come from the tables: see [Opcode.Syntax] and [RecentFlags]. The bits are never stored.
type Syntax uint64

// The features that are neither an opcode nor a flag.
const (
	RangeAttr        Syntax = 1 << iota // range(...)
	NoFPClassAttr                       // nofpclass(...)
	MemoryAttr                          // memory(...)
	CapturesAttr                        // captures(...)
	ShlExpr                             // constant expressions with shl
	MulExpr                             // constant expressions with mul
	SplatConst                          // splat (...)
	ScalableVectors                     // <vscale x ...>, which most code generators lack
	MLIROverflow                        // overflow<nsw, nuw> on arith.addi, subi, muli, shli and trunci
	MLIRExact                           // exact on arith.divsi, divui, shrsi and shrui
	MLIRIntegerLoops                    // scf.for over other types than index
	firstFromTables

	// AllSyntax is every feature that a released LLVM has. The bits above it are for trunk.
	AllSyntax Syntax = 1<<56 - 1
)

// Has reports whether s holds all the wanted features.
func (s Syntax) Has(wanted Syntax) bool { return s&wanted == wanted }

// FlagSyntax is the feature of some flags on one opcode.
type FlagSyntax struct {
	Code    Opcode
	Flags   Flags
	Feature Syntax
}

var opcodeSyntax, flagSyntax = func() (ofOpcode [NumOpcodes]Syntax, ofFlags []FlagSyntax) {
	next := map[Traits]Syntax{Recent: firstFromTables, Trunk: AllSyntax + 1}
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
	return ofOpcode, ofFlags
}()

// Syntax returns the feature that a tool needs in order to know the opcode, or 0 if all know it.
func (c Opcode) Syntax() Syntax { return opcodeSyntax[c] }

// RecentFlags lists the flags that some supported LLVM lacks. The caller must not change the list.
func RecentFlags() []FlagSyntax { return flagSyntax }

// Lacks returns the flags of an opcode that a tool with the features s does not read.
func (s Syntax) Lacks(code Opcode) (flags Flags) {
	for _, row := range flagSyntax {
		if row.Code == code && !s.Has(row.Feature) {
			flags |= row.Flags
		}
	}
	return flags
}
