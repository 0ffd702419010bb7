package reduce

import (
	"fmt"
	"strings"

	"github.com/fixpoint/fixpoint/internal/bugreport"
	"github.com/fixpoint/fixpoint/internal/printable"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const shownFrames, shownLines = 8, 60

// String returns the explanation as text for a terminal or a bug report.
func (e *Explanation) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%s: %s", e.Target, e.Describe())
	if len(e.Frames) > 0 && len(e.Profile) == 0 {
		fmt.Fprintf(&b, "  %-10s %s\n", "frames:", strings.Join(e.Frames[:min(len(e.Frames), shownFrames)], "\n             "))
	}
	if len(e.Notes) > 0 {
		fmt.Fprintf(&b, "\n%s\n", strings.Join(e.Notes, "\n"))
	}
	b.WriteString(verdict.DescribeCosts(e.Result) + verdict.DescribeSteps(e.Result))
	output := e.Exhibits.Output + e.Exhibits.Stderr
	if output != "" {
		fmt.Fprintf(&b, "\nOutput:\n%s\n", verdict.Indent(bugreport.Excerpt(output, shownLines)))
	}
	if len(e.Versions) > 0 {
		b.WriteString("\nVersions:\n" + retest.Describe(e.Versions))
	}
	b.WriteString(advice(e.Workaround, "your command"))
	return printable.Text(b.String())
}
