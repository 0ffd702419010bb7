package mlir

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
)

// The types of a carried operation's values are guessed from the habits of custom syntax, until a use spells them.
// The operation prints as it was read whatever they are, so a wrong guess only spoils an edit that replaces the value.

// Untyped is the type of a value for which there is no guess.
func Untyped() ir.Type { return ir.OpaqueType("none") }

// reread runs a parser of types on some other text, and reports whether that went well.
func (p *parser) reread(text string, read func(*parser)) bool {
	inner := &parser{scanner: scanner{src: text}, aliases: p.aliases, types: p.types}
	inner.advance(0)
	return irfile.CatchSyntaxError(func() { read(inner) }) == nil
}

func (p *parser) typeAt(text string) (t ir.Type, ok bool) {
	ok = p.reread(text, func(inner *parser) { t = inner.parseType() })
	return t, ok
}

// typesAt reads the types with which some text starts, in parentheses or not.
func (p *parser) typesAt(text string) (types []ir.Type) {
	p.reread(text, func(inner *parser) {
		if inner.at("(") {
			types = inner.resultTypes()
		} else {
			types = inner.typeList()
		}
	})
	return types
}

// typesAfter reads the types that follow the last of some tokens.
func (p *parser) typesAfter(text string, all []piece, tokens ...string) []ir.Type {
	for _, one := range slices.Backward(all) {
		if slices.Contains(tokens, one.text) {
			return p.typesAt(text[one.end:])
		}
	}
	return nil
}

var (
	elementType  = regexp.MustCompile(`^(?:memref|tensor|vector)<(?:[\d?*]+x)*(\w+(?:<[^<>]*>)?)`)
	readsElement = regexp.MustCompile(`(?:load|\.extract|\.extractelement)$`)
	comparison   = regexp.MustCompile(`\.[if]?cmp[if]?$`)
	typedValues  = regexp.MustCompile(`\((` + operandHole + `(?: ?, ?` + operandHole + `)*) ?:`)
)

func (p *parser) guessResults(op *ir.Op, count int) []ir.Type {
	if count == 0 {
		return nil
	}
	name, all := Name(op), syntaxOf(op.Text)
	colon := slices.IndexFunc(all, func(one piece) bool { return one.text == ":" })
	types := p.typesAfter(op.Text, all, "->")
	if types != nil {
		// The type of a leading async token is often not spelled.
		return slices.Concat(slices.Repeat([]ir.Type{Untyped()}, max(0, count-len(types))), types)[:count]
	}
	types = p.typesAfter(op.Text, all[max(0, colon):], "to", "into")
	if types != nil && colon >= 0 {
		return lastOf(types, count)
	}
	switch types = p.typesAfter(op.Text, all, ":"); {
	case types == nil && comparison.MatchString(name):
		return lastOf([]ir.Type{ir.Bool()}, count)
	case types == nil:
		i := slices.IndexFunc(all, func(one piece) bool { return one.text == "outs" })
		if i >= 0 && i+1 < len(all) {
			return lastOf(p.typesAfter(op.Text, all[i+1].inside(op.Text), ":"), count)
		}
		return indices(count)
	case strings.HasSuffix(name, ".dim") || strings.HasSuffix(name, ".rank"):
		return indices(count)
	case comparison.MatchString(name):
		types[0] = types[0].WithScalar(ir.Bool())
	case readsElement.MatchString(name) && len(types) == 1:
		match := elementType.FindStringSubmatch(Spell(types[0]))
		if match != nil {
			types[0] = typeSpelled(match[1])
		}
	}
	return lastOf(types, count)
}

// lastOf returns the last of some types, since those of operands come first. One type may stand for several.
func lastOf(types []ir.Type, count int) []ir.Type {
	if len(types) == 0 {
		types = []ir.Type{Untyped()}
	}
	return slices.Concat(slices.Repeat(types[:1], count), types)[len(types):]
}

// learnOperandTypes corrects guesses from `(%a, %b : T, U)` and from `: (T, U) -> V`.
func (p *parser) learnOperandTypes(op *ir.Op) {
	learn := func(values []*ir.Value, types []ir.Type) {
		for i, v := range values {
			if len(types) == len(values) && p.guessed[v] {
				v.Type = types[i]
			}
		}
	}
	for _, match := range typedValues.FindAllStringSubmatchIndex(op.Text, -1) {
		first, end := strings.Count(op.Text[:match[2]], operandHole), strings.Count(op.Text[:match[3]], operandHole)
		learn(op.Args[first:end], p.typesAt(op.Text[match[1]:]))
	}
	all := syntaxOf(op.Text)
	for i := 2; i < len(all); i++ {
		if all[i-2].text == ":" && all[i-1].opens("(") && all[i].text == "->" {
			learn(op.Args, p.typesAt(all[i-1].text))
		}
	}
}
