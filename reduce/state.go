package reduce

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/reduce/internal/shrink"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// A state is a program and a command that a reduction has passed through.
type state struct {
	failure trial.Failure
	module  *ir.Module
	text    []byte
}

func commandOf(f trial.Failure) runline.Command {
	return runline.Command{Words: f.Target.Profile().Words, Order: f.Order}
}

func (s state) asCase() Case {
	command := commandOf(s.failure)
	if s.failure.Result.Verdict == verdict.Order {
		command.Order = "" // it takes all of them
	}
	c := Case{Instructions: countInstructions(s.module), Target: command.Target(), Order: command.Order, Result: s.failure.Result}
	if flag := s.failure.Target.Profile().PointerFlag; flag != "" && !slices.Contains(command.Words, flag) && llvm.HasOpaquePointers(s.text) {
		command.Words = append(slices.Clip(command.Words), flag)
	}
	c.Text = runline.Prepend(s.text, command)
	return c
}

// countInstructions counts what a reader sees: in MLIR, a constant is printed as an operation.
func countInstructions(m *ir.Module) int {
	if m.MLIR {
		if printed, err := irtext.ParseAny(".mlir", irtext.Print(m)); err == nil {
			return printed.Size()
		}
	}
	return m.Size()
}

// signed returns the case with the signature of a reduced finding.
func (s state) signed() Case {
	c := s.asCase()
	c.Result.Opcodes = irtext.Opcodes(s.module)
	c.Result = verdict.Signed(c.Result)
	return c
}

// shrinkOptions tells the core about the spelling of a module.
func shrinkOptions(m *ir.Module, typedPointers bool) shrink.Options {
	o := shrink.Options{Prune: irtext.Prune}
	switch {
	case m.MLIR:
	case typedPointers:
		o.PointerTo = func(t ir.Type) ir.Type { return ir.TypedPtr(t, 0) }
	default:
		o.PointerTo = func(ir.Type) ir.Type { return ir.Ptr() }
	}
	return o
}

// needsTriple reports whether the machine that a command compiles for would fall back to the host's.
func needsTriple(p judge.Profile) bool {
	return p.Family == judge.Llc && !slices.ContainsFunc(p.Words, func(word string) bool { return strings.Contains(word, "-mtriple") })
}
