package interp

import (
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/floats"
)

// kind says which routine runs an instruction.
type kind uint8

const (
	doUnsupported kind = iota
	// doScalar is doInteger for one lane of at most two operands.
	doScalar
	doInteger
	doDivide
	doWide
	doFloat
	doWideFloat
	doFloatFlags
	doConvert
	doCopy
	doGather
	doRepack
	doSelect
	doFreeze
	doExtract
	doInsert
	doPromise
	doComparePointers
	doPointerToInt
	doIntToPointer
	doCastSpace
	doGEP
	doAlloca
	doLoad
	doStore
	doFence
	doCall
	doDoubt
	doResolve
	doJump
	doBranch
	doSwitch
	doReturn
	doUnreachable
)

// instr is one step of the flat form. An operation becomes any number of them.
type instr struct {
	kind kind
	code ir.Opcode
	pred ir.Predicate
	// format belongs to the first operand, toFormat to the result.
	format, toFormat floats.Format
	flags            ir.Flags
	// width is that of a lane of the first operand, toWidth of the result.
	width, toWidth uint32
	lanes          int32
	// dst, a, b and c are the first registers of the result and the operands. A store has its value in dst.
	// Where b or c is no operand, it may hold a number:
	//   - b is the address space in a load, a store or a GEP;
	//   - c is the classes of is.fpclass, the width of the exponent of ldexp, or 1 in a GEP on a vector of pointers.
	dst, a, b, c int32
	// shown is, on the last step of an operation, how many cells from showAt a watcher sees; otherwise -1.
	shown, showAt int32

	shape *Shape
	op    *ir.Op
	*detail
}

// detail holds what only a few kinds of instruction need.
type detail struct {
	reason string
	// from lists registers: one for each cell of a gather, each case of a switch or each argument of a call.
	from    []int32
	edges   []edge
	steps   []gepStep
	promise *promise
	// source is the shape that a bitcast reads.
	source *Shape
	align  uint64
	// operand and result describe the lanes of arithmetic on a format wider than double.
	operand, result lanesOf
	// dormant marks an alloca that is dead until its lifetime starts.
	dormant bool
	tags    accessTags
	sync    Synchronization
	// limits go with the pointer that a store writes.
	limits limits

	// The rest describes a call.
	args       []*Shape
	signature  *signature
	builtin    builtin
	convention ir.Attr
}

// edge is a jump with the copies that give the target its phis and parameters.
type edge struct {
	to    *ir.Block
	pc    int32
	moves []move
}

type move struct {
	dst, src, cells int32
	phi             *ir.Op
}

// gepStep adds an index times a scale to an address.
type gepStep struct {
	index int32
	// stride is 1 if each lane has its own index, and otherwise 0.
	stride int32
	width  uint32
	scale  uint64
}
