package oracle

import "github.com/fixpoint/fixpoint/internal/verdict"

// Result is the verdict on one program with all that backs it. Its fields are:
//
//   - Verdict Verdict
//   - Evidence Evidence
//   - Signature string: names the bug, on every verdict but ok and unknown
//   - Reason string: one line for people; on a crash, the compiler's own message
//   - Judged bool: behaviour was compared on at least one well-defined input
//   - Functions, Compared int: how many functions the program defines, and how many came out unchanged or were compared
//   - Orders []string: the worklist orders that fail
//   - Imposed bool: the failure needs the topological order, which Fixpoint imposed on an llc that lacks the option
//   - Machine string: the back end, for a failure of a code generator
//   - Pass, Function string: where the compiler went wrong, as far as that is known
//   - Rules []string: the built-in compiler's rules that loop, in order, or the rule or rewrite that miscompiles
//   - Repeats []string: what recurs in a real compiler: the kinds of rewrite, sorted, or else the running code
//   - Frames []string: the top of a crash's stack, or the calls that a hang does not return from, innermost first
//   - Opcodes []string: the distinct opcodes left after reduction, sorted
//   - Steps []Step: the states of a loop; for a cycle, the last equals the first unless the program grows
//   - Witness *Witness: the input that shows a miscompile
//   - Profile: where the time of a blow-up goes, by pass and function, the most first
//   - Inflater string: the earlier pass that made the IR so large, if there is one
//   - Growth: how time and memory grow with the size of the program, and the script that writes it at any size
//
// Its method Describe returns all this as text for people.
type Result = verdict.Result

// Verdict is what a compiler did with a program. It is a string, and its method IsFailure reports whether it is a
// hang, a crash or a miscompile.
type Verdict = verdict.Kind

// Evidence refines a verdict: "cycle", "growth" or "timeout" for a hang; "value", "poison", "ub" or
// "memory" for a miscompile; "cost" or "fixpoint" for an order.
type Evidence = verdict.Evidence

// Witness is an input on which a compiled program does something that its source may not do. Its fields are:
//
//   - Args []string: one argument for each parameter, spelled as [Call] takes it
//   - Setting string: any other part of the input, such as what an unknown function returned
//   - Source, Output string: what each program did
//   - Undef bool: the finding rests on undef
type Witness = verdict.Witness

// Step is the state of a function after one rewrite of a loop. Its fields are:
//
//   - Rule string: the rewrite, or nothing for the state that the loop starts from
//   - IR string
type Step = verdict.Step

// Exhibits show a failure to someone who has the compiler and nothing else. Its fields are:
//
//   - Command string: the target with the options that Fixpoint adds by itself, if the program needs any
//   - Stderr string: the message and the stack of a crash
//   - Output string: the IR or the assembly of a miscompile
//   - Pair string: a module with the miscompiled function as @src and its output as @tgt
//   - Driver string: the harness, a module whose main calls miscompiled machine code on the witness
//   - DriverCommands []string: what builds and runs the harness, given test.ll and harness.ll
type Exhibits = verdict.Exhibits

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
