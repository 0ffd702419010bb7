package llvm

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
)

// Parse reads and verifies a module. Typed pointers keep their spelling unless the text also has `ptr`.
// An unknown word is carried along, unless it is nearly a known one: with no tool to ask, that is taken for a typo.
func Parse(name string, text []byte) (*ir.Module, error) { return parse(name, text, carryUnlessTypo) }

// ParseAny is Parse for text that a tool has printed or will judge, so that nothing is taken for a typo.
func ParseAny(name string, text []byte) (*ir.Module, error) { return parse(name, text, carryAll) }

func parse(name string, text []byte, tolerance tolerance) (*ir.Module, error) {
	first, err := parseOpaque(name, text, tolerance)
	if err != nil {
		return nil, err
	}
	if first.sawTypedPointer && !first.sawOpaquePointer {
		// Newer LLVM ignores pointees, so text in which they disagree is still good as opaque pointers.
		typed := newParser(name, first.src)
		typed.keepPointees, typed.tolerance = true, tolerance
		if typed.run() == nil {
			return typed.module, nil
		}
	}
	return first.module, nil
}

// ParseOpaque is Parse with every typed pointer turned into `ptr`.
func ParseOpaque(name string, text []byte) (*ir.Module, error) {
	p, err := parseOpaque(name, text, carryUnlessTypo)
	if err != nil {
		return nil, err
	}
	return p.module, nil
}

func parseOpaque(name string, text []byte, tolerance tolerance) (*parser, error) {
	text, err := irfile.Decode(name, text)
	if err != nil {
		return nil, err
	}
	switch irfile.FormatOf("", text) {
	case irfile.Bitcode:
		return nil, fmt.Errorf("%s is bitcode, not LLVM IR text: convert it with llvm-dis, or name an LLVM tool as the target", name)
	case irfile.MIR:
		return nil, fmt.Errorf("%s is machine IR, which can only be checked for hangs and crashes, with llc as the target", name)
	}
	p := newParser(name, string(text))
	p.tolerance = tolerance
	if p.tok.kind == endOfFile {
		return nil, fmt.Errorf("%s is %w", name, irfile.ErrEmpty)
	}
	return p, p.run()
}

// HasOpaquePointers reports whether text spells the type `ptr`.
func HasOpaquePointers(text []byte) bool { return HasKeyword(text, "ptr") }

// ParseType reads one type.
func ParseType(text string) (t ir.Type, err error) {
	err = parseFragment(text, func(p *parser) { t = p.parseType() })
	return t, err
}

// ParseConst reads one constant of a given type.
func ParseConst(t ir.Type, text string) (v *ir.Value, err error) {
	err = parseFragment(text, func(p *parser) { v = p.constant(t) })
	return v, err
}

func parseFragment(text string, parse func(*parser)) error {
	p := newParser("", text)
	failure := irfile.CatchSyntaxError(func() {
		parse(p)
		if p.tok.kind != endOfFile {
			p.expected("nothing more")
		}
	})
	if failure != nil {
		return fmt.Errorf("%q: %s", text, failure.Message)
	}
	return nil
}

// parser descends recursively and leaves by panicking with a *irfile.SyntaxError.
type parser struct {
	lexer
	file   string
	module *ir.Module
	depth  int
	items  int

	tolerance tolerance
	// doubt is about the first unknown word of the current item, which is the likely cause if that fails.
	doubt doubt

	keepPointees, sawTypedPointer, sawOpaquePointer bool

	types  typeTable
	groups groupTable
	body   bodyState
	// defined and firstUse hold the names of globals, with where each is first used.
	defined        map[string]bool
	firstUse       map[string]int
	blockAddresses map[*ir.Value]int
}

func newParser(file, src string) *parser {
	return &parser{
		lexer: newLexer(src), file: file, module: &ir.Module{},
		defined: map[string]bool{}, firstUse: map[string]int{}, blockAddresses: map[*ir.Value]int{},
	}
}

// run reads the text as a module.
func (p *parser) run() error {
	failure := irfile.CatchSyntaxError(p.parseModule)
	if failure != nil {
		return failure
	}
	return nil
}

func (p *parser) failAt(pos int, message string) {
	if p.doubt.message != "" {
		pos, message = p.doubt.pos, p.doubt.message
	}
	panic(irfile.ErrorAt(p.file, p.src, pos, message))
}

func (p *parser) fail(message string) { p.failAt(p.tok.start, message) }

func (p *parser) expected(what string) { p.fail(p.unexpected(what)) }

func (p *parser) unexpected(what string) string {
	const longest = 40
	found := "the end of the text"
	if p.tok.kind != endOfFile {
		found = strconv.Quote(p.src[p.tok.start:min(p.tok.end, p.tok.start+longest)])
	}
	return "expected " + what + ", found " + found
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(strconv.Quote(text))
	}
}

func (p *parser) expectKind(kind tokenKind, what string) string {
	if p.tok.kind != kind {
		p.expected(what)
	}
	return p.take()
}

// unsigned reads a number that is at most limit.
func (p *parser) unsigned(limit uint64) uint64 {
	digits, base := p.tok.text, 10
	hex, isHex := strings.CutPrefix(digits, "u0x")
	if isHex {
		digits, base = hex, 16
	}
	n, err := strconv.ParseUint(digits, base, 64)
	if p.tok.kind != number && !isHex || err != nil || n > limit {
		p.expected("a number up to " + strconv.FormatUint(limit, 10))
	}
	p.next()
	return n
}

// length reads the start of an array or vector type, up to its x. LLVM needs no space before that.
func (p *parser) length(limit uint64) uint64 {
	if p.tok.kind == number && strings.HasSuffix(p.tok.text, "x") {
		p.tok.text = strings.TrimSuffix(p.tok.text, "x")
		p.tok.end--
	}
	n := p.unsigned(limit)
	p.expect("x")
	return n
}

// nest counts one more level of brackets; the caller lowers depth when it leaves.
func (p *parser) nest() {
	p.depth++
	if p.depth > irfile.MaxNesting {
		p.fail("nested deeper than the limit of " + strconv.Itoa(irfile.MaxNesting))
	}
}

// list reads items separated by commas, and then the closing bracket.
func (p *parser) list(closing string, item func()) {
	if p.accept(closing) {
		return
	}
	for item(); p.accept(","); {
		item()
	}
	p.expect(closing)
}

// balanced consumes a bracket and all up to its partner, and returns that text.
func (p *parser) balanced() string {
	start, outer := p.tok.start, p.depth
	if p.tok.nesting() <= 0 {
		p.expected("an opening bracket")
	}
	for {
		switch {
		case p.tok.kind == endOfFile || p.tok.kind == invalid:
			p.expected("a closing bracket")
		case p.tok.nesting() > 0:
			p.nest()
		case p.tok.nesting() < 0:
			p.depth--
		case p.tok.kind == global:
			p.useGlobal()
		}
		p.next()
		if p.depth == outer {
			return p.since(start)
		}
	}
}

// useGlobal notes that the current token names a global, which must be defined somewhere.
func (p *parser) useGlobal() {
	_, seen := p.firstUse[p.tok.text]
	if !seen {
		p.firstUse[p.tok.text] = p.tok.start
	}
}
