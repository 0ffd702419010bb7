package reduce

import (
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/reduce/internal/shrink"
)

// commandOf returns the command that shows a case, with the options that Fixpoint would add by itself.
func commandOf(c judge.Case) runline.Command {
	profile := c.Target.Profile()
	command := runline.Command{Command: profile.Reading(profile.Command, c.Text), Order: c.Order}
	kind := c.Result.Verdict
	if !kind.IsFailure() {
		command.FailOn = string(kind)
	}
	if kind == verdict.Order {
		command.Order = "" // it takes all of them
	}
	return command
}

// exported spells a case as text.
func exported(c judge.Case) Case {
	command := commandOf(c)
	line, program := command.Line(), runline.Strip(c.Text)
	if c.Result.Evidence == verdict.Costlier {
		line = command.Check() // one run of the compiler shows no cost
	}
	return Case{
		Text: append(command.Heading(program, []string{line}, ""), program...), Instructions: countInstructions(c.Module),
		Target: c.Target.Profile().String(), Order: command.Order, Result: c.Result,
	}
}

// withModule returns the case with another program.
func withModule(c judge.Case, m *ir.Module) judge.Case {
	c.Module, c.Text = m, irtext.Print(m)
	return c
}

// countInstructions counts what a reader sees: in MLIR, a constant is printed as an operation.
func countInstructions(m *ir.Module) int {
	if m.MLIR {
		printed, err := irtext.ParseAny(".mlir", irtext.Print(m))
		if err == nil {
			return printed.Size()
		}
	}
	return m.Size()
}

// signed returns the case with the signature of a reduced finding.
func signed(c judge.Case) Case {
	c.Result.Opcodes = irtext.Opcodes(c.Module)
	c.Result = verdict.Signed(c.Result)
	return exported(c)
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
	return p.Tool.MachineCode && !p.Has("mtriple")
}
