package verdict

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// A function with more lines than this is shown only by its changes.
const longestShown = 40

// DescribeSteps returns the states of a result's loop or wrong rewrite, each after an empty line and as a change to the one before.
func DescribeSteps(r Result) string {
	var b strings.Builder
	for i, step := range r.Steps {
		if i == 0 {
			if strings.Count(step.IR, "\n") <= longestShown {
				fmt.Fprintf(&b, "\nStarting from:\n%s\n", Indent(step.IR))
			}
			continue
		}
		if r.Verdict == Miscompile {
			fmt.Fprintf(&b, "\nThe first wrong rewrite, %s", step.Rule)
		} else {
			fmt.Fprintf(&b, "\nStep %d, %s", i, step.Rule)
		}
		if i == len(r.Steps)-1 && r.Evidence == Cycle && step.IR == r.Steps[0].IR {
			b.WriteString(", which is back at the start")
		}
		fmt.Fprintf(&b, ":\n%s\n", Indent(difference(r.Steps[i-1].IR, step.IR)))
	}
	return b.String()
}

// difference marks the lines that change. It keeps all the others of a short function, so that each state can be read whole.
func difference(before, after string) string {
	context := 3
	if strings.Count(after, "\n") <= longestShown {
		context = longestShown
	}
	before, after = strings.TrimRight(before, "\n")+"\n", strings.TrimRight(after, "\n")+"\n"
	unified, err := udiff.ToUnified("before", "after", before, udiff.Lines(before, after), context)
	if err != nil || unified == "" {
		return after
	}
	_, hunks, _ := strings.Cut(unified, "@@\n")
	return hunks
}

// Indent moves each line of a text in by two spaces.
func Indent(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n  ")
}
