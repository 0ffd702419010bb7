package llvm

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// item is one thing at the top level of a module.
type item struct {
	// name has its sigil.
	name string
	// essential items matter even when nothing mentions them.
	essential bool
	print     func(*printer)
}

func itemsOf(m *ir.Module) []item {
	var items []item
	for _, t := range m.Types {
		items = append(items, item{t.Name(), false, func(p *printer) { p.typeDefinition(t) }})
	}
	for _, g := range m.Globals {
		items = append(items, item{"@" + g.Name, g.Init != nil, func(p *printer) {
			p.variable(g)
			p.implicitComdat(g.Name, g.Trail)
		}})
	}
	for _, f := range m.Funcs {
		items = append(items, item{"@" + f.Name, !f.IsDeclaration(), func(p *printer) {
			p.function(f)
			p.implicitComdat(f.Name, f.Trail)
		}})
	}
	for _, node := range m.Metadata {
		items = append(items, item{node.Name, !isNumber(node.Name[1:]), func(p *printer) { p.put(node.Name, " ", node.Text) }})
	}
	for _, line := range m.Extra {
		if !strings.ContainsAny(line[:1], "$^") {
			items = append(items, item{"", true, func(p *printer) { p.put(line) }})
		}
	}
	return items
}

func (p *printer) implicitComdat(owner string, trail ir.Attrs) {
	if slices.Contains(trail, "comdat") {
		p.put("$", owner)
	}
}

// mentions calls visit with each name that the item refers to. A local that is named like a type counts.
func (it item) mentions(p *printer, types map[string]bool, visit func(name string)) {
	p.b = p.b[:0]
	it.print(p)
	defined := false
	for l := newLexer(string(p.b)); l.tok.kind != endOfFile; l.next() {
		kind := l.tok.kind
		if kind != global && kind != comdat && kind != meta && kind != local {
			continue
		}
		name := l.src[l.tok.start:l.tok.end]
		if l.src[l.tok.start+1] == '"' {
			name = name[:1] + l.tok.text
		}
		if name == it.name && !defined {
			defined = true
		} else if kind != local || types[name] {
			visit(name)
		}
	}
}

func typeNames(m *ir.Module) map[string]bool {
	names := make(map[string]bool, len(m.Types))
	for _, t := range m.Types {
		names[t.Name()] = true
	}
	return names
}

// Mentions returns every `@global`, `!7`, `$comdat` and `%type` that something in m refers to.
func Mentions(m *ir.Module) map[string]bool {
	mentioned := map[string]bool{}
	p, types := &printer{module: m, inline: true}, typeNames(m)
	for _, it := range itemsOf(m) {
		it.mentions(p, types, func(name string) { mentioned[name] = true })
	}
	return mentioned
}

// Prune drops the declarations, types, comdats and numbered metadata that no definition and no named metadata
// needs. It leaves the functions themselves untouched, so m may be a shallow clone.
func Prune(m *ir.Module) { keepNeeded(m, func(it item) bool { return it.essential }) }

// keepNeeded drops whatever the roots do not refer to, directly or not.
func keepNeeded(m *ir.Module, isRoot func(item) bool) {
	var queue []item
	waiting := map[string]item{}
	for _, it := range itemsOf(m) {
		if isRoot(it) {
			queue = append(queue, it)
		} else {
			waiting[it.name] = it
		}
	}
	comdats := map[string]bool{}
	p, types := &printer{module: m, inline: true}, typeNames(m)
	for i := 0; i < len(queue); i++ {
		queue[i].mentions(p, types, func(name string) {
			it, ok := waiting[name]
			if ok {
				delete(waiting, name)
				queue = append(queue, it)
			} else if name[0] == '$' {
				comdats[name] = true
			}
		})
	}
	unneeded := func(name string) bool {
		_, ok := waiting[name]
		return ok
	}
	m.Types = slices.DeleteFunc(m.Types, func(t ir.Type) bool { return unneeded(t.Name()) })
	m.Globals = slices.DeleteFunc(m.Globals, func(g *ir.Global) bool { return unneeded("@" + g.Name) })
	m.Funcs = slices.DeleteFunc(m.Funcs, func(f *ir.Func) bool { return unneeded("@" + f.Name) })
	m.Metadata = slices.DeleteFunc(m.Metadata, func(node ir.Metadata) bool { return unneeded(node.Name) })
	m.Extra = slices.DeleteFunc(m.Extra, func(line string) bool {
		return strings.HasPrefix(line, "$") && !comdats["$"+newLexer(line).tok.text]
	})
}
