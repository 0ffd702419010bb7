// Package diff compiles programs in two ways, and says of each function what the second way does to it.
//
// A file is compiled whole, once each way, and most functions end there as the same. Only what changed is run and timed,
// and only a file that fails is taken apart.
package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/listing"
)

// Status is what the target does to a function, measured against the baseline.
type Status string

// The statuses; docs/patch.md defines them.
const (
	Same       Status = "same"
	Better     Status = "better"
	Worse      Status = "worse"
	Slower     Status = "slower"
	Changed    Status = "changed"
	Refused    Status = "refused"
	Hang              = Status(verdict.Hang)
	Crash             = Status(verdict.Crash)
	Miscompile        = Status(verdict.Miscompile)
	Unknown           = Status(verdict.Unknown)
)

// IsFailure reports whether s is a hang, a crash or a miscompile.
func (s Status) IsFailure() bool { return verdict.Kind(s).IsFailure() }

// Function is one function under one command. Package oracle describes its fields.
type Function struct {
	File     string `json:"file"`
	Line     int    `json:"line,omitempty"`
	Part     string `json:"part,omitempty"`
	Function string `json:"function"`
	Status   Status `json:"status"`
	New      bool   `json:"new,omitempty"`
	Reason   string `json:"reason,omitempty"`
	Cause    string `json:"cause,omitempty"`

	Command       string `json:"command"`
	Order         string `json:"order,omitempty"`
	Baseline      string `json:"baseline"`
	BaselineOrder string `json:"baseline_order,omitempty"`

	Before  *Code           `json:"before,omitempty"`
	After   *Code           `json:"after,omitempty"`
	Failure *verdict.Result `json:"failure,omitempty"`

	// from is set on a function that changed, or on which the target fails.
	from *unit
}

// Code is what one side made of a function.
type Code struct {
	Instructions int    `json:"instructions"`
	Cycles       int    `json:"cycles,omitempty"`
	Text         string `json:"text"`

	// assembly holds the instructions, if they can be timed.
	assembly, opcodes []string
	isAssembly        bool
}

// Skipped is a file or a RUN line that was left out.
type Skipped struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitempty"`
	Reason string `json:"skipped"`
}

// Report is the result for all files.
type Report struct {
	Files, Runs int
	Functions   []Function
	Skipped     []Skipped
	// Compared counts the changed functions whose behaviour was held against their source.
	Compared int
	// untested is why a run could not be made, where that is no fault of the test.
	untested error
}

// Growth is by how many instructions, and then cycles, a changed function grew.
func (f Function) Growth() (instructions, cycles int) {
	if f.Before == nil || f.After == nil {
		return 0, 0
	}
	return f.After.Instructions - f.Before.Instructions, f.After.Cycles - f.Before.Cycles
}

// rate gives a changed function the status that its costs earn. Costs that disagree leave it merely changed.
func (f *Function) rate() {
	switch instructions, cycles := f.Growth(); {
	case instructions*cycles < 0 || instructions+cycles == 0:
		f.Status = Changed
	case instructions+cycles > 0:
		f.Status = Worse
	default:
		f.Status = Better
	}
}

// Graver orders functions so that the one to look at first comes first: new failures, then the worst regressions.
func Graver(a, b Function) int {
	rank := func(f Function) int {
		if f.New {
			return -1
		}
		return slices.Index([]Status{Worse, Slower, Hang, Crash, Miscompile, Changed, Better, Unknown, Same}, f.Status)
	}
	aInstructions, aCycles := a.Growth()
	bInstructions, bCycles := b.Growth()
	return cmp.Or(rank(a)-rank(b), bInstructions-aInstructions, bCycles-aCycles)
}

// Costs says what a changed function cost before and costs now.
func (f Function) Costs() string {
	if f.Status == Slower {
		return f.Reason
	}
	if f.After == nil {
		return ""
	}
	costs := fmt.Sprintf("%d -> %d instructions", f.Before.Instructions, f.After.Instructions)
	if f.After.Cycles > 0 {
		costs += fmt.Sprintf(", %d -> %d cycles", f.Before.Cycles, f.After.Cycles)
	}
	return costs
}

// Source returns the function as both sides were given it, or "".
func (f Function) Source() string {
	if f.from == nil || f.Function == "" {
		return ""
	}
	for _, given := range listing.Read(f.from.Text, irfile.FormatOf(f.File, f.from.Text).IsMLIR(), false) {
		if given.Name == f.Function {
			return strings.Join(given.Code().Lines, "\n")
		}
	}
	return ""
}

// IsRegression reports whether a function can be reduced while it stays worse or slower, or keeps its new failure.
func (f Function) IsRegression() bool {
	return f.Status == Worse || f.Status == Slower || f.New && f.Status.IsFailure()
}
