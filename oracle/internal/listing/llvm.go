package listing

import (
	"regexp"
	"strings"
)

type llvmText struct{ definitions }

var (
	symbolPattern = regexp.MustCompile(`@("[^"]*"|[-\w$.]+)`)
	debugPattern  = regexp.MustCompile(`,? !(?:dbg|DIAssignID) !\d+`)
)

func symbol(line string) string { return strings.TrimPrefix(symbolPattern.FindString(line), "@") }

func readLLVM(text string) []Function {
	l := &llvmText{}
	all := cut(text, l, func(line string) (string, bool) {
		if !strings.HasPrefix(line, "define ") {
			return "", false
		}
		return symbol(line), true
	}, func(_, line string) bool { return line[0] == '}' })
	l.definitions = readDefinitions(all[len(all)-1].text, "#", "!", "%")
	return all
}

// spelled replaces the numbers of attribute groups and metadata by what they stand for, to some depth.
func (l *llvmText) spelled(text string, depth int) string {
	const longest = 1000
	return replaceNames(text, "#!", func(name string) string {
		value, defined := l.values[name]
		switch {
		case !defined:
			return name
		case depth == 0 || len(text) > longest && name[0] == '!':
			return "!_"
		}
		return l.spelled(value, depth-1)
	})
}

func (l *llvmText) code(f Function) (c Code) {
	var forNumbering []string
	for line := range strings.Lines(f.text) {
		line = uncommented(line, ";")
		if line == "" || f.Name == "" && line[0] != '@' || strings.HasPrefix(line, "    #dbg_") || strings.Contains(line, "call void @llvm.dbg.") {
			continue
		}
		if strings.Contains(line, "!") {
			line = debugPattern.ReplaceAllString(line, "")
		}
		line = l.spelled(line, 2)
		c.Lines = append(c.Lines, line)
		label, isLabel := strings.CutSuffix(line, ":")
		if isLabel {
			line = "%" + label + ":"
		} else if len(line) > 2 && line[:2] == "  " && isNameByte(strings.TrimPrefix(line[2:]+" ", "%")[0]) || strings.HasPrefix(line, `  %"`) {
			c.Instructions, c.Opcodes = append(c.Instructions, line), append(c.Opcodes, llvmOpcode(assigned(line)))
		}
		forNumbering = append(forNumbering, line)
	}
	c.numbered = number(forNumbering, "%", func(name string) bool { return name[0] == '%' && l.values[name] == "" })
	return c
}

// llvmOpcode names a call of an intrinsic after the intrinsic, without its types.
func llvmOpcode(instruction string) string {
	word := firstWord(instruction)
	if word != "call" && !strings.HasSuffix(word, "tail") {
		return word
	}
	intrinsic, ok := strings.CutPrefix(symbol(instruction), "llvm.")
	if ok {
		return typeSuffixes.ReplaceAllString(intrinsic, "")
	}
	return "call"
}

var typeSuffixes = regexp.MustCompile(`(?:\.(?:nx)?(?:v\d+)?(?:[ifp]|bf)\d+)+$`)
