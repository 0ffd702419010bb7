// Package engine is the built-in compiler as the oracle sees it: in terms of IR rather than text.
// sealed.Open gives the Compiler inside a compiler.Compiler.
package engine

import (
	"context"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Compiler is a pipeline of passes. Its methods may be called from several goroutines.
type Compiler interface {
	// Compile leaves src unchanged. It returns an error only if the context ends.
	Compile(ctx context.Context, src *ir.Module, run Run) (Compiled, error)
}

// Run adjusts one compilation.
type Run struct {
	Order Order
	// Observe, if set, is called after every rewrite. The function is valid IR, and goes on being edited.
	Observe func(f *ir.Func, pass, rule string)
	// KeepStages asks for Compiled.Stages.
	KeepStages bool
	// Verify checks the IR after each pass. Invalid IR is a crash.
	Verify bool
}

// Compiled is what a compilation gave.
type Compiled struct {
	// Failure is a signed hang or crash. If it is set, Module is not.
	Failure *verdict.Result
	Module  *ir.Module
	// Stages holds the program as it was at the end of each stage but the last.
	Stages []*ir.Module
	// Visits counts the operations taken from a worklist, and Rewrites the changes that all passes made.
	Visits, Rewrites int
}
