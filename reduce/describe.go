package reduce

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/fixpoint/fixpoint/internal/printable"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	shownFrames = 8
	// A function with more lines than this is shown only by its changes.
	longestShown = 40
)

// String returns the explanation as text for a terminal or a bug report.
func (e *Explanation) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s", e.Target, e.Describe())
	if len(e.Frames) > 0 {
		fmt.Fprintf(&b, "  %-10s %s\n", "frames:", strings.Join(e.Frames[:min(len(e.Frames), shownFrames)], "\n             "))
	}
	if len(e.Notes) > 0 {
		fmt.Fprintf(&b, "\n%s\n", strings.Join(e.Notes, "\n"))
	}
	e.describeSteps(&b)
	e.describeVersions(&b)
	return printable.Text(b.String())
}

func (e *Explanation) describeSteps(b *strings.Builder) {
	for i, step := range e.Steps {
		if i == 0 {
			if strings.Count(step.IR, "\n") <= longestShown {
				fmt.Fprintf(b, "\nStarting from:\n%s\n", indent(step.IR))
			}
			continue
		}
		if e.Verdict == verdict.Miscompile {
			fmt.Fprintf(b, "\nThe first wrong rewrite, %s", step.Rule)
		} else {
			fmt.Fprintf(b, "\nStep %d, %s", i, step.Rule)
		}
		if i == len(e.Steps)-1 && e.Evidence == verdict.Cycle && step.IR == e.Steps[0].IR {
			b.WriteString(", which is back at the start")
		}
		fmt.Fprintf(b, ":\n%s\n", indent(difference(e.Steps[i-1].IR, step.IR)))
	}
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

func indent(text string) string {
	return "  " + strings.ReplaceAll(strings.TrimRight(text, "\n"), "\n", "\n  ")
}

func (e *Explanation) describeVersions(b *strings.Builder) {
	if len(e.Versions) > 0 {
		b.WriteString("\nInstalled versions:\n")
	}
	for _, v := range e.Versions {
		fmt.Fprintf(b, "  %-10s %s", v.Target, v.Verdict)
		if v.Verdict == verdict.Unknown && v.Reason != "" {
			fmt.Fprintf(b, " (%s)", v.Reason)
		}
		b.WriteString("\n")
	}
}
