package mlir

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// The Text of an operation that is carried as text is its name, textMark, and its syntax with a hole for each
// operand, successor, region and parameter. A parameter belongs to the entry of the next region.
const (
	textMark      = "\n"
	operandHole   = string(ir.BareHole)
	successorHole = string(ir.LabelHole)
	regionHole    = "\x04"
	parameterHole = "\x05"
	holes         = operandHole + successorHole + regionHole + parameterHole
)

// IsCarried reports whether op is in a custom syntax that is only carried along as text.
func IsCarried(op *ir.Op) bool { return op.Code == ir.Unknown && strings.Contains(op.Text, textMark) }

// definesSymbol matches the text of such operations as llvm.func and gpu.module, and of calls.
var definesSymbol = regexp.MustCompile(`^[^\n]*\n(?: [a-z_]\w*| "\w+")* ?@(?:"[^"]*"|[\w.$-]+)`)

const (
	valueName  = `%[\w.$-]+`
	assignment = valueName + `(?:\s*:\s*\d+)?(?:\s*,\s*` + valueName + `(?:\s*:\s*\d+)?)*\s*=\s*`
	fullName   = `(?:[A-Za-z_]\w*\.[A-Za-z_]|"[^"\n]*"\s*\(\s*[%)])`
)

// Only the dialect knows where its operation ends, so these go by what the next one looks like. Within its own
// regions, a dialect may leave its name off.
var (
	startsOperation = regexp.MustCompile(`^(?:(?:` + assignment + `)?` + fullName + `|return\b|\{-#)`)
	startsLine      = regexp.MustCompile(`^(?:` + assignment + `[A-Za-z_]|(?:call|yield|module)\b|[#!][\w.$-]+\s*=|\^[\w.$-]+\s*(?::|\(\s*%[^{}^]*?\)\s*:))`)
	shortName       = regexp.MustCompile(`^[A-Za-z_]\w*(?:[ \t]*[\r\n]|[ \t]+[%@"])`)
	dictionaryEntry = regexp.MustCompile(`^(?:"[^"\n]*"|[\w.$]+)(?:\s*[=,]|[ \t]*\})`)
)

// carrier reads one operation as text.
type carrier struct {
	*parser
	op   *ir.Op
	text []string
	// open holds the brackets that are not yet closed.
	open []byte
	// names holds the values named since the last region.
	names []mention
}

// mention is a value in the text, which may be an operand or a parameter.
type mention struct {
	reference
	// place is its index in the text, and next the character that follows it.
	place int
	next  byte
}

// carry reads an operation after its name, without knowing its syntax.
func (p *parser) carry(op *ir.Op, name string, results int) []ir.Type {
	c := &carrier{parser: p, op: op, text: []string{name + textMark}}
	p.carrying++
	for last := ""; !c.ends(last); last = c.text[len(c.text)-1] {
		if p.pos > p.end {
			c.text = append(c.text, " ")
		}
		c.token(last)
	}
	p.carrying--
	if len(c.open) > 0 {
		p.expected("a closing bracket")
	}
	c.settle(false)
	op.Text = strings.Join(c.text, "")
	p.learnOperandTypes(op)
	return p.guessResults(op, results)
}

func (c *carrier) ends(last string) bool {
	rest := c.src[c.pos:]
	switch {
	case c.atEnd():
		return true
	case len(c.open) > 0:
		return false
	case c.at("}"):
		return true
	case c.at("loc("): // unless it is a parameter's, as in `affine.for %i loc(...) = 0`
		ahead := c.scanner
		ahead.advance(len("loc"))
		ahead.balanced()
		return !ahead.at("=") && !ahead.at(":") && !ahead.at(",")
	case c.pos == c.end || slices.Contains([]string{",", ":", "=", "->"}, last):
		return false
	}
	if !c.onNewLine() {
		// A string here is an attribute, as in llvm.call_intrinsic "f"(%x).
		return !c.at(`"`) && startsOperation.MatchString(rest)
	}
	return startsOperation.MatchString(rest) || startsLine.MatchString(rest) || c.atShortName()
}

// atShortName reports whether a word stands right below this operation, in a region where the dialect may be left off.
func (c *carrier) atShortName() bool {
	column := func(pos int) int { return pos - strings.LastIndexByte(c.src[:pos], '\n') }
	return c.carrying > 1 && shortName.MatchString(c.src[c.pos:]) && column(c.pos) == column(c.starts[c.op])
}

