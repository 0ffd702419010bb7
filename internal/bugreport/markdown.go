package bugreport

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/fixpoint/fixpoint/internal/printable"
)

// document is Markdown in which the text of a user or a compiler stays text.
type document struct{ strings.Builder }

var markup = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "<", `\<`, "&", `\&`, "](", `]\(`, "__", `\_\_`, "~", `\~`)

// mention matches a name that would notify whoever has it on GitHub.
var mention = regexp.MustCompile(`@[\w.$-]+`)

func (d *document) title(text string) {
	fmt.Fprintf(d, "# %s\n\n", mention.ReplaceAllString(markup.Replace(text), "`$0`"))
}

func (d *document) heading(text string) { fmt.Fprintf(d, "## %s\n\n", text) }

// paragraph takes Markdown.
func (d *document) paragraph(text string) { d.WriteString(text + "\n\n") }

// block writes a paragraph, if there is one, and a block of code. It writes neither if there is no code.
func (d *document) block(lead, language, text string) {
	text = strings.Trim(printable.Text(text), "\n")
	if text == "" {
		return
	}
	if lead != "" {
		d.paragraph(lead)
	}
	fmt.Fprintf(d, "%s%s\n%s\n%[1]s\n\n", backticksAround(text, 3), language, text)
}

var backticks = regexp.MustCompile("`+")

// backticksAround returns a run of backticks that nothing in text can close.
func backticksAround(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

func code(text string) string {
	text = strings.ReplaceAll(printable.Text(text), "\n", " ")
	ticks := backticksAround(text, 1)
	if len(ticks) > 1 || text == "" {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

// Excerpt keeps the first lines of a text, and the start of each.
func Excerpt(text string, lines int) string {
	const width = 400
	var b strings.Builder
	n := 0
	for line := range strings.Lines(text) {
		n++
		if n <= lines && len(line) > width {
			b.WriteString(strings.ToValidUTF8(line[:width], "") + " ...\n")
		} else if n <= lines {
			b.WriteString(line)
		}
	}
	if n > lines {
		fmt.Fprintf(&b, "... and %d more lines\n", n-lines)
	}
	return b.String()
}
