package oracle

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// runSteps is about a second's worth.
const runSteps = 1 << 26

// Call says what [Run] runs. docs/semantics.md describes how its parts are spelled; a [Witness] spells them alike.
type Call struct {
	// Function has no @. It may be empty if the program defines only one, or has a main.
	Function string
	Args     []string
	// Surroundings decides what unknown functions do and what shared variables hold. If it is empty, functions
	// only return zero and variables hold their initializers.
	Surroundings string
}

// Behaviour is what a function did in the interpreter.
type Behaviour struct {
	// Ending is "return", "exit" for a call that does not return, "ub" for undefined behaviour, or "unknown".
	Ending string `json:"ending"`
	// Value is what was returned, unless that is void.
	Value string `json:"value,omitempty"`
	// Reason explains "ub" and "unknown".
	Reason string `json:"reason,omitempty"`
	// Events lists the calls to unknown functions and the volatile accesses, in order.
	Events []string `json:"events,omitempty"`
	// Memory gives the final content of each buffer and variable that was written.
	Memory []string `json:"memory,omitempty"`
	// DependsOn, if not empty, names a freedom such as freeze that may allow other behaviours too.
	DependsOn string `json:"depends_on,omitempty"`
}

// Run interprets one function of a program. The name is used in error messages.
func Run(name string, text []byte, call Call) (Behaviour, error) {
	m, err := irtext.ParseOpaque(name, text)
	if err != nil {
		return Behaviour{}, err
	}
	f, err := functionToRun(m, strings.TrimPrefix(call.Function, "@"))
	if err != nil {
		return Behaviour{}, fmt.Errorf("%s %w", name, err)
	}
	b, err := refine.Run(m, f, call.Args, call.Surroundings, runSteps)
	if err != nil {
		return Behaviour{}, err
	}
	ending := "unknown"
	switch b.Ending {
	case interp.Returned:
		ending = "return"
	case interp.Exited:
		ending = "exit"
	case interp.Undefined:
		ending = "ub"
	}
	return Behaviour{Ending: ending, Value: b.Value, Reason: b.Reason, Events: b.Events, Memory: b.Memory, DependsOn: b.Nondeterminism}, nil
}

func functionToRun(m *ir.Module, name string) (*ir.Func, error) {
	defined := definitions(m)
	named := func(name string) int {
		return slices.IndexFunc(defined, func(f *ir.Func) bool { return f.Name == name })
	}
	switch {
	case named(name) >= 0:
		return defined[named(name)], nil
	case name != "":
		return nil, fmt.Errorf("does not define @%s", name)
	case len(defined) == 1:
		return defined[0], nil
	case named("main") >= 0:
		return defined[named("main")], nil
	case len(defined) == 0:
		return nil, errors.New("defines no function")
	}
	return nil, fmt.Errorf("defines %d functions: name one, such as %s", len(defined), defined[0].Name)
}
