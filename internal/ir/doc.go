// Package ir is the one in-memory form of every program Fixpoint handles.
//
// A [Module] holds functions, a [Func] holds a [Region] of blocks, and a [Block] holds a list of
// operations. An [Op] has an opcode, operands, any number of results, successors and nested regions.
// Values reach a block either through phi operations or through block parameters; [Edge] and
// [Block.Inputs] edit both forms alike.
//
// Results and parameters know their uses, so operands and successors change only through methods.
// Constants are immutable, belong to no function and may be shared; they name globals rather than
// point at them, so a function can move between modules as it is. Attribute, metadata and index slices
// and [CallInfo] are shared between clones: replace them, never write into them.
//
// Syntax that Fixpoint does not model is carried as text. Where such text names a value or a block,
// the name is a hole (see [TypedHole]) filled from the operation's operands and successors.
package ir
