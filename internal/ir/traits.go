package ir

// Form is the type signature that a group of opcodes shares. T is a scalar or a vector.
type Form uint8

// The forms.
const (
	// Special opcodes each have a signature of their own.
	Special Form = iota
	// Spelled opcodes are carried in [Op.Text].
	Spelled
	// Structured opcodes exist only in MLIR. Each has a signature of its own.
	Structured
	IntUnary     // T -> T
	IntBinary    // T, T -> T
	IntTernary   // T, T, T -> T
	IntWithFlag  // T, constant i1 -> T
	IntOverflow  // T, T -> {T, i1 lanes}
	ThreeWay     // T, T -> integer lanes of two bits or more
	IntReduce    // vector -> lane
	FloatUnary   // T -> T
	FloatBinary  // T, T -> T
	FloatTernary // T, T, T -> T
	FloatScale   // T, integer lanes -> T
	FloatClass   // T, constant i32 -> i1 lanes
	FloatReduce  // vector -> lane
	FloatFold    // lane, vector -> lane
	Compare      // T, T -> i1 lanes
	Cast         // T -> U
)

// Traits are facts about an opcode.
type Traits uint16

// The traits.
const (
	Commutative Traits = 1 << iota // in its first two operands
	Terminator
	Reads  // memory
	Writes // memory, or has some other effect
	Traps  // may not be run where the program would not run it
	// Pad begins a block that is entered by unwinding.
	Pad
	// Pinned operations stay although they have neither a use nor an effect.
	Pinned
	// Intrinsic operations are calls to llvm.NAME in LLVM text.
	Intrinsic
	// Nests marks operations that have just the effects of those in their regions.
	Nests
	// Recent marks what some supported release of LLVM lacks, and Trunk what they all lack. Tools are probed for both.
	Recent
	Trunk
)

// String returns the opcode's name, which for an intrinsic lacks the "llvm." prefix.
func (c Opcode) String() string { return opcodes[c].name }

// Form returns the opcode's type signature.
func (c Opcode) Form() Form { return opcodes[c].form }

// Flags returns the flags that the opcode may carry.
func (c Opcode) Flags() Flags { return opcodes[c].flags }

// Is reports whether the opcode has any of the given traits.
func (c Opcode) Is(traits Traits) bool { return opcodes[c].traits&traits != 0 }

var opcodesByName = func() map[string]Opcode {
	byName := make(map[string]Opcode, NumOpcodes)
	for c := range NumOpcodes {
		if c.Is(Intrinsic) {
			byName["llvm."+c.String()] = c
		}
		_, taken := byName[c.String()]
		if !taken {
			byName[c.String()] = c
		}
	}
	return byName
}()

// OpcodeNamed looks an opcode up by name. Intrinsics also answer to "llvm.NAME".
func OpcodeNamed(name string) (Opcode, bool) {
	c, ok := opcodesByName[name]
	return c, ok
}

// IntrinsicNamed returns the opcode for a callee such as "llvm.smax.i32", whatever its type suffixes.
func IntrinsicNamed(callee string) (Opcode, bool) {
	for end := len(callee); end > len("llvm."); end-- {
		if end < len(callee) && callee[end] != '.' {
			continue
		}
		c, ok := opcodesByName[callee[:end]]
		if ok && callee[:len("llvm.")] == "llvm." {
			return c, true
		}
	}
	return Unknown, false
}
