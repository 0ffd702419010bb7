package command

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/internal/irfile"
)

func labels(f corpus.Finding) (text string) {
	if f.Undef {
		text += "  [rests on undef]"
	}
	if f.Ignored {
		text += "  [ignored]"
	}
	return text
}

// shownLines is how much of a program a campaign prints.
const shownLines = 60

func describeCase(bug corpus.Case, maxLines int) string {
	program, target := bug.Smallest()
	lines := strings.SplitAfter(program, "\n")
	text := strings.Join(lines[:min(maxLines, len(lines))], "")
	if len(lines) > maxLines {
		text += fmt.Sprintf("... and %d more lines\n", len(lines)-maxLines)
	}
	if !bug.Minimal {
		text += "\nThis program has not been reduced to the end.\n"
	}
	return text + "\n" + cmp.Or(bug.Explanation, target+": "+bug.Result.Describe())
}

// nextSteps says what to type next, in the way that this program was started.
func nextSteps(c *cli.Context, f corpus.Finding, bug corpus.Case) string {
	self, db, file := shellquote.Join(os.Args[0]), "", f.ID+irfile.FormatOf("", []byte(bug.Original)).Extension()
	if strings.Contains(self, "/go-build") {
		self = "go run ./cmd/fixpoint"
	}
	if c.IsSet("db") {
		db = " --db " + shellquote.Join(c.String("db"))
	}
	return fmt.Sprintf(`Next:
  %[1]s findings export %[2]s%[3]s -o %[4]s
  %[1]s %[5]s %[4]s
  %[1]s report%[3]s -o report.html
`, self, f.ID, db, file, map[bool]string{true: "explain", false: "reduce"}[bug.Minimal])
}
