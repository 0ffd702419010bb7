package command

import (
	"cmp"
	"fmt"
	"os"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/kballard/go-shellquote"
	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/internal/bugreport"
	"github.com/fixpoint/fixpoint/internal/irfile"
)

func labels(f corpus.Finding) (text string) {
	if f.Relevance != nil {
		text += "  [" + f.Relevance.String() + "]"
	}
	if f.TenSeconds > 0 {
		text += "  [10 s for " + instructions(f.TenSeconds) + "]"
	}
	if f.Undef {
		text += "  [rests on undef]"
	}
	if f.Ignored {
		text += "  [" + ignoredBecause(f) + "]"
	}
	return text
}

func ignoredBecause(f corpus.Finding) string {
	if f.IgnoreReason == "" {
		return "ignored"
	}
	return "ignored: " + f.IgnoreReason
}

// outlineCase is what a campaign prints of a finding.
func outlineCase(bug corpus.Case) string {
	program, target := bug.Smallest()
	state := "reduced to "
	if !bug.Minimal {
		state = "not reduced to the end, at "
	}
	title := bugreport.Title(bug.Result, target)
	if bug.Result.Imposed {
		target += ", with the topological order imposed"
	}
	generator := bug.Result.Generator()
	if generator != "" {
		program, state = generator, state+"a generator of "
	}
	return fmt.Sprintf("  %s\n  on %s; %s%s\n", title, target, state, english.Plural(strings.Count(program, "\n"), "line", ""))
}

func describeCase(bug corpus.Case) string {
	text, target := bug.Smallest()
	generator := bug.Result.Generator()
	if generator != "" && len(generator) < len(text) {
		text = generator
	}
	if !bug.Minimal {
		text += "\nThis program has not been reduced to the end.\n"
	}
	text += "\n" + cmp.Or(bug.Explanation, target+": "+bug.Result.Describe())
	if len(bug.Variants) > 0 {
		text += "\nOther operations fail alike; --json has their programs:\n"
	}
	for _, v := range bug.Variants {
		_, command := v.Smallest()
		text += "  " + bugreport.Title(v.Result, command) + "\n"
	}
	return text
}

// nextSteps says what to type next, in the way that this program was started.
func nextSteps(c *cli.Context, f corpus.Finding, bug corpus.Case, shown bool) string {
	self, db, file := shellquote.Join(os.Args[0]), "", f.ID+irfile.FormatOf("", []byte(bug.Original)).Extension()
	if strings.Contains(self, "/go-build") {
		self = "go run ./cmd/fixpoint"
	}
	if c.IsSet("db") {
		db = " --db " + shellquote.Join(c.String("db"))
	}
	steps := []string{"findings show " + f.ID + db}
	if shown {
		steps = []string{"findings export " + f.ID + db + " -o " + file}
		switch {
		case !f.Verdict.IsFailure(): // explain and reduce would not find its compiler
		case bug.Minimal:
			steps = append(steps, "explain "+file)
		default:
			steps = append(steps, "reduce "+file)
		}
	}
	text := "Next:\n"
	for _, step := range append(steps, "report"+db+" -o report.html") {
		text += "  " + self + " " + step + "\n"
	}
	return text
}
