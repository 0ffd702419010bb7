package listing

import (
	"fmt"
	"regexp"
	"strings"
)

type mlirText struct{ definitions }

// mlirFunction matches the start of a function of any dialect, in custom form.
var mlirFunction = regexp.MustCompile(`^\s*\w+\.func\w* [^@]*@.*\{\s*$`)

func readMLIR(text string) []Function {
	l := &mlirText{}
	seen := map[string]int{}
	all := cut(text, l, func(line string) (string, bool) {
		if !strings.Contains(line, ".func") || !mlirFunction.MatchString(line) {
			return "", false
		}
		name := symbol(line)
		seen[name]++
		if seen[name] > 1 { // in another nested module
			name = fmt.Sprintf("%s (%d)", name, seen[name])
		}
		return name, true
	}, func(first, line string) bool {
		return strings.HasPrefix(line, first[:len(first)-len(strings.TrimLeft(first, " "))]+"}")
	})
	l.definitions = readDefinitions(all[len(all)-1].text, "#", "!")
	return all
}

// spelled replaces aliases by what they stand for, to some depth.
func (l *mlirText) spelled(text string, depth int) string {
	return replaceNames(text, "#!", func(name string) string {
		value, ok := l.values[name]
		if ok && depth > 0 {
			return l.spelled(value, depth-1)
		}
		return name
	})
}

func (l *mlirText) code(f Function) (c Code) {
	for line := range strings.Lines(f.text) {
		line = uncommented(line, "//")
		trimmed := strings.TrimSpace(line)
		if trimmed == "" || f.Name == "" && (hasAnyPrefix(line, "#", "!") || trimmed == "module {" || trimmed == "}") {
			continue
		}
		if (len(c.Lines) > 0 || f.Name == "") && !hasAnyPrefix(trimmed, "}", "^") {
			c.Instructions, c.Opcodes = append(c.Instructions, line), append(c.Opcodes, strings.Trim(firstWord(assigned(line)), `"`))
		}
		c.Lines = append(c.Lines, l.spelled(line, 2))
	}
	c.numbered = number(c.Lines, "%^", func(name string) bool { return name[0] == '%' || name[0] == '^' })
	return c
}
