package mlir

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// propertyMark starts the kinds in Meta that are properties. No name in MLIR can start so.
const propertyMark = "<"

// attributes appends a dictionary to meta, if one stands here.
func (p *parser) attributes(meta ir.Attachments) ir.Attachments {
	if !p.accept("{") {
		return meta
	}
	p.list("}", func() {
		var a ir.Attachment
		if p.at(`"`) {
			a.Kind = p.quoted()
		} else {
			a.Kind = p.word("an attribute")
		}
		if p.accept("=") {
			a.Node = p.until(",}")
		}
		meta = append(meta, a)
	})
	return meta
}

func (p *parser) properties() (meta ir.Attachments) {
	if !p.accept("<") {
		return nil
	}
	meta = p.attributes(nil)
	p.expect(">")
	for i := range meta {
		meta[i].Kind = propertyMark + meta[i].Kind
	}
	return meta
}

func (p *parser) location(meta ir.Attachments) ir.Attachments {
	if !p.at("loc(") {
		return meta
	}
	p.advance(len("loc"))
	return append(meta, ir.Attachment{Kind: ir.Location, Node: "loc" + p.balanced()})
}

// take removes an attribute or property from meta and returns its value.
func take(meta *ir.Attachments, name string) (value string, found bool) {
	i := slices.IndexFunc(*meta, func(a ir.Attachment) bool { return strings.TrimPrefix(a.Kind, propertyMark) == name })
	if i < 0 {
		return "", false
	}
	value, *meta = (*meta)[i].Node, slices.Delete(slices.Clone(*meta), i, i+1)
	return value, true
}

func setAttribute(op *ir.Op, name, value string) {
	op.Meta = append(op.Meta, ir.Attachment{Kind: name, Node: value})
}
