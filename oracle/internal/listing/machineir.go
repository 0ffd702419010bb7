package listing

import (
	"slices"
	"strings"
)

// machineIR is what llc prints when it is told to stop early.
type machineIR struct{}

func readMIR(text string) []Function {
	all := cut(text, machineIR{}, func(line string) (string, bool) {
		name, found := strings.CutPrefix(line, "name:")
		return strings.TrimSpace(name), found
	}, func(_, line string) bool { return line == "...\n" })
	all[len(all)-1].text = "" // only the input, printed again
	return all
}

func (machineIR) context() string { return "" }

func (machineIR) code(f Function) (c Code) {
	_, body, _ := strings.Cut(f.text, "\nbody:")
	for line := range strings.Lines(body) {
		line = uncommented(line, ";")
		if !strings.HasPrefix(line, "  ") || strings.TrimSpace(line) == "|" {
			continue
		}
		c.Lines = append(c.Lines, line[2:])
		operation := line
		_, rest, found := strings.Cut(line, " = ")
		if found {
			operation = rest
		}
		// Flags come first, and are in lower case.
		words := strings.Fields(operation)
		i := slices.IndexFunc(words, func(word string) bool { return isNameByte(word[0]) && word != strings.ToLower(word) })
		if i >= 0 && !strings.HasSuffix(words[0], ":") {
			c.Instructions, c.Opcodes = append(c.Instructions, line), append(c.Opcodes, words[i])
		}
	}
	c.numbered = number(c.Lines, "%", func(name string) bool { return len(name) > 1 && name[0] == '%' && name[1] >= '0' && name[1] <= '9' })
	return c
}
