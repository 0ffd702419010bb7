package llvm

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// rewriteTokens replaces each token of one kind in carried text.
func rewriteTokens(text string, kind tokenKind, replace func(token string) string) string {
	var b strings.Builder
	copied := 0
	for l := newLexer(text); l.tok.kind != endOfFile; l.next() {
		if l.tok.kind == kind {
			b.WriteString(text[copied:l.tok.start])
			b.WriteString(replace(l.tok.text))
			copied = l.tok.end
		}
	}
	return b.String() + text[copied:]
}

// Rename gives functions and globals new names, wherever they are mentioned. It edits the functions of m in
// place. Names are spelled as in [ir.Value.Name], and intrinsics keep theirs.
func Rename(m *ir.Module, newName func(old string) string) {
	r := renamer(func(old string) string {
		if strings.HasPrefix(old, intrinsicPrefix) {
			return old
		}
		return newName(old)
	})
	for _, g := range m.Globals {
		g.Trail, g.Init, g.Meta = r.trail(g.Trail, g.Name), r.constant(g.Init), r.attachments(g.Meta)
		g.Name = r(g.Name)
	}
	for _, f := range m.Funcs {
		f.Trail, f.Personality, f.Meta = r.trail(f.Trail, f.Name), r.constant(f.Personality), r.attachments(f.Meta)
		f.Name = r(f.Name)
		for op := range f.Ops() {
			op.Text, op.Meta = r.text(op.Text), r.attachments(op.Meta)
			for i, arg := range op.Args {
				if arg.IsConst() {
					op.SetArg(i, r.constant(arg))
				}
			}
		}
	}
	for i, line := range m.Extra {
		m.Extra[i] = r.text(line)
	}
	for i, node := range m.Metadata {
		m.Metadata[i].Text = r.text(node.Text)
	}
}

type renamer func(old string) string

func (r renamer) text(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return rewriteTokens(text, global, func(name string) string { return "@" + r(name) })
}

// attachments copies a list that it changes, since clones share it.
func (r renamer) attachments(list ir.Attachments) ir.Attachments {
	if !slices.ContainsFunc(list, func(a ir.Attachment) bool { return strings.Contains(a.Node, "@") }) {
		return list
	}
	list = slices.Clone(list)
	for i, a := range list {
		list[i].Node = r.text(a.Node)
	}
	return list
}

func (r renamer) trail(trail ir.Attrs, owner string) ir.Attrs {
	trail = slices.Clone(trail)
	for i, item := range trail {
		if item == "comdat" && r(owner) != owner {
			item = ir.Attr("comdat($" + owner + ")") // a bare comdat is named after its owner
		}
		trail[i] = ir.Attr(r.text(string(item)))
	}
	return trail
}

func (r renamer) constant(v *ir.Value) *ir.Value {
	if v == nil || v.Kind < ir.ConstSplat || v.Kind == ir.ConstBytes {
		return v
	}
	if v.Kind == ir.ConstExpr {
		renamed := ir.Expr(v.Def.Code, v.Type, r.constants(v.Def.Args)...)
		renamed.Def.CopyAction(v.Def)
		return renamed
	}
	renamed := &ir.Value{Kind: v.Kind, Type: v.Type, Name: v.Name, Elems: r.constants(v.Elems)}
	switch v.Kind {
	case ir.ConstGlobal:
		renamed.Name = r(v.Name)
	case ir.ConstText:
		renamed.Name = r.text(v.Name)
	}
	return renamed
}

func (r renamer) constants(values []*ir.Value) []*ir.Value {
	renamed := slices.Clone(values)
	for i, v := range values {
		renamed[i] = r.constant(v)
	}
	return renamed
}
