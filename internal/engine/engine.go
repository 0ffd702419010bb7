// Package engine is the built-in compiler as the oracle sees it: in terms of IR rather than text.
// sealed.Open gives the Compiler inside a compiler.Compiler.
package engine

import (
	"context"
	"iter"
	"math/rand/v2"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Compiler is a pipeline of passes. Its methods may be called from several goroutines.
type Compiler interface {
	// Compile leaves src unchanged. It returns an error only if the context ends.
	Compile(ctx context.Context, src *ir.Module, run Run) (Compiled, error)
	// Assemble returns the x86-64 assembly of a compiled module, or says what it cannot lower.
	Assemble(m *ir.Module) ([]byte, error)
	// Cost counts the machine instructions of a compiled module, or its operations if it cannot be lowered.
	Cost(m *ir.Module) int
	// Uniform returns which operations of f the compiler takes to be the same in all lanes that execute them
	// together. It returns nil if no pass of the pipeline asks that.
	Uniform(f *ir.Func) func(*ir.Op) bool
	// Rules returns all rules, or only those that a fault or a file added.
	Rules(onlyAdded bool) []Rule
}

// Rule is a rewrite rule with the means to test it.
type Rule struct {
	Name string
	// Place is the file, line and column.
	Place string
	// Instances yields functions of small widths that the rule applies to, before and after it does.
	Instances iter.Seq2[*ir.Module, *ir.Module]
	// Samples does the same at the widths that programs have, for those among so many functions that it applies to.
	Samples func(attempts int) iter.Seq2[*ir.Module, *ir.Module]
	// Program draws a function made of the rule's pattern and of as many patterns of other rules.
	Program func(random *rand.Rand, others int) *ir.Module
	// Pass is the one pass that has the rule.
	Pass Compiler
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
	// MostWork, if it is set, is the number of steps after which a pass stops searching.
	MostWork int
}

// Compiled is what a compilation gave.
type Compiled struct {
	// Failure is a signed hang or crash. If it is set, Module is not.
	Failure *verdict.Result
	Module  *ir.Module
	// Stages holds the program as it was at the end of each stage but the last.
	Stages []*ir.Module
	// Rewrites counts the changes that all passes made.
	Rewrites int
	// Work holds the steps of searching that a pass took on a function, where those outnumber its instructions.
	Work []Work
}

// Work is counted in place of time, so that a blow-up of the built-in compiler is the same on every machine.
type Work struct {
	Pass, Function string
	Steps          int
}
