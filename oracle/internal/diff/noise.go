package diff

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// localName matches a value or a label of IR, or a label of assembly. One more instruction renumbers all after it.
	localName = regexp.MustCompile(`%(?:\d|[-\w$.]+(?:\.|\d))[-\w$.]*|^[-\w$.]+:$|\.?L(?:BB|CPI|JTI|tmp)[\d_]+`)
	// decoration matches what only qualifies an instruction of LLVM IR: a flag, an attribute, or attached metadata.
	decoration = regexp.MustCompile(` (?:nuw|nsw|nneg|exact|disjoint|samesign|inbounds|nusw|fast|nnan|ninf|nsz|arcp|contract|afn|reassoc|tail|` +
		`noundef|nonnull|nocapture|readonly|writeonly|readnone|noalias|returned|writable|nofree|dead_on_\w+|dso_local|(?:local_)?unnamed_addr)\b|` +
		` (?:captures|range|initializes|dereferenceable\w*|nofpclass)\((?:[^()]|\([^()]*\))*\)|,? align \d+|,? ![a-z][\w.]* (?:distinct )?!.*$|` +
		` \{ [a-z"][^{}]*(?:[a-z")]) \}(?: \{)?$`)
	decorationName = regexp.MustCompile(`![a-z][\w.]*|"[^"]*"=?|\b[a-z_]{3,}\b`)
	arguments      = regexp.MustCompile(`\((?:[^()]|\([^()]*\))*\)|=?"[^"]*"(?:[^=]|$)|!\{.*?\}|distinct`)
	digits         = regexp.MustCompile(`-?\b(?:0x[0-9a-fA-F]+|\d+)\b`)
)

func (c *Code) lines() []string { return strings.Split(strings.TrimSuffix(c.Text, "\n"), "\n") }

func (c *Code) each(edit func(line string) string) (lines []string) {
	for _, line := range c.lines() {
		lines = append(lines, edit(line))
	}
	return lines
}

// unnumbered returns the lines without the names that renumbering changes. Assembly keeps its registers.
func (c *Code) unnumbered() []string { return c.each(c.withoutNames) }

func (c *Code) withoutNames(line string) string {
	return localName.ReplaceAllStringFunc(line, func(name string) string {
		if c.isAssembly && name[0] == '%' {
			return name
		}
		return "%"
	})
}

// bare also leaves the decorations out, and spells the rest in one way.
func (c *Code) bare() []string {
	if c.isAssembly {
		return c.unnumbered()
	}
	return c.each(func(line string) string { return c.withoutNames(respelled(decoration.ReplaceAllString(line, ""))) })
}

var (
	lifetimeSize   = regexp.MustCompile(`(@llvm\.lifetime\.[\w.]+\()i64 -?\d+, `)
	vectorConstant = regexp.MustCompile(`> <(\w+ [^<>]+)>`)
)

// respelled writes what releases print differently as the latest does.
func respelled(line string) string {
	return vectorConstant.ReplaceAllStringFunc(lifetimeSize.ReplaceAllString(line, "$1"), func(constant string) string {
		lanes := slices.Compact(strings.Split(vectorConstant.FindStringSubmatch(constant)[1], ", "))
		if len(lanes) > 1 {
			return constant
		}
		return "> splat (" + lanes[0] + ")"
	})
}

// decorations names each of them, without its arguments.
func (c *Code) decorations() (names []string) {
	for _, line := range c.lines() {
		for _, text := range decoration.FindAllString(line, -1) {
			names = append(names, decorationName.FindAllString(arguments.ReplaceAllString(text, " "), -1)...)
		}
	}
	return names
}

// rearrangement says how a function differs that has the same operations as before, and as many of each decoration.
func (f Function) rearrangement() string {
	sorted := func(lines []string) []string { return slices.Sorted(slices.Values(lines)) }
	numberless := func(lines []string) []string {
		return sorted(strings.Split(digits.ReplaceAllString(strings.Join(lines, "\n"), "N"), "\n"))
	}
	before, after := f.Before.bare(), f.After.bare()
	switch {
	case f.Function == "" && f.After.Instructions == 0:
		return "other data"
	case slices.Equal(f.Before.unnumbered(), f.After.unnumbered()):
		return "the same instructions on other values"
	case slices.Equal(before, after):
		return "only spelling, or the values of attributes, alignments or metadata"
	case slices.Equal(sorted(before), sorted(after)):
		return "the same instructions in another order"
	case slices.Equal(numberless(before), numberless(after)):
		return "other constants or offsets"
	case !f.After.isAssembly:
		return "the same operations with other types or operands"
	case slices.Equal(f.Before.opcodes, f.After.opcodes):
		return "the same instructions with other registers or operands"
	}
	return "the same operations in another order or size, with other registers"
}
