package mlir

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
)

type parser struct {
	scanner
	module  *ir.Module
	aliases map[string]string
	// types remembers each spelling of a type that has been read.
	types map[string]ir.Type
	funcs map[string]*ir.Func
	body  *body
	// starts holds where each operation starts.
	starts map[*ir.Op]int
	// asText is nil unless custom syntax may be carried as text.
	asText *asText
	// carrying counts the carried operations that are being read.
	carrying int
	// reading holds the names of the known operations whose custom form is being read, the innermost last.
	reading []string
	// inCustomForm holds where the name stands of each known operation that was read in custom form.
	inCustomForm map[*ir.Op]int
	// guessed holds the values whose types only a carried operation has suggested so far.
	guessed map[*ir.Value]bool
}

// asText lists the operations with known names that an earlier attempt has found it must carry as text.
type asText struct {
	names  map[string]bool
	starts map[int]bool
}

func (t *asText) size() int {
	if t == nil {
		return 0
	}
	return len(t.names) + len(t.starts)
}

// Parse reads and verifies a module. A dialect's own syntax is an error: its tool can print the generic form.
func Parse(name string, text []byte) (*ir.Module, error) { return parse(name, text, nil) }

// ParseAny is Parse for when there is no tool to ask. It carries custom syntax along as text, where it can only
// guess at types, so whether an edit of the module is valid is for some tool to say.
func ParseAny(name string, text []byte) (*ir.Module, error) {
	return parse(name, text, &asText{map[string]bool{}, map[int]bool{}})
}

func parse(name string, text []byte, carried *asText) (*ir.Module, error) {
	text, err := irfile.Decode(name, text)
	if err != nil {
		return nil, err
	}
	// A file is one module operation, or else the body of one.
	for wrapped := true; ; {
		p := &parser{
			scanner: scanner{file: name, src: string(text)}, module: &ir.Module{MLIR: true},
			aliases: map[string]string{}, types: map[string]ir.Type{}, funcs: map[string]*ir.Func{},
			starts: map[*ir.Op]int{}, asText: carried, inCustomForm: map[*ir.Op]int{}, guessed: map[*ir.Value]bool{},
		}
		p.advance(0)
		if p.atEnd() {
			return nil, fmt.Errorf("%s is %w", name, irfile.ErrEmpty)
		}
		whole, before := false, carried.size()
		failure := irfile.CatchSyntaxError(func() { whole = p.parseFile(wrapped) })
		if carried != nil && len(p.reading) > 0 {
			carried.names[p.reading[len(p.reading)-1]] = true
		}
		switch {
		case carried.size() > before:
		case failure != nil:
			return nil, failure
		case whole:
			return p.module, nil
		default:
			wrapped = false
		}
	}
}

// parseFile reports false if it took the file for one module and more followed.
func (p *parser) parseFile(wrapped bool) bool {
	top := ir.NewFunc(ir.TopLevel, ir.Void())
	top.Body.Graph = true
	p.body = newBody(top)
	p.body.open(top.Body)
	p.body.block = top.Body.NewBlock("")
	p.aliasDefinitions()
	if wrapped && p.wholeModule() {
		p.aliasDefinitions()
		if !p.atEnd() {
			return false
		}
	}
	for ; !p.atEnd(); p.aliasDefinitions() {
		p.operation()
	}
	p.closeRegion()
	if top.Entry().First() != nil {
		p.module.Funcs = slices.Insert(p.module.Funcs, 0, top)
	}
	p.finish()
	return true
}

func (p *parser) aliasDefinitions() {
	for {
		switch start := p.pos; {
		case p.at("{-#"):
			p.module.Extra = append(p.module.Extra, p.balanced())
		case p.at("#") || p.at("!"):
			p.advance(1 + len(p.wordAt(1, true)))
			name := p.src[start:p.end]
			p.expect("=")
			p.aliases[name] = p.restOfLine()
			p.module.Metadata = append(p.module.Metadata, ir.Metadata{Name: name, Text: p.aliases[name]})
		default:
			return
		}
	}
}

// wholeModule reads a module operation into the top level, if one stands here.
func (p *parser) wholeModule() bool {
	content := func() {
		p.expect("{")
		if p.at("^") {
			p.named("^", "a block")
			p.expect(":")
		}
		for !p.accept("}") {
			p.operation()
		}
	}
	var meta ir.Attachments
	switch {
	case p.accept(`"builtin.module"`):
		p.expect("(")
		p.expect(")")
		meta = p.properties()
		p.expect("(")
		content()
		p.expect(")")
		meta = p.attributes(meta)
		p.expect(":")
		p.functionType()
	case p.keyword("module") || p.keyword("builtin.module"):
		meta = p.moduleHeader()
		content()
	default:
		return false
	}
	p.module.Meta = p.location(meta)
	return true
}

func (p *parser) moduleHeader() (meta ir.Attachments) {
	if p.at("@") {
		meta = ir.Attachments{{Kind: "sym_name", Node: quote(p.symbol())}}
	}
	if p.keyword("attributes") {
		meta = p.attributes(meta)
	}
	return meta
}

// symbol reads `@name` and returns the name, quoted only if it has to be.
func (p *parser) symbol() string {
	if !p.at(`@"`) {
		return p.named("@", "a symbol such as @f")
	}
	p.pos++
	return unquote(p.quoted())
}

func unquote(quoted string) string {
	s := scanner{src: strings.Trim(quoted, `"`)}
	word := s.wordAt(0, false)
	if word == s.src && word != "" && !isDigit(word[0]) && word[0] != '.' && word[0] != '$' {
		return word
	}
	return quoted
}

func quote(symbol string) string {
	if strings.HasPrefix(symbol, `"`) {
		return symbol
	}
	return `"` + symbol + `"`
}

// finish gives operations their opcodes, once all that they refer to has been read, and verifies them.
func (p *parser) finish() {
	r := recognizer{aliases: p.aliases, funcs: p.funcs}
	for _, f := range p.module.Funcs {
		r.region(f.Body)
	}
	if p.asText != nil && p.carryUnrecognized() {
		return
	}
	for _, f := range p.module.Funcs {
		markIsolated(f)
		shapeCarried(f)
		invalid, ok := errors.AsType[*ir.InvalidError](f.Verify())
		if ok {
			p.failAt(p.starts[invalid.Op], invalid.Error())
		}
		for op := range f.Ops() {
			if op.Code == ir.Unknown && op.Text == "func.return" && op.Block().Region() == f.Body {
				p.failAt(p.starts[op], "return does not fit the function around it")
			}
		}
	}
}

// carryUnrecognized keeps in custom form what would print in generic form, and reports whether there was any.
func (p *parser) carryUnrecognized() bool {
	before := p.asText.size()
	for op, start := range p.inCustomForm {
		if op.Code == ir.Unknown {
			p.asText.starts[start] = true
		}
	}
	return p.asText.size() > before
}
