// Package runline writes and reads the `; RUN:` line that says how a test file is compiled.
package runline

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Command is what a RUN line runs.
type Command struct {
	toolcmd.Command
	// Order is the worklist order that fails, a list of orders to compare, or empty for the target's own.
	Order string
	// FailOn is the verdict order or slow, which fails `fixpoint check` only if it is named.
	FailOn string
}

// Line returns the command as lit runs it, with %s for the file. An LLVM tool is called directly, so that
// its maintainers need nothing else; whatever needs an order or the built-in compiler goes through `fixpoint check`.
func (c Command) Line() string {
	if c.ordered() || !c.Tool.Standard {
		return c.Check()
	}
	return escape(c.WithoutFiles().Plus(strings.Fields(c.Tool.Text)...).String()) + " < %s"
}

// Check returns the command that has Fixpoint judge the file, and so fails on a miscompile too.
func (c Command) Check() string {
	flags := []string{"--target", c.String()}
	if c.ordered() {
		flags = append(flags, "--orders", c.Order)
	}
	if c.FailOn != "" {
		flags = append(flags, "--fail-on", c.FailOn)
	}
	return "fixpoint check %s " + escape(toolcmd.Quote(flags...))
}

// ordered reports whether the order lies in the command rather than in the text.
func (c Command) ordered() bool {
	return c.Order != "" && c.Order != judge.Written && c.Order != judge.Permuted
}

func escape(line string) string {
	return strings.NewReplacer("%", "%%", "\n", " ", "\r", " ").Replace(line)
}

var runPattern = regexp.MustCompile(`(?m)^[ \t]*(?:;+|//|#)[ \t]*RUN:(.*)\n?`)

// Prepend returns text with c as its first line, and no other RUN line.
func Prepend(text []byte, c Command) []byte {
	comment := ";"
	text = Strip(text)
	switch format := irfile.FormatOf("", text); {
	case c.Tool.MLIR || format.IsMLIR():
		comment = "//"
	case format == irfile.MIR:
		comment = "#"
	}
	return slices.Concat([]byte(comment+" RUN: "+c.Line()+"\n"), text)
}

// Strip returns text without its RUN lines.
func Strip(text []byte) []byte {
	if !bytes.Contains(text, []byte("RUN:")) {
		return text // far quicker than the pattern
	}
	return runPattern.ReplaceAll(text, nil)
}

// ErrNone says that a file has no RUN line.
var ErrNone = errors.New("no RUN line")

// Read returns the commands of the RUN lines that are safe to run, in order. The text is untrusted: only opt,
// llc and mlir-opt from PATH and the built-in compiler are honoured, with options that load no code. The
// caller must have them confined. If there is no such line, the error is ErrNone or says why the first was refused.
func Read(text []byte) ([]Command, error) {
	var commands []Command
	refusal := ErrNone
	for _, line := range lines(text) {
		c, err := parse(line)
		if err == nil {
			commands = append(commands, c)
		} else if errors.Is(refusal, ErrNone) {
			refusal = fmt.Errorf("refusing the RUN line: %w; if you trust it, pass the command with --target", err)
		}
	}
	if len(commands) == 0 {
		return nil, refusal
	}
	return commands, nil
}

// lines returns the RUN lines, with those that end in a backslash joined to the next.
func lines(text []byte) (all []string) {
	pending := ""
	for line := range bytes.Lines(text) {
		if !bytes.Contains(line, []byte("RUN:")) {
			continue
		}
		if match := runPattern.FindSubmatch(line); match != nil {
			start, continued := strings.CutSuffix(pending+strings.TrimSpace(string(match[1])), `\`)
			if pending = start + " "; !continued {
				all, pending = append(all, start), ""
			}
		}
	}
	return all
}

// firstCommandPattern matches up to the first operator of the shell that is not quoted.
var firstCommandPattern = regexp.MustCompile(`^(?:2>&1|[^|&;'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")*(?:['"].*)?`)

func parse(line string) (Command, error) {
	words, err := shellquote.Split(firstCommandPattern.FindString(line))
	if err != nil {
		return Command{}, fmt.Errorf("it cannot be split into words (%w)", err)
	}
	for len(words) > 0 && (words[0] == "not" || words[0] == "--crash") {
		words = words[1:]
	}
	if words = withoutFiles(words); len(words) == 0 {
		return Command{}, errors.New("it names no command")
	}
	c := Command{Command: toolcmd.New(words[0], words[1:]...).WithoutFiles()}
	if len(words) > 1 && words[0] == "fixpoint" && words[1] == "check" {
		if c, err = parseCheck(words[2:]); err != nil {
			return Command{}, err
		}
	}
	return c, vet(c.Command)
}

// vet says why a command from an untrusted file must not be run even when it is confined, or returns nil.
func vet(c toolcmd.Command) error {
	switch {
	case c.Tool.InProcess:
		return nil // its options only choose among rules and passes, which are data
	case c.Unversioned() != c.Tool.Name || !c.Tool.Standard || strings.Contains(c.Program, "/"):
		return fmt.Errorf("%q is not opt, llc or mlir-opt from PATH", c.Program)
	}
	return c.LoadsCode()
}

// withoutFiles drops what names the input and the output, and undoes lit's escape.
func withoutFiles(words []string) (kept []string) {
	for i := 0; i < len(words); i++ {
		switch word := words[i]; {
		case word == "-o" || word == "<" || word == ">" || word == "2>":
			i++
		case word == "%s" || word == "-o-" || strings.HasPrefix(word, "<") || strings.HasPrefix(word, ">") || strings.HasPrefix(word, "2>"):
		default:
			kept = append(kept, strings.ReplaceAll(word, "%%", "%"))
		}
	}
	return kept
}

func parseCheck(flags []string) (c Command, err error) {
	c.Command = toolcmd.New(toolcmd.Builtin)
	for ; len(flags) > 0; flags = flags[2:] {
		switch {
		case len(flags) > 1 && flags[0] == "--target":
			if c.Command, err = toolcmd.Split(flags[1]); err != nil {
				return c, err
			}
		case len(flags) > 1 && flags[0] == "--orders":
			c.Order = flags[1]
		case len(flags) > 1 && flags[0] == "--fail-on":
			c.FailOn = flags[1]
		default:
			return c, fmt.Errorf("%q is not --target, --orders or --fail-on with a value", flags[0])
		}
	}
	return c, nil
}
