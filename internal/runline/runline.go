// Package runline writes the `; RUN:` line that says how a test file is compiled. Package lit reads it.
package runline

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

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
	if c.Ordered() || !c.Tool.Standard {
		return c.Check()
	}
	return escape(c.WithoutFiles().Plus(strings.Fields(c.Tool.Text)...).String()) + " < %s"
}

// Check returns the line that has Fixpoint judge the file, and so fails on a miscompile too.
func (c Command) Check() string { return "fixpoint check %s " + escape(c.checkFlags()) }

// CheckFile is Check for a shell.
func (c Command) CheckFile(file string) string {
	return "fixpoint check " + toolcmd.Quote(file) + " " + c.checkFlags()
}

func (c Command) checkFlags() string {
	flags := []string{"--target", c.String()}
	if c.Ordered() {
		flags = append(flags, "--orders", c.Order)
	}
	if c.FailOn != "" {
		flags = append(flags, "--fail-on", c.FailOn)
	}
	return toolcmd.Quote(flags...)
}

// Ordered reports whether the order lies in the command rather than in the text.
func (c Command) Ordered() bool {
	return c.Order != "" && c.Order != judge.Written && c.Order != judge.Permuted
}

func escape(line string) string {
	return strings.NewReplacer("%", "%%", "\n", " ", "\r", " ").Replace(line)
}

var runPattern = regexp.MustCompile(`(?m)^[ \t]*(?:;+|//|#)[ \t]*RUN:(.*)\n?`)

// Prepend returns text with c as its first line, and no other RUN line.
func Prepend(text []byte, c Command) []byte {
	text = Strip(text)
	return append(c.Heading(text, []string{c.Line()}, ""), text...)
}

// Heading returns the comments that start a test of a program: the RUN lines, and then the lines of the notes.
func (c Command) Heading(program []byte, runs []string, notes string) (heading []byte) {
	comment := ";"
	switch format := irfile.FormatOf("", program); {
	case c.Tool.MLIR || format.IsMLIR():
		comment = "//"
	case format == irfile.MIR:
		comment = "#"
	}
	for _, line := range runs {
		heading = fmt.Appendf(heading, "%s RUN: %s\n", comment, line)
	}
	for line := range strings.Lines(strings.ReplaceAll(notes, "RUN:", "RUN :")) {
		heading = fmt.Appendf(heading, "%s %s\n", comment, strings.TrimSuffix(line, "\n"))
	}
	return heading
}

// Strip returns text without its RUN lines.
func Strip(text []byte) []byte {
	if !bytes.Contains(text, []byte("RUN:")) {
		return text // far quicker than the pattern
	}
	return runPattern.ReplaceAll(text, nil)
}
