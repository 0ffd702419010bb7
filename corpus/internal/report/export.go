package report

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/printable"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

var randomOrder = regexp.MustCompile(`random:\d+`)

// commandOf returns the command on which the smallest program of a case fails.
func commandOf(c record.Case) runline.Command {
	_, target := c.Smallest()
	parsed, err := toolcmd.Split(target)
	if err != nil {
		parsed = toolcmd.New(target)
	}
	command := runline.Command{Command: parsed}
	if kind := c.Result.Verdict; kind == verdict.Order || kind == verdict.Slow {
		command.FailOn = string(kind)
	}
	if c.Result.Verdict != verdict.Order {
		if len(c.Result.Orders) > 0 {
			command.Order = c.Result.Orders[0]
		}
	} else if random := randomOrder.FindAllString(strings.Join(c.Result.Orders, " ")+" "+c.Result.Reason, -1); random != nil {
		// An order verdict takes all the target's own orders, and the random ones that were best or worst.
		command.Order = strings.Join(append([]string{judge.Topological, judge.Reverse}, slices.Compact(random)...), ",")
	}
	// In the tool's own order, its maintainers can run it without Fixpoint.
	if command.Order == judge.Topological && parsed.Tool.MLIR && !strings.Contains(target, "top-down") ||
		command.Order == judge.Reverse && parsed.Tool.MachineCode {
		command.Order = ""
	}
	return command
}

func fileName(id string, c record.Case) string {
	return id + irfile.FormatOf("", []byte(c.Original)).Extension()
}

// spelling follows the program and not the target, since the built-in compiler reads both.
type spelling struct{ language, comment string }

func spellingOf(c record.Case) spelling {
	if irfile.FormatOf("", []byte(c.Original)).IsMLIR() {
		return spelling{"mlir", "//"}
	}
	return spelling{"llvm", ";"}
}

// shellCommands returns what to type in a shell to see the bug in an exported file. Running the compiler shows a
// hang or a crash; anything else takes Fixpoint's check.
func shellCommands(c record.Case, file string) []string {
	lines := runLines(c)
	for i, line := range lines {
		lines[i] = strings.NewReplacer("%%", "%", "%s", shellquote.Join(file)).Replace(line)
	}
	return lines
}

func runLines(c record.Case) []string {
	command := commandOf(c)
	lines := []string{command.Line()}
	if kind := c.Result.Verdict; kind != verdict.Hang && kind != verdict.Crash && command.Check() != lines[0] {
		lines = append(lines, command.Check())
	}
	return lines
}

// facts lists what a reader should know before the program.
func facts(c record.Case) []string {
	r := c.Result
	lines := []string{r.Signature, r.Reason, "version: " + c.Version}
	if w := r.Witness; w != nil {
		lines = append(lines, "arguments: ("+strings.Join(w.Args, ", ")+")", w.Setting, "source gives: "+w.Source, "output gives: "+w.Output)
		if w.Undef {
			lines = append(lines, "This rests on undef.")
		}
	}
	var kept []string
	for _, line := range lines {
		if line != "" {
			kept = append(kept, strings.ReplaceAll(printable.Text(line), "\n", " "))
		}
	}
	return kept
}

// LitTest returns the smallest program as a test that fails while the bug is there.
func LitTest(c record.Case) []byte {
	comment := spellingOf(c).comment
	var test []byte
	for _, line := range runLines(c) {
		test = fmt.Appendf(test, "%s RUN: %s\n", comment, line)
	}
	// lit looks for its keywords anywhere in a line, even in a string, until it reads this one.
	test = fmt.Appendf(test, "%s END.\n", comment)
	for _, line := range facts(c) {
		test = fmt.Appendf(test, "%s %s\n", comment, strings.ReplaceAll(line, "RUN:", "RUN :"))
	}
	program, _ := c.Smallest()
	return append(append(test, '\n'), runline.Strip([]byte(program))...)
}

// Markdown returns a bug report. All text of the program's or the compiler's stands in code blocks.
func Markdown(f record.Finding, c record.Case) []byte {
	program, _ := c.Smallest()
	file := fileName("test", c)
	var b strings.Builder
	fmt.Fprintf(&b, "## %s\n\n", codeSpan(f.Signature))
	section := func(lead, language, text string) {
		if text = strings.Trim(printable.Text(text), "\n"); text != "" {
			fence := backticksAround(text, 3)
			fmt.Fprintf(&b, "%s\n\n%s%s\n%s\n%[2]s\n\n", lead, fence, language, text)
		}
	}
	section("With this `"+file+"`:", spellingOf(c).language, string(runline.Strip([]byte(program))))
	section("Run:", "sh", strings.Join(shellCommands(c, file), "\n"))
	section("What happens:", "text", cmp.Or(c.Explanation, c.Result.Describe()))
	var builds strings.Builder
	for _, build := range f.Builds {
		fmt.Fprintf(&builds, "%s %s (%s)\n", map[bool]string{true: "fails: ", false: "passes:"}[build.Fails], build.Target, build.Version)
	}
	section("Builds tried:", "text", builds.String())
	b.WriteString("Found by fuzzing with Fixpoint.\n")
	return []byte(b.String())
}

var backticks = regexp.MustCompile("`+")

// backticksAround returns a run of backticks that nothing in text can close.
func backticksAround(text string, least int) string {
	for _, run := range backticks.FindAllString(text, -1) {
		least = max(least, len(run)+1)
	}
	return strings.Repeat("`", least)
}

func codeSpan(text string) string {
	text = strings.ReplaceAll(printable.Text(text), "\n", " ")
	ticks := backticksAround(text, 1)
	return ticks + " " + text + " " + ticks
}
