package oracle

import "github.com/fixpoint/fixpoint/internal/verdict"

type (
	// Result is the verdict on one program with all that backs it.
	Result = verdict.Result
	// Verdict is what a compiler did with a program.
	Verdict = verdict.Kind
	// Evidence refines a verdict: "cycle", "growth" or "timeout" for a hang; "value", "poison", "ub" or
	// "memory" for a miscompile; "cost" or "fixpoint" for an order.
	Evidence = verdict.Evidence
	// Witness is an input on which a compiled program does something that its source may not do.
	Witness = verdict.Witness
	// Step is the state of a function after one rewrite of a loop.
	Step = verdict.Step
)

// The verdicts.
const (
	// OK means that nothing went wrong on the inputs tried. It is no proof.
	OK = verdict.OK
	// Unknown means that the program could not be judged; Result.Reason says why.
	Unknown = verdict.Unknown
	// Order means that all orders are right, but one gives costlier code or a second run still improves it.
	Order = verdict.Order
	// Slow means that compiling took far longer than the program's size explains, yet made progress.
	Slow       = verdict.Slow
	Miscompile = verdict.Miscompile
	Crash      = verdict.Crash
	Hang       = verdict.Hang
)
