package llvm

import (
	"regexp"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// tolerance says how much unknown syntax is carried along as text. The zero value carries none.
type tolerance uint8

const (
	// carryUnlessTypo refuses a word that is nearly a known one.
	carryUnlessTypo tolerance = iota + 1
	carryAll
)

var (
	constantKeywords = strings.Fields("true false null undef poison zeroinitializer none c splat asm blockaddress dso_local_equivalent no_cfi ptrauth")
	itemKeywords     = strings.Fields("define declare attributes source_filename target module uselistorder uselistorder_bb")
)

// knownWords holds what a typo may have been meant for.
var knownWords = func() []string {
	words := slices.Concat(constantKeywords, itemKeywords,
		strings.Fields("i1 i8 i16 i32 i64 void ptr half bfloat float double x86_fp80 fp128 ppc_fp128 label token metadata"),
		strings.Fields("global constant alias ifunc align addrspace syncscope tail musttail notail fast"))
	for code := range ir.NumOpcodes {
		_, ok := instructionNamed(code.String())
		if ok {
			words = append(words, code.String())
		}
	}
	for _, name := range (ir.AFn<<1 - 1).Each() {
		words = append(words, name)
	}
	return words
}()

// isTypo reports whether a word is a known one but for its case, one letter, or the order of its letters.
func isTypo(word string) bool {
	letters := func(s string) []byte { return slices.Sorted(slices.Values([]byte(s))) }
	word = strings.ToLower(word)
	return slices.ContainsFunc(knownWords, func(known string) bool {
		return len(word) <= len(known)+1 &&
			(smetrics.WagnerFischer(word, known, 1, 1, 1) <= 1 || slices.Equal(letters(word), letters(known)))
	})
}

// doubt is the error that would have been reported, had an unknown word not been carried along.
type doubt struct {
	pos     int
	message string
}

// carry reports whether the current token may be carried along where something else was expected.
func (p *parser) carry(expected string) bool {
	if p.tolerance != carryUnlessTypo {
		return p.tolerance == carryAll
	}
	if p.tok.kind != word || isTypo(p.tok.text) {
		p.doubt = doubt{} // this is the likelier cause
		return false
	}
	if p.doubt.message == "" {
		p.doubt = doubt{p.tok.start, p.unexpected(expected)}
	}
	return true
}

// afterWord returns a lexer past the current word, and past the arguments in brackets that touch it.
func (l lexer) afterWord() lexer {
	l.next()
	if l.tok.start == l.prevEnd && (l.is("(") || l.is("<")) {
		l.skipBrackets()
	}
	return l
}

func (l *lexer) skipBrackets() {
	for depth := 0; l.tok.kind != endOfFile; {
		depth += l.tok.nesting()
		l.next()
		if depth <= 0 {
			return
		}
	}
}

// unknownWord consumes a word with its arguments. A value named in them would not count as used, so none may be.
func (p *parser) unknownWord() string {
	start, end := p.tok.start, p.afterWord().tok.start
	for p.next(); p.tok.start < end; {
		p.carriedToken()
	}
	return p.since(start)
}

func (p *parser) carriedToken() {
	switch {
	case p.tok.kind == global:
		p.useGlobal()
	case p.tok.kind == invalid, p.tok.kind == endOfFile, p.tok.kind == local && !p.namesType(p.tok):
		p.expected("text that names no value")
	}
	p.next()
}

// restOfLine consumes all up to the next line outside brackets, or up to the metadata of an instruction.
func (p *parser) restOfLine(consume func()) {
	for depth := 0; ; {
		depth += p.tok.nesting()
		consume()
		if depth <= 0 && (p.tok.startsLine || p.tok.kind == endOfFile || p.tok.nesting() < 0 || p.is(",") && p.peek().kind == meta) {
			return
		}
	}
}

func (p *parser) namesType(t token) bool {
	if t.kind != local {
		return false
	}
	if p.types.bodies == nil {
		p.indexTypes()
	}
	_, ok := p.types.bodies["%"+t.text]
	return ok
}

// typeFollows reports whether a type, or one more keyword, follows the current word. If not, that is itself a type.
func (p *parser) typeFollows() bool {
	after := p.afterWord()
	if after.tok.kind == local {
		return p.namesType(after.tok)
	}
	return after.atType() || after.tok.kind == word && !after.atValue() && !after.is("to") && !after.tok.startsLine
}

// atUnknownReturnType tells an unknown type from the attributes before it, by the name of the function after it.
func (p *parser) atUnknownReturnType() bool {
	after := p.afterWord()
	if after.is("(") {
		after.skipBrackets()
	}
	return after.tok.kind == global || after.is("asm") || after.tok.kind == local && !p.namesType(after.tok)
}

// atLastWord tells an unknown constant from the attributes before it, in a list of arguments.
func (p *parser) atLastWord() bool {
	after := p.afterWord()
	return after.is(",") || after.is(")")
}

// atIntType is a quick test for the commonest word after an opcode, so that the slower tests can be skipped.
func (l *lexer) atIntType() bool {
	return len(l.tok.text) > 1 && l.tok.text[0] == 'i' && isDigit(l.tok.text[1])
}

// allFlags reads the flags of an instruction or of a constant expression, known or not.
func (p *parser) allFlags(code ir.Opcode) (flags ir.Flags, unknown ir.Attachments) {
	for p.tok.kind == word && !p.atIntType() {
		flag := ir.FlagNamed(p.tok.text)
		switch {
		case flag != 0 && (flag&^code.Flags() == 0 || p.tolerance != carryAll):
			for i := range unknown {
				if flags == 0 {
					unknown[i].Kind = ir.FlagBefore
				}
			}
			flags |= flag
			p.next()
		case p.atType() || code.Form() == ir.Compare && ir.PredicateNamed(code, p.tok.text) != ir.NoPredicate,
			p.is("inrange") || p.is("inalloca") || p.is("swifterror") || p.tok.startsLine:
			return flags, unknown
		case (p.typeFollows() || p.afterWord().tok.text == "(") && p.carry("a type"):
			unknown = append(unknown, ir.Attachment{Kind: ir.FlagAfter, Node: p.unknownWord()})
		default:
			return flags, unknown
		}
	}
	return flags, unknown
}

// atSuffix reports whether an unknown word follows the operands of an instruction, perhaps after a comma.
func (p *parser) atSuffix() bool {
	l := p.lexer
	if l.tok.startsLine {
		return false
	}
	if l.accept(",") {
		return l.tok.kind == word && !l.atType() && !l.is("align") && !l.is("addrspace") && l.peek().kind != local
	}
	return l.tok.kind == word && !p.atStatement()
}

func (p *parser) suffix() ir.Attachment {
	start, separator := p.tok.start, " "
	if p.accept(",") {
		start, separator = p.tok.start, ", "
	}
	if !p.carry("the end of the instruction") {
		p.expected("the end of the instruction")
	}
	p.restOfLine(p.carriedToken)
	return ir.Attachment{Kind: ir.Suffix, Node: separator + p.since(start)}
}

// unknownConstant reads any constant of an unknown type, and an unknown constant of any type. Failing that, it returns nil.
func (p *parser) unknownConstant(t ir.Type) *ir.Value {
	start, anything := p.tok.start, t.IsUnknown() && !t.IsVector() && !t.IsAggregate()
	switch kind := p.tok.kind; {
	case anything && p.tok.nesting() > 0:
		p.balanced()
	case anything && (kind == number || kind == quoted || kind == global):
		p.carriedToken()
	case (kind == word || kind == number) && !p.tok.startsLine && !p.atType() && (anything || p.carry("a constant of type "+t.String())):
		p.unknownWord()
		if p.is("(") || p.tok.kind == global && !p.tok.startsLine {
			p.restOfOperand()
		}
	default:
		return nil
	}
	return &ir.Value{Kind: ir.ConstText, Type: t, Name: p.since(start)}
}

// restOfOperand consumes what may follow the keyword of a constant: `(...)` as in an expression, or `@f`.
func (p *parser) restOfOperand() {
	if p.is("(") {
		p.balanced()
	} else {
		p.carriedToken()
	}
}

var functionLine = regexp.MustCompile(`(?m)^\s*(define|declare)\s`)

// unknownLine consumes a top-level line that starts with an unknown word, in a text that has other signs of being IR.
func (p *parser) unknownLine() bool {
	if p.tok.kind != word || p.items == 0 && !functionLine.MatchString(p.src) || p.items > 0 && !p.tok.startsLine ||
		!p.carry("a definition or a declaration") {
		return false
	}
	p.restOfLine(func() {
		if p.tok.kind == local {
			p.next()
		} else {
			p.carriedToken()
		}
	})
	return true
}

// settleTypes gives each result of an unknown instruction that no use has typed the type that its text suggests.
func (s *bodyState) settleTypes() {
	for v, t := range s.guessed {
		if !v.Type.IsVoid() {
			continue
		}
		v.Type = t
		if t.IsVoid() || slices.ContainsFunc(v.Uses(), func(u ir.Use) bool { return u.Op.Call != nil && u.Index == 0 }) {
			v.Type = ir.Ptr()
		}
	}
}
