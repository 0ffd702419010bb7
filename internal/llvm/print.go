package llvm

import (
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Print spells a module.
func Print(m *ir.Module) []byte {
	text := printWithoutUseLists(m)
	if len(m.UseLists) > 0 && crc32.ChecksumIEEE(text) == m.UseListsFor {
		text = append(text, "\n"+strings.Join(m.UseLists, "\n")+"\n"...)
	}
	return text
}

// PrintFunc spells one function for people to read, with its attributes and plain metadata in place.
func PrintFunc(f *ir.Func) string {
	p := &printer{module: &ir.Module{Funcs: []*ir.Func{f}}, inline: true}
	p.function(f)
	return string(p.b)
}

// PrintGlobal spells one variable or alias in the same way.
func PrintGlobal(g *ir.Global) string {
	p := &printer{module: &ir.Module{}, inline: true}
	p.variable(g)
	return string(p.b)
}

// FormatConst spells a constant without its type.
func FormatConst(v *ir.Value) string {
	p := &printer{module: &ir.Module{}, inline: true}
	p.value(v)
	return string(p.b)
}

type printer struct {
	b      []byte
	module *ir.Module
	// inline keeps attribute groups and plain tuples where they are used.
	inline bool
	locals localNames
	// addressed holds the numbering of functions that a blockaddress points into.
	addressed map[string]map[string]int32

	// intrinsics maps each one used to its declaration, or to "" if the module has one.
	intrinsics map[string]string
	groups     numbering
	tuples     numbering
}

// numbering gives numbers to texts that are printed at the end of the module.
type numbering struct {
	numbers map[string]int
	added   []string
	first   int
}

func (n *numbering) of(text string) int {
	number, ok := n.numbers[text]
	if !ok {
		number = n.first + len(n.added)
		n.numbers[text], n.added = number, append(n.added, text)
	}
	return number
}

func printWithoutUseLists(m *ir.Module) []byte {
	m = withGlobalsInSequence(m)
	p := &printer{module: m, intrinsics: map[string]string{}}
	p.groups.numbers, p.tuples.numbers = map[string]int{}, map[string]int{}
	for _, node := range m.Metadata {
		n, err := strconv.Atoi(node.Name[1:])
		if err == nil {
			p.tuples.numbers[node.Text], p.tuples.first = n, max(p.tuples.first, n+1)
		}
	}
	for _, f := range m.Funcs {
		if strings.HasPrefix(f.Name, intrinsicPrefix) {
			p.intrinsics[f.Name] = ""
		}
	}
	p.prologue()
	for _, f := range m.Funcs {
		p.paragraph()
		p.function(f)
	}
	p.epilogue()
	if len(p.b) > 1 && string(p.b[len(p.b)-2:]) == "\n\n" {
		return p.b[:len(p.b)-1]
	}
	return p.b
}

func (p *printer) put(parts ...string) {
	for _, part := range parts {
		p.b = append(p.b, part...)
	}
}

func (p *printer) int(n int) { p.b = strconv.AppendInt(p.b, int64(n), 10) }

func (p *printer) typ(t ir.Type) { p.b = t.AppendTo(p.b) }

// paragraph leaves one empty line after whatever has been printed.
func (p *printer) paragraph() {
	n := len(p.b)
	if n > 1 && p.b[n-2] != '\n' {
		p.put("\n")
	}
}

func (p *printer) prologue() {
	m := p.module
	for _, line := range [...][2]string{
		{"source_filename", m.SourceName}, {"target datalayout", m.DataLayout}, {"target triple", m.Triple},
	} {
		if line[1] != "" {
			p.put(line[0], ` = "`, line[1], "\"\n")
		}
	}
	p.paragraph()
	for _, t := range m.Types {
		p.typeDefinition(t)
	}
	p.paragraph()
	p.extraLines(false)
	for _, g := range m.Globals {
		p.variable(g)
	}
}

func (p *printer) epilogue() {
	for _, name := range slices.Sorted(maps.Keys(p.intrinsics)) {
		declaration := p.intrinsics[name]
		if declaration != "" && !p.module.BareIntrinsics {
			p.paragraph()
			p.put(declaration)
		}
	}
	p.paragraph()
	for i, attrs := range p.groups.added {
		p.put("attributes #", strconv.Itoa(i), " = {", attrs, " }\n")
	}
	p.paragraph()
	for _, node := range p.module.Metadata {
		p.put(node.Name, " = ", node.Text, "\n")
	}
	for i, text := range p.tuples.added {
		p.put("!", strconv.Itoa(p.tuples.first+i), " = ", text, "\n")
	}
	p.paragraph()
	p.extraLines(true)
}

// extraLines prints summary entries apart from the rest, since they must follow what they describe.
func (p *printer) extraLines(summary bool) {
	for _, line := range p.module.Extra {
		if strings.HasPrefix(line, "^") == summary {
			p.put(line, "\n")
		}
	}
	p.paragraph()
}

func (p *printer) typeDefinition(t ir.Type) {
	p.put(t.Name(), " = type ")
	if t.Kind() == ir.StructKind {
		p.b = t.AppendBody(p.b)
	} else {
		p.put("opaque")
	}
	p.put("\n")
}

func (p *printer) variable(g *ir.Global) {
	p.put("@", g.Name, " =")
	if g.Init == nil && !isExternal(g) {
		p.put(" external")
	}
	p.attrs(g.Lead)
	p.put(" ", g.Keyword, " ")
	p.typ(g.Type)
	switch {
	case g.Init == nil:
	case g.Keyword != "alias" && g.Keyword != "ifunc":
		p.put(" ")
		p.value(g.Init)
	case g.Init.Kind == ir.ConstExpr && g.Init.Def.Code != ir.Select:
		p.put(", ")
		p.value(g.Init)
	default:
		p.put(", ")
		p.typedValue(g.Init)
	}
	for _, item := range g.Trail {
		p.put(", ", string(item))
	}
	p.attachments(", ", g.Meta)
	p.functionAttrs(g.Attrs)
	p.put("\n")
}

// appendAttrs puts a space before each attribute.
func appendAttrs(b []byte, attrs ir.Attrs) []byte {
	for _, a := range attrs {
		b = append(append(b, ' '), a...)
	}
	return b
}

func (p *printer) attrs(attrs ir.Attrs) { p.b = appendAttrs(p.b, attrs) }

func needsGroup(a ir.Attr) bool { return a[0] == '"' || strings.Contains(a.Name(), "=") }

// functionAttrs makes a group of a list that would be long to repeat.
func (p *printer) functionAttrs(attrs ir.Attrs) {
	const longestInPlace = 3
	if p.inline || len(attrs) <= longestInPlace && !slices.ContainsFunc(attrs, needsGroup) {
		p.attrs(attrs)
		return
	}
	start := len(p.b)
	for _, a := range attrs {
		name := a.Name()
		if name == "align" || name == "alignstack" {
			p.put(" ", name, "=", a.Arg())
		} else {
			p.put(" ", string(a))
		}
	}
	number := p.groups.of(string(p.b[start:]))
	p.b = append(p.b[:start], " #"...)
	p.int(number)
}

func (p *printer) attachments(separator string, attachments ir.Attachments) {
	for _, a := range attachments {
		if a.IsKeyword() {
			continue
		}
		p.put(separator, "!", a.Kind, " ")
		if !p.inline && strings.HasPrefix(a.Node, "!{") {
			p.put("!")
			p.int(p.tuples.of(a.Node))
		} else {
			p.put(a.Node)
		}
	}
}

// withGlobalsInSequence closes the gaps between numbered globals, which LLVM 18 and older refuse.
func withGlobalsInSequence(m *ir.Module) *ir.Module {
	renamed := map[string]string{}
	next := 0
	visit := func(name string) {
		if isNumber(name) {
			number := strconv.Itoa(next)
			if number != name {
				renamed[name] = number
			}
			next++
		}
	}
	for _, g := range m.Globals {
		visit(g.Name)
	}
	for _, f := range m.Funcs {
		visit(f.Name)
	}
	if len(renamed) == 0 {
		return m
	}
	m = m.Clone()
	Rename(m, func(old string) string {
		name, ok := renamed[old]
		if ok {
			return name
		}
		return old
	})
	return m
}
