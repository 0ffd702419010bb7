package listing

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/llvm"
)

// LLVM marks each function in a comment, for every machine. The marks take in its constants and jump tables.
const (
	beginMark = " -- Begin function "
	endMark   = " -- End function"
)

type assembly struct {
	commentLeader string
	// private holds the program's own symbols that are spelled like labels, such as .L.str.
	private map[string]bool
}

// tableSection matches the start of debug information and the like, which follow from the code and are full of its labels.
var tableSection = regexp.MustCompile(`^\.section "?(?:\.(?:debug|note|gcc_except_table|stack_sizes|llvm_stackmaps)|__DWARF|__LLVM_STACKMAPS|__TEXT,__gcc_except_tab)`)

// assignment matches what LLVM prints in place of .set from 21 on. Hexagon's instructions assign too, but to registers.
var assignment = regexp.MustCompile(`^(?:"[^"]*"|[\w.$]*[A-Z_][\w.$]*|[a-z][a-z.$]{2,}[\w.$]*) = [^(]*$`)

func readAssembly(text string) []Function {
	a := assembly{private: map[string]bool{}}
	for line := range strings.Lines(text) {
		rest, found := strings.CutPrefix(line, "\t.type\t.L")
		if found {
			name, _, _ := strings.Cut(rest, ",")
			a.private[".L"+name] = true
		}
	}
	before, _, found := strings.Cut(text, beginMark)
	if found {
		a.commentLeader = before[strings.LastIndexAny(before, " \t\n")+1:]
	}
	return cut(text, a, func(line string) (string, bool) {
		_, name, found := strings.Cut(line, beginMark)
		return llvm.SpellName(strings.TrimSpace(name)), found
	}, func(_, line string) bool { return strings.Contains(line, endMark) })
}

func (assembly) context() string { return "" }

func isData(directive string) bool {
	return strings.HasSuffix(directive, "byte") || strings.HasSuffix(directive, "word") || slices.Contains([]string{
		".short", ".half", ".long", ".quad", ".zero", ".space", ".ascii", ".asciz", ".int8", ".int16", ".int32", ".int64",
	}, directive)
}

func (a assembly) code(f Function) (c Code) {
	c.Assembly = true
	var lines []string
	labels, used := map[string]bool{}, map[string]bool{}
	inTables := false
	for line := range strings.Lines(f.text) {
		line = strings.Join(strings.Fields(uncommented(line, a.commentLeader)), " ")
		word := firstWord(line)
		if word == ".section" || word == ".text" || word == ".data" || word == ".bss" {
			inTables = tableSection.MatchString(line)
		}
		switch label, isLabel := strings.CutSuffix(line, ":"); {
		case line == "" || inTables:
			continue
		case isLabel:
			labels[label], lines = true, append(lines, line)
			continue
		case line[0] == '.' && !isData(word) || assignment.MatchString(line):
			continue
		case line[0] != '.' && word != "" && isNameByte(word[len(word)-1]) && f.Name != "":
			c.Instructions, c.Opcodes = append(c.Instructions, line), append(c.Opcodes, word)
		}
		lines = append(lines, "  "+line)
		replaceNames(line, "", func(name string) string {
			used[name], used[strings.TrimPrefix(name, "$")] = true, true
			return ""
		})
	}
	// A label of another function, such as that of a shared constant, is renumbered with this one's.
	isLocal := func(name string) bool {
		bare := strings.TrimPrefix(name, "$")
		return (labels[name] || labels[bare]) && f.Name != "" || strings.HasPrefix(bare, ".L") && !a.private[bare]
	}
	c.Lines = slices.DeleteFunc(lines, func(line string) bool {
		label, isLabel := strings.CutSuffix(line, ":")
		return isLabel && !used[label] && isLocal(label)
	})
	c.numbered = number(c.Lines, "", isLocal)
	return c
}
