package llvm

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// groupTable expands attribute groups once the text, which defines them last, has been read.
type groupTable struct {
	defined map[ir.Attr]ir.Attrs
	lists   []*ir.Attrs
	spelled []*ir.Op
}

// attribute reads one attribute or keyword with its argument.
func (p *parser) attribute() ir.Attr {
	start, kind := p.tok.start, p.tok.kind
	name := p.take()
	switch {
	case kind == quoted && p.accept("="):
		return ir.Attr(name + "=" + p.expectKind(quoted, "a string"))
	case kind != word:
	case name == "alignstack" && p.accept("="):
		return ir.Attr("alignstack(" + p.expectKind(number, "a number") + ")")
	case name == "align" && (p.accept("=") || p.tok.kind == number), name == "cc":
		return ir.Attr(name + " " + p.expectKind(number, "a number"))
	case p.is("=") && p.tok.start == p.prevEnd:
		p.next()
		p.carriedToken()
		return ir.Attr(p.since(start))
	case p.is("("):
		gap := p.tok.start != p.prevEnd
		arg := p.balanced()
		if gap {
			return ir.Attr(name + arg)
		}
		return ir.Attr(p.since(start))
	}
	return ir.Attr(name)
}

// paramAttrs reads the attributes between a type and its value.
func (p *parser) paramAttrs(needsValue bool) (attrs ir.Attrs) {
	for p.tok.kind == quoted || p.tok.kind == word && !p.atValue() && (!needsValue || !p.atLastWord()) {
		attrs = append(attrs, p.attribute())
	}
	return attrs
}

func isReturnAttr(a ir.Attr) bool {
	switch a.Name() {
	case "zeroext", "signext", "noext", "inreg", "noalias", "nonnull", "noundef", "dereferenceable",
		"dereferenceable_or_null", "align", "range", "nofpclass":
		return true
	}
	return a[0] == '"'
}

// leadingAttrs reads what stands before the return type of a function or call.
func (p *parser) leadingAttrs(set *ir.AttrSet) {
	for p.tok.kind == quoted || p.tok.kind == word && !p.atType() && !p.atUnknownReturnType() {
		a := p.attribute()
		if len(set.Ret) > 0 || isReturnAttr(a) {
			set.Ret = append(set.Ret, a)
		} else {
			set.Lead = append(set.Lead, a)
		}
	}
}

// functionAttrs appends attributes and groups to a list for as long as the next word is not something else.
func (p *parser) functionAttrs(list *ir.Attrs, somethingElse func() bool) {
	for p.tok.kind == quoted || p.tok.kind == group || p.tok.kind == word && !somethingElse() {
		if p.tok.kind == group {
			p.groups.lists = append(p.groups.lists, list)
		}
		*list = append(*list, p.attribute())
	}
}

// groupDefinition reads `#0 = { ... }`.
func (p *parser) groupDefinition() {
	name := ir.Attr(p.expectKind(group, "an attribute group such as #0"))
	p.expect("=")
	p.expect("{")
	if p.groups.defined == nil {
		p.groups.defined = map[ir.Attr]ir.Attrs{}
	}
	attrs := p.groups.defined[name]
	for p.tok.kind == word || p.tok.kind == quoted {
		attrs = append(attrs, p.attribute())
	}
	p.groups.defined[name] = slices.Clip(attrs)
	p.expect("}")
}

// expand treats a group that is never defined as empty, as LLVM does.
func (g *groupTable) expand() {
	for _, list := range g.lists {
		if len(*list) == 1 && (*list)[0][0] == '#' {
			*list = g.defined[(*list)[0]]
			continue
		}
		var attrs ir.Attrs
		for _, a := range *list {
			if a[0] == '#' {
				attrs = append(attrs, g.defined[a]...)
			} else {
				attrs = append(attrs, a)
			}
		}
		*list = slices.Clip(attrs)
	}
	for _, op := range g.spelled {
		op.Text = rewriteTokens(op.Text, group, func(name string) string {
			return withoutHoles(strings.TrimSpace(string(appendAttrs(nil, g.defined[ir.Attr(name)]))))
		})
	}
}

// attachment reads `!kind node`.
func (p *parser) attachment() ir.Attachment {
	kind := p.expectKind(meta, "metadata such as !range")
	return ir.Attachment{Kind: kind[1:], Node: p.metadata()}
}

// metadata reads a reference, a string, a tuple or a specialized node, and returns its text.
func (p *parser) metadata() string {
	start := p.tok.start
	p.accept("distinct")
	switch {
	case p.tok.kind == meta:
		if !isNumber(p.take()[1:]) {
			p.balanced()
		}
	case !p.accept("!"):
		p.expected("metadata")
	case p.tok.kind == quoted:
		p.next()
	default:
		p.balanced()
	}
	return p.since(start)
}

// isPlainTuple reports whether a node means the same in any module.
func isPlainTuple(text string) bool {
	if !strings.HasPrefix(text, "!{") {
		return false
	}
	for l := newLexer(text); l.tok.kind != endOfFile; l.next() {
		if l.tok.kind == meta || l.tok.kind == global || l.tok.kind == local {
			return false
		}
	}
	return true
}

// inlinePlainTuples puts nodes such as that of !range where they are attached.
func inlinePlainTuples(m *ir.Module) {
	plain := map[string]string{}
	for _, node := range m.Metadata {
		if isNumber(node.Name[1:]) && isPlainTuple(node.Text) {
			plain[node.Name] = node.Text
		}
	}
	if len(plain) == 0 {
		return
	}
	inline := func(attachments ir.Attachments) {
		for i, a := range attachments {
			text, ok := plain[a.Node]
			if ok {
				attachments[i].Node = text
			}
		}
	}
	for _, g := range m.Globals {
		inline(g.Meta)
	}
	for _, f := range m.Funcs {
		inline(f.Meta)
		for op := range f.Ops() {
			inline(op.Meta)
		}
	}
}
