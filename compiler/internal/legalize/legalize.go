// Package legalize leaves only the types and operations that the machine has: i1, i32, i64 and pointers.
//
// It works in sweeps, each of which replaces operations on one family of types by operations on their parts.
// The result is ordinary IR that the interpreter can run. Where a value meets something that a sweep does not
// rewrite, such as a call, a load or the function's signature, casts and lane insertions join it or take it
// apart. Instruction selection gives those no instructions.
package legalize

import (
	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// Larger types are left alone.
const (
	maxLanes = 256
	maxBits  = 1024
)

const wordBits = 64

// Legalizer is the pass.
type Legalizer struct {
	// Signed says whether a promoted operation needs its operands sign-extended.
	Signed func(*ir.Op) bool
}

// New returns the legalizer.
func New() Legalizer { return Legalizer{Signed: isSigned} }

// Run is the pass. It assumes little-endian lanes, and so does nothing for other machines.
func (l Legalizer) Run(ctx *pass.Context) {
	if ctx.Layout() == nil {
		return
	}
	blocks := ctx.Dominators(ctx.Func.Body).Order
	run(ctx, blocks, splitter())
	run(ctx, blocks, expander())
	run(ctx, blocks, l.promoter())
	for width := maxBits; width > wordBits; width /= 2 {
		run(ctx, blocks, halver(width))
	}
}
