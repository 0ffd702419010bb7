// Package verdict holds what Fixpoint says about a program. Package oracle exports these types, and the
// store and the command line write them as JSON, so their names and tags must not change.
package verdict

import (
	"fmt"
	"slices"
)

// Kind is a verdict.
type Kind string

// The verdicts; docs/verdicts.md defines them.
const (
	OK         Kind = "ok"
	Unknown    Kind = "unknown"
	Order      Kind = "order"
	Slow       Kind = "slow"
	Miscompile Kind = "miscompile"
	Crash      Kind = "crash"
	Hang       Kind = "hang"
)

func byGravity() []Kind { return []Kind{OK, Unknown, Order, Slow, Miscompile, Crash, Hang} }

// IsFailure reports whether k is a finding even when nobody asked for it by name.
func (k Kind) IsFailure() bool { return k == Hang || k == Crash || k == Miscompile }

// StopsBuild reports whether k shows in the run of the compiler itself, with no look at its output.
func (k Kind) StopsBuild() bool { return k == Hang || k == Crash || k == Slow }

// Graver reports whether a is the one to report when a program earns both verdicts.
func Graver(a, b Kind) bool { return slices.Index(byGravity(), a) > slices.Index(byGravity(), b) }

// ParseFinding reads the name of a verdict that can be a finding.
func ParseFinding(name string) (Kind, error) {
	k := Kind(name)
	if k.IsFailure() || k == Order || k == Slow {
		return k, nil
	}
	return "", fmt.Errorf("unknown verdict %q: choose from hang, crash, miscompile, order and slow", name)
}

// OrderFlag makes the DAG combiner visit nodes in topological order, in builds of llc that are newer than 22.
const OrderFlag = "combiner-topological-sorting"

// RequiredPasses is the pass that is blamed for what goes wrong even with every optional pass off.
const RequiredPasses = "required passes"

// Evidence refines a verdict.
type Evidence string

// The evidence for a hang, then what a miscompile gets wrong, then why an order matters.
const (
	Cycle   Evidence = "cycle"
	Growth  Evidence = "growth"
	Timeout Evidence = "timeout"

	WrongValue  Evidence = "value"
	ExtraPoison Evidence = "poison"
	ExtraUB     Evidence = "ub"
	WrongMemory Evidence = "memory"

	Costlier   Evidence = "cost"
	NoFixpoint Evidence = "fixpoint"
)

// Result is the verdict on one program with all that backs it.
type Result struct {
	Verdict  Kind     `json:"verdict"`
	Evidence Evidence `json:"evidence,omitempty"`
	// Signature names the bug. It is set on every verdict but ok and unknown.
	Signature string `json:"signature,omitempty"`
	// Reason is one line for people. On a crash it is the compiler's own message.
	Reason string `json:"reason,omitempty"`
	// Judged says that behaviour was compared on at least one well-defined input.
	Judged bool `json:"judged"`
	// Functions counts those that the program defines, once the compiler has finished. Compared counts those that came
	// out unchanged or whose behaviour was compared, be it through a caller.
	Functions int `json:"functions,omitempty"`
	Compared  int `json:"compared"`
	// Orders lists the worklist orders that fail.
	Orders []string `json:"orders,omitempty"`
	// Imposed says that the failure needs the topological order, which Fixpoint imposed on an llc that lacks the option.
	Imposed bool `json:"imposed,omitempty"`
	// Machine names the back end, for a failure of a code generator.
	Machine string `json:"machine,omitempty"`
	// Pass and Function say where the compiler went wrong, as far as that is known.
	Pass     string `json:"pass,omitempty"`
	Function string `json:"function,omitempty"`
	// Rules names the built-in compiler's rules that loop, in order, or the rule or rewrite that miscompiles.
	Rules []string `json:"rules,omitempty"`
	// Repeats is what tracing saw recur in a real compiler: the kinds of rewrite, sorted, or else the running code.
	Repeats []string `json:"repeats,omitempty"`
	// Frames is the top of a crash's stack, or the calls that a hang does not return from, innermost first.
	Frames []string `json:"frames,omitempty"`
	// Opcodes lists the distinct opcodes left after reduction, sorted.
	Opcodes []string `json:"opcodes,omitempty"`
	// Steps holds the states of a loop that were seen. For a cycle, the last equals the first unless it grows.
	Steps   []Step   `json:"steps,omitempty"`
	Witness *Witness `json:"witness,omitempty"`

	// Profile says where the time of a blow-up goes, the most first.
	Profile []PassCost `json:"profile,omitempty"`
	// Inflater is the earlier pass that made the IR so large, if there is one.
	Inflater string   `json:"inflater,omitempty"`
	Growth   *Scaling `json:"growth,omitempty"`
}

// Step is the state of a function after one rewrite.
type Step struct {
	// Rule names the rewrite. It is empty for the state that a loop starts from.
	Rule string `json:"rule,omitempty"`
	IR   string `json:"ir"`
}

// Witness is an input on which the compiled program does something that its source may not do.
type Witness struct {
	// Args holds one argument for each parameter, spelled as `fixpoint run` takes it.
	Args []string `json:"args"`
	// Setting describes any other part of the input, such as what an unknown function returned.
	Setting string `json:"setting,omitempty"`
	Source  string `json:"source"`
	Output  string `json:"output"`
	// Undef says that the finding rests on undef, which maintainers mostly do not want reported.
	Undef bool `json:"undef,omitempty"`
}
