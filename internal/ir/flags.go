package ir

import "iter"

// Flags are the keywords that qualify an operation.
type Flags uint32

// The flags, in the order in which LLVM prints them.
const (
	Atomic Flags = 1 << iota
	Volatile
	InBounds
	NUSW
	NUW
	NSW
	Exact
	Disjoint
	NNeg
	SameSign
	Reassoc
	NNaN
	NInf
	NSZ
	ARcp
	Contract
	AFn

	// FastMath is every floating-point flag, which LLVM spells "fast".
	FastMath = Reassoc | NNaN | NInf | NSZ | ARcp | Contract | AFn
)

var flagNames = [...]string{
	"atomic", "volatile", "inbounds", "nusw", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign",
	"reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn",
}

// FlagNamed returns the flags that a keyword stands for, or 0.
func FlagNamed(word string) Flags {
	if word == "fast" {
		return FastMath
	}
	for i, name := range flagNames {
		if name == word {
			return 1 << i
		}
	}
	return 0
}

// Has reports whether f holds any of the given flags.
func (f Flags) Has(wanted Flags) bool { return f&wanted != 0 }

// Each yields every single flag in f with its keyword.
func (f Flags) Each() iter.Seq2[Flags, string] {
	return func(yield func(Flags, string) bool) {
		for i := 0; f>>i != 0; i++ {
			if f.Has(1<<i) && !yield(1<<i, flagNames[i]) {
				return
			}
		}
	}
}
