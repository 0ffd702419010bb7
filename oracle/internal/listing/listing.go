// Package listing cuts what a compiler prints into functions, and tells a change from a mere renumbering. It works on
// the text, so it takes any machine and any dialect, and costs little where two outputs agree.
package listing

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Function is the text of one function. The one with no name holds what lies outside all functions.
type Function struct {
	Name     string
	text     string
	language language
}

// Code is a function without what is no part of its meaning, such as comments and debug information.
type Code struct {
	Lines []string
	// Instructions holds those of the lines that are executed, and Opcodes the operation of each.
	Instructions, Opcodes []string
	// Assembly says that the instructions are for an assembler.
	Assembly bool
	// numbered is the text with its local names numbered in order.
	numbered string
}

// Equal reports whether the two differ only in the names of labels and values.
func (c Code) Equal(other Code) bool { return c.numbered == other.numbered }

// Digest is the same for code that is equal.
func (c Code) Digest() uint64 { return xxhash.Sum64String(c.numbered) }

type language interface {
	code(f Function) Code
	// context is the text outside a function on which its meaning depends.
	context() string
}

// Code reads the function. That of the zero Function is empty.
func (f Function) Code() Code {
	if f.language == nil {
		return Code{}
	}
	return f.language.code(f)
}

// Identical is a quick test that is true for most functions whose code is equal.
func (f Function) Identical(other Function) bool {
	return f.language != nil && other.language != nil && f.text == other.text && f.language.context() == other.language.context()
}

// Read returns the functions of an output in order, and last what is outside them.
func Read(output []byte, mlir, machineCode bool) []Function {
	switch text := string(output); {
	case mlir:
		return readMLIR(text)
	case !machineCode:
		return readLLVM(text)
	case strings.HasPrefix(text, "---"):
		return readMIR(text)
	default:
		return readAssembly(text)
	}
}

// cut gives each line to a function. begins names the function that starts at a line, and ends is asked about that line
// and each after it.
func cut(text string, l language, begins func(line string) (string, bool), ends func(first, line string) bool) (all []Function) {
	var outside strings.Builder
	name, first, start, end := "", "", -1, 0
	for line := range strings.Lines(text) {
		if start < 0 {
			var ok bool
			name, ok = begins(line)
			if ok {
				first, start = line, end
			}
		}
		end += len(line)
		switch {
		case start < 0:
			outside.WriteString(line)
		case ends(first, line) || end == len(text):
			all, start = append(all, Function{name, text[start:end], l}), -1
		}
	}
	return append(all, Function{"", outside.String(), l})
}

func isNameByte(c byte) bool {
	return c == '_' || c == '.' || c == '$' || c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80
}

// replaceNames passes each name of a line through replace, with the sigil in front of it if it is one of these.
func replaceNames(line, sigils string, replace func(string) string) string {
	var b strings.Builder
	for i := 0; i < len(line); {
		end := i + 1
		if isNameByte(line[i]) || strings.IndexByte(sigils, line[i]) >= 0 {
			for end < len(line) && isNameByte(line[end]) {
				end++
			}
			b.WriteString(replace(line[i:end]))
		} else {
			b.WriteByte(line[i])
		}
		i = end
	}
	return b.String()
}

// number joins the lines, with each name that is local replaced by its place among those.
func number(lines []string, sigils string, isLocal func(string) bool) string {
	numbers := map[string]string{}
	return replaceNames(strings.Join(lines, "\n"), sigils, func(name string) string {
		if !isLocal(name) {
			return name
		}
		if numbers[name] == "" {
			numbers[name] = "\x00" + strconv.Itoa(len(numbers))
		}
		return numbers[name]
	})
}

func firstWord(line string) string {
	line = strings.TrimSpace(line)
	return line[:strings.IndexAny(line+" ", " \t(<")]
}

// assigned returns what follows the results of an instruction.
func assigned(line string) string {
	_, rest, found := strings.Cut(line, " = ")
	if found && strings.HasPrefix(strings.TrimSpace(line), "%") {
		return rest
	}
	return line
}

func hasAnyPrefix(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}

// uncommented drops a comment, which starts a line or follows a blank outside quotes.
func uncommented(line, leader string) string {
	quoted := false
	for i := 0; i < len(line) && leader != ""; i++ {
		quoted = quoted != (line[i] == '"')
		if !quoted && strings.HasPrefix(line[i:], leader) && (i == 0 || line[i-1] == ' ' || line[i-1] == '\t') {
			line = line[:i]
		}
	}
	return strings.TrimRight(line, " \t\n")
}
