package gen

import (
	"math/bits"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Constructs is a set of the things that some back end refuses. An unfinished campaign stores the bits, so add new ones last.
type Constructs uint32

// The constructs.
const (
	Vectors Constructs = 1 << iota
	BoolVectors
	Floats
	HalfFloats
	WideFloats
	// OddWidths are integer widths and lane counts that are no power of two.
	OddWidths
	// WideInts have more than 64 bits.
	WideInts
	// Divisions are those of integers.
	Divisions
	Atomics
	Exceptions
	// Aggregates are arrays and structs as parameters, results and values in memory.
	Aggregates
	Calls
	// ManyParams is more than five.
	ManyParams
	Allocas
	Globals
	// RareIntrinsics are those that have no opcode: masked, predicated, memory and the machine's own.
	RareIntrinsics

	// AllConstructs has every bit that is in use.
	AllConstructs Constructs = 1<<iota - 1
)

const fewParams = 5

// ConstructsOf returns what the functions of a program use.
func ConstructsOf(m *ir.Module) (used Constructs) {
	if len(m.Globals) > 0 {
		used |= Globals
	}
	for _, f := range m.Funcs {
		if len(f.Params) > fewParams {
			used |= ManyParams
		}
		used |= passed(f.Ret)
		for _, param := range f.Params {
			used |= passed(param.Type)
		}
		for op := range f.Ops() {
			used |= constructsOfOp(op)
		}
	}
	return used
}

func constructsOfOp(op *ir.Op) Constructs {
	used := constructsOfType(op.Type())
	for _, arg := range op.Args {
		used |= constructsOfType(arg.Type)
	}
	switch op.Code {
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		return used | Divisions
	case ir.AtomicRMW, ir.CmpXchg, ir.Fence:
		return used | Atomics
	case ir.Invoke:
		return used | Exceptions | Calls
	case ir.Alloca:
		return used | Allocas
	case ir.Load:
		used |= passed(op.Type())
	case ir.Store:
		used |= passed(op.Args[0].Type)
	case ir.Call:
		if strings.HasPrefix(op.Callee(), "llvm.") {
			return used | RareIntrinsics
		}
		return used | Calls
	}
	if op.Flags.Has(ir.Atomic) {
		used |= Atomics
	}
	return used
}

// passed is for a type that crosses a call or goes through memory.
func passed(t ir.Type) Constructs {
	if t.IsAggregate() {
		return Aggregates
	}
	return constructsOfType(t)
}

func constructsOfType(t ir.Type) (used Constructs) {
	switch t.Kind() {
	case ir.HalfKind, ir.BFloatKind:
		used = Floats | HalfFloats
	case ir.FloatKind, ir.DoubleKind:
		used = Floats
	case ir.WideFloatKind:
		used = Floats | WideFloats
	case ir.IntKind:
		if t.Bits() > 64 {
			used = WideInts
		}
		if !t.IsBool() && (t.Bits() < 8 || !isPowerOfTwo(t.Bits())) {
			used |= OddWidths
		}
	}
	if !t.IsVector() {
		return used
	}
	if t.IsBool() {
		used |= BoolVectors
	}
	if !isPowerOfTwo(t.Lanes()) {
		used |= OddWidths
	}
	return used | Vectors
}

func isPowerOfTwo(n int) bool { return bits.OnesCount(uint(n)) == 1 }

// needs says which constructs each feature is of no use without.
var needs = [numFeatures]Constructs{
	vectors: Vectors, scalable: Vectors, floats: Floats, oddWidths: OddWidths, wideInts: WideInts,
	exceptions: Exceptions | Calls, constantExprs: Globals,
}

// LeaveOut keeps some constructs out of the programs that follow.
func (w *Writer) LeaveOut(unwanted Constructs) {
	w.unwanted = unwanted
	w.Restyle()
}

// Allows reports whether a program has none of the constructs that are left out.
func (w *Writer) Allows(m *ir.Module) bool { return w.unwanted == 0 || ConstructsOf(m)&w.unwanted == 0 }

// avoided adds what the writer cannot spell for the machine: a GPU has its stack and variables in other address spaces.
func (w *Writer) avoided() Constructs {
	if w.machine.GPU {
		return w.unwanted | Allocas | Globals | Aggregates
	}
	return w.unwanted
}
