package record

import "strings"

// Relevance is what decides how much a finding matters to the compiler's maintainers.
type Relevance struct {
	// Needs is empty for a bug that real code can meet under default options.
	Needs []Need `json:"needs,omitempty"`
	// Since is the first version that fails, if an older one passes.
	Since string `json:"since,omitempty"`
	// Traits name what stands out in the reduced program. Findings that share one often have one cause.
	Traits []string `json:"traits,omitempty"`
}

// Need is something without which a bug does not show, and which real builds seldom have.
type Need string

// The needs.
const (
	// Options are passes or options other than a level of optimization and a processor, or an attribute that stands for one.
	Options Need = "options"
	// RareMachine is a back end that few use.
	RareMachine Need = "rare machine"
	// Unoptimized says that a back end no longer fails once the program has gone through opt -O2.
	Unoptimized  Need = "unoptimized IR"
	UnusualTypes Need = "unusual types"
	// RareOperations are intrinsics and constant expressions that a front end and a default pipeline seldom give.
	RareOperations Need = "rare operations"
	// Undefined is undef or poison as an operand.
	Undefined Need = "undef or poison"
)

// String says it in a few words.
func (r Relevance) String() string {
	text := "default options"
	if len(r.Needs) > 0 {
		var words []string
		for _, need := range r.Needs {
			words = append(words, string(need))
		}
		text = "needs " + strings.Join(words, ", ")
	}
	if r.Since != "" {
		text += "; regression in " + r.Since
	}
	return text
}

// Matters reports whether the finding is known to have no needs.
func (f Finding) Matters() bool { return f.Relevance != nil && len(f.Relevance.Needs) == 0 && !f.Undef }
