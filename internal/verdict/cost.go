package verdict

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/dustin/go-humanize"
)

// PassCost is the time that one pass took on one function, over all its runs.
type PassCost struct {
	Pass string `json:"pass"`
	// Function is empty for a pass over the whole module.
	Function string  `json:"function,omitempty"`
	Seconds  float64 `json:"seconds"`
	// Before and After count the function's instructions around the longest run of the pass, where they are known.
	Before int `json:"before,omitempty"`
	After  int `json:"after,omitempty"`
	// Inflater is the latest pass before it across which the function doubled in size, if the tool's log shows one.
	Inflater string `json:"-"`
	// Calls are those in which much of the time went, the innermost first.
	Calls []CallCost `json:"calls,omitempty"`
}

// CPU returns Seconds as a duration.
func (c PassCost) CPU() time.Duration { return duration(c.Seconds) }

func duration(seconds float64) time.Duration { return time.Duration(seconds * float64(time.Second)) }

// CallCost is the share of a pass's time during which a function of the compiler was on the stack.
type CallCost struct {
	Function string  `json:"function"`
	Share    float64 `json:"share"`
}

// Scaling is how the cost of compiling grows with the size of a program.
type Scaling struct {
	// Time and Memory are words such as "quadratic".
	Time   string `json:"time"`
	Memory string `json:"memory,omitempty"`
	// Exponent is that of the time, between the largest sizes that were measured.
	Exponent float64 `json:"exponent"`
	// Counts says what the size is.
	Counts string  `json:"counts"`
	Points []Point `json:"points"`
	// TenSeconds is how many instructions would take that long, going by the points.
	TenSeconds int `json:"ten_seconds,omitempty"`
	// Script is a Python program that prints the program of any size. It is empty if nothing repeats.
	Script string `json:"script,omitempty"`
	// Target is the command on which those programs were measured.
	Target string `json:"target,omitempty"`
}

// Point is one measurement.
type Point struct {
	Size         int     `json:"size"`
	Instructions int     `json:"instructions"`
	Seconds      float64 `json:"seconds"`
	// Bytes is the peak of memory, or 0 if the run was too short to read it.
	Bytes uint64 `json:"bytes,omitempty"`
	// Stopped says that the run had not finished by then.
	Stopped bool `json:"stopped,omitempty"`
}

// CPU returns Seconds as a duration.
func (p Point) CPU() time.Duration { return duration(p.Seconds) }

// IsBlowup reports whether a result may be one of time or memory that grows steeply: nothing was seen to go round.
func IsBlowup(r Result) bool {
	return r.Verdict == Slow || r.Verdict == Hang && r.Evidence != Cycle && len(r.Rules) == 0
}

// Profiled returns r with a profile, and with the pass, the function and the calls that take the most time.
func Profiled(r Result, profile []PassCost) Result {
	if len(profile) == 0 {
		return r
	}
	hot := profile[0]
	r.Profile, r.Pass, r.Function, r.Frames, r.Repeats = profile, hot.Pass, hot.Function, nil, hot.Growing()
	r.Inflater = hot.Inflater
	for _, call := range hot.Calls {
		r.Frames = append(r.Frames, call.Function)
	}
	return r
}

// Growing names the calls by which a blow-up is signed: the two outermost that have most of the pass's time. Those
// further in often call each other, and their order differs from run to run.
func (c PassCost) Growing() (calls []string) {
	const most, count = 0.6, 2
	for _, call := range c.Calls {
		if call.Share >= most {
			calls = append(calls, call.Function)
		}
	}
	return calls[max(0, len(calls)-count):]
}

// DescribeCosts returns the profile and the growth as tables.
func DescribeCosts(r Result) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	if len(r.Profile) > 0 {
		fmt.Fprint(w, "\nWhere the time goes:\n  seconds\tpass\tfunction\tinstructions\n")
	}
	for _, c := range r.Profile {
		fmt.Fprintf(w, "  %.2f\t%s\t%s\t%s\n", c.Seconds, c.Pass, c.Function, c.sizes())
	}
	if len(r.Profile) > 0 && len(r.Profile[0].Calls) > 0 {
		fmt.Fprintf(w, "\nThe calls of %s, the innermost first:\n", r.Profile[0].Pass)
		for _, call := range r.Profile[0].Calls {
			fmt.Fprintf(w, "  %3.0f%%  %s\n", 100*call.Share, call.Function)
		}
	}
	g := r.Growth
	if g != nil {
		fmt.Fprintf(w, "\nThe time is %s in N, which is %s:\n  N\tinstructions\tseconds\tmemory\n", g.Time, g.Counts)
		for _, p := range g.Points {
			fmt.Fprintf(w, "  %d\t%d\t%s\n", p.Size, p.Instructions, p.costs())
		}
	}
	w.Flush()
	return trailingSpace.ReplaceAllString(b.String(), "\n")
}

var trailingSpace = regexp.MustCompile(` +\n`)

func (c PassCost) sizes() string {
	switch {
	case c.Before == 0:
		return ""
	case c.After == 0:
		return strconv.Itoa(c.Before)
	}
	return fmt.Sprint(c.Before, " -> ", c.After)
}

func (p Point) costs() string {
	costs := fmt.Sprintf("%.2f\t", p.Seconds)
	if p.Stopped {
		costs = "over " + costs
	}
	if p.Bytes > 0 {
		costs += humanize.IBytes(p.Bytes)
	}
	return costs
}

// String says in a few words how time and memory grow.
func (g Scaling) String() string {
	if g.Exponent == 0 {
		return "no growth of time to speak of"
	}
	text := fmt.Sprintf("%s time (exponent %.1f)", g.Time, g.Exponent)
	if g.Memory != "" {
		text += ", " + g.Memory + " memory"
	}
	return text
}

// Generator returns the script that prints the program at any size, or "".
func (r Result) Generator() string {
	if r.Growth == nil {
		return ""
	}
	return r.Growth.Script
}