func (c *carrier) token(last string) {
	start, first := c.pos, c.src[c.pos]
	switch {
	case first < ' ':
		c.expected("an operation")
	case first == '%' && c.wordAt(1, true) != "":
		m := mention{reference: c.reference(), place: len(c.text)}
		if !c.atEnd() && !c.at("==") {
			m.next = c.src[c.pos]
		}
		c.names = append(c.names, m)
	case first == '^' && c.wordAt(1, true) != "":
		c.op.AddSucc(c.blockName())
		c.text = append(c.text, successorHole)
		return
	case first == '{' && c.atRegion(last):
		c.region(c.body.fn.NewRegion(c.op), c.settle(true), true)
		c.text = append(c.text, regionHole)
		return
	case first == '"':
		if strings.ContainsAny(c.quoted(), holes) {
			c.failAt(start, "expected an escape in place of the control character in this string")
		}
	default:
		n := tokenLength(c.src[start:])
		c.open = afterBracket(c.open, c.src, start, n)
		c.advance(n)
	}
	c.text = append(c.text, c.src[start:c.end])
}

// atRegion tells a region from a dictionary, and from values in braces.
func (c *carrier) atRegion(last string) bool {
	inner := c.scanner
	inner.advance(1)
	rest := inner.src[inner.pos:]
	switch {
	case last == "=" || last == "attributes" || slices.Contains(c.open, '<') || dictionaryEntry.MatchString(rest):
		return false
	case inner.at("}"):
		return len(c.open) == 0
	}
	return startsOperation.MatchString(rest) || startsLine.MatchString(rest) || inner.onNewLine() && inner.wordAt(0, false) != "" && !isDigit(rest[0])
}

// settle sorts the values named so far into operands and, if a region follows, its parameters.
func (c *carrier) settle(beforeRegion bool) (params []parameter) {
	symbol := len(c.names) > 0 && definesSymbol.MatchString(strings.Join(c.text[:c.names[0].place], ""))
	for i, m := range c.names {
		v := c.body.lookUp(m.name)
		declared := m.next == '=' || m.next == ':' && symbol
		switch {
		case beforeRegion && (v == nil || declared):
			params = append(params, parameter{reference: m.reference, typ: c.guessParameter(i), guessed: true})
			c.text[m.place] = parameterHole
		case v == nil && declared: // a parameter of a declaration stays as it is
		default:
			if v == nil {
				v = c.standIn(m.reference, Untyped(), true)
			}
			c.op.AddArg(v)
			c.text[m.place] = operandHole
		}
	}
	c.names = nil
	return params
}

// guessParameter returns the type that `%p : T` or `%p = %v` gives to one of the names, and otherwise index.
func (c *carrier) guessParameter(i int) ir.Type {
	const toValue = 4 // places in the text: a space, the equals sign, a space and the value
	switch m := c.names[i]; {
	case m.next == ':':
		rest := strings.TrimSpace(strings.Join(c.text[m.place+1:], ""))
		t, ok := c.typeAt(strings.TrimPrefix(rest, ":"))
		if ok {
			return t
		}
	case m.next == '=' && i+1 < len(c.names) && c.names[i+1].place <= m.place+toValue:
		initial := c.body.lookUp(c.names[i+1].name)
		if initial != nil {
			return initial.Type
		}
	}
	return ir.Index()
}

// terminatorName matches what dialects call their terminators. A block that ends otherwise may have an implicit one.
var terminatorName = regexp.MustCompile(`(?i)(?:yield|return|returnvalue|terminator|unreachable|condition|in_parallel)$`)

// DefinesSymbol reports whether a foreign operation looks like a function, a global or a module.
func DefinesSymbol(op *ir.Op) bool {
	meta := op.Meta
	_, named := take(&meta, "sym_name")
	return named || Name(op) == "builtin.module" || len(op.Args)+len(op.Results) == 0 && definesSymbol.MatchString(op.Text)
}

// shapeCarried says of the regions of carried operations what their text suggests.
func shapeCarried(f *ir.Func) {
	for op := range f.Ops() {
		if !IsCarried(op) {
			continue
		}
		for _, r := range op.Regions {
			r.Isolated = r.Isolated && definesSymbol.MatchString(op.Text)
			last := r.Blocks[0].Last()
			if len(r.Blocks) == 1 && last != nil && !terminatorName.MatchString(Name(last)) {
				r.Graph = true
			}
		}
	}
}
