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
}

// Parse reads and verifies a module. A dialect's own syntax is an error: its tool can print the generic form.
func Parse(name string, text []byte) (*ir.Module, error) {
	text, err := irfile.Decode(name, text)
	if err != nil {
		return nil, err
	}
	// A file is one module operation, or else the body of one.
	for wrapped := true; ; wrapped = false {
		p := &parser{
			scanner: scanner{file: name, src: string(text)}, module: &ir.Module{MLIR: true},
			aliases: map[string]string{}, types: map[string]ir.Type{}, funcs: map[string]*ir.Func{},
			starts: map[*ir.Op]int{},
		}
		if p.advance(0); p.atEnd() {
			return nil, fmt.Errorf("%s is %w", name, irfile.ErrEmpty)
		}
		whole := false
		if failure := irfile.CatchSyntaxError(func() { whole = p.parseFile(wrapped) }); failure != nil {
			return nil, failure
		}
		if whole {
			return p.module, nil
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
		if p.aliasDefinitions(); !p.atEnd() {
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
		if p.expect("{"); p.at("^") {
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
	if word := s.wordAt(0, false); word == s.src && word != "" && !isDigit(word[0]) && word[0] != '.' && word[0] != '$' {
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
		markIsolated(f)
		if invalid, ok := errors.AsType[*ir.InvalidError](f.Verify()); ok {
			p.failAt(p.starts[invalid.Op], invalid.Error())
		}
		for op := range f.Ops() {
			if op.Code == ir.Unknown && op.Text == "func.return" && op.Block().Region() == f.Body {
				p.failAt(p.starts[op], "return does not fit the function around it")
			}
		}
	}
}
