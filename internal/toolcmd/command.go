// Package toolcmd is a compiler's command line, parsed once: its tool, its options, its passes and its machine.
package toolcmd

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// InputFile stands for the input in a command line.
const InputFile = "{}"

// Command is a command line. Its methods return changed copies.
type Command struct {
	Tool Tool
	// Program is the first word, as it was written.
	Program string
	Options []Option
}

// Option is one word of a command line, with the next if that is its value.
type Option []string

// Name has no dashes. It is empty for a word that is no option.
func (o Option) Name() string {
	if !strings.HasPrefix(o[0], "-") {
		return ""
	}
	name, _, _ := strings.Cut(strings.TrimLeft(o[0], "-"), "=")
	return name
}

// Value is empty for a switch.
func (o Option) Value() string {
	_, value, _ := strings.Cut(strings.Join(o, "="), "=")
	return value
}

// Is reports whether the option has one of the names.
func (o Option) Is(names ...string) bool { return slices.Contains(names, o.Name()) }

// takes reports whether a word that follows the option is its value.
func (o Option) takes(word string) bool {
	if len(o) > 1 || o.Name() == "" || strings.Contains(o[0], "=") {
		return false
	}
	return o.Is("o", "mattr") || !strings.HasPrefix(word, "-") && word != InputFile && !o.Is("S")
}

// Split reads a command as a user types it. Quotes are honoured, and nothing else of the shell.
func Split(line string) (Command, error) {
	words, err := shellquote.Split(line)
	if err != nil {
		return Command{}, fmt.Errorf("target %q: %w", line, err)
	}
	if len(words) == 0 {
		return Command{}, errors.New("the target is empty: name a compiler, such as builtin or 'opt -O2'")
	}
	return New(words[0], words[1:]...), nil
}

// New returns the command of a program and its arguments. The tool is known by the program's name.
func New(program string, arguments ...string) Command {
	return Command{Tool: toolNamed(program), Program: program}.Plus(arguments...)
}

// Plus returns the command with more arguments.
func (c Command) Plus(arguments ...string) Command {
	c.Options = slices.Clone(c.Options)
	for _, word := range arguments {
		last := len(c.Options) - 1
		if last >= 0 && c.Options[last].takes(word) {
			c.Options[last] = Option{c.Options[last][0], word}
		} else {
			c.Options = append(c.Options, Option{word})
		}
	}
	return c
}

// With returns the same program with other options.
func (c Command) With(options ...Option) Command {
	c.Options = options
	return c
}

// Where returns the command with only the options that keep accepts.
func (c Command) Where(keep func(Option) bool) Command {
	return c.With(slices.DeleteFunc(slices.Clone(c.Options), func(o Option) bool { return !keep(o) })...)
}

// Only returns the command with only the named options.
func (c Command) Only(names ...string) Command {
	return c.Where(func(o Option) bool { return o.Is(names...) })
}

// Without returns the command less the named options.
func (c Command) Without(names ...string) Command {
	return c.Where(func(o Option) bool { return !o.Is(names...) })
}

// WithoutFiles drops what names the input and the output of one of LLVM's tools, since Fixpoint supplies those.
func (c Command) WithoutFiles() Command {
	return c.Where(func(o Option) bool {
		return !c.Tool.Standard || o[0] != InputFile && o[0] != "-" && !o.Is("o", "S", "disable-output")
	})
}

// Calling returns a code generator's command with only the options that may change a calling convention.
func (c Command) Calling() Command {
	return c.Only("mtriple", "march", "mcpu", "mattr", "target-abi", "float-abi", "aarch64-sve-vector-bits-min", "riscv-v-vector-bits-min")
}

// Has reports whether one of the named options is given.
func (c Command) Has(names ...string) bool { return len(c.Only(names...).Options) > 0 }

// Value returns the value of the last of the named options, or "".
func (c Command) Value(names ...string) string {
	given := c.Only(names...).Options
	if len(given) > 0 {
		return given[len(given)-1].Value()
	}
	return ""
}

// Triple returns the machine that the command names in place of its input's, or "".
func (c Command) Triple() string {
	if c.Has("mtriple") {
		return c.Value("mtriple")
	}
	return c.Value("march")
}

var tripleLine = regexp.MustCompile(`^\s*target\s+triple\s*=\s*"([^"]*)"`)

// TripleOf returns the triple that a module's text names, or "".
func TripleOf(module []byte) string {
	for line := range bytes.Lines(module) {
		if !bytes.Contains(line, []byte("triple")) {
			continue // far quicker than the pattern
		}
		match := tripleLine.FindSubmatch(line)
		if match != nil {
			return string(match[1])
		}
	}
	return ""
}

// TripleFor returns the machine that the command or else its input names, or "".
func (c Command) TripleFor(input []byte) string { return cmp.Or(c.Triple(), TripleOf(input)) }

// Arguments returns the words after the program.
func (c Command) Arguments() []string { return slices.Concat(c.Options...) }

// String spells the command so that [Split] and a shell read it back.
func (c Command) String() string { return Quote(append([]string{c.Program}, c.Arguments()...)...) }

var plainWord = regexp.MustCompile(`^[-\w+=,./:@]+$`)

// Quote joins words for a shell. It quotes whole words, which reads better than the library's backslashes.
func Quote(words ...string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}
