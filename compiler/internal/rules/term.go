package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// parser reads the terms of one statement. After the first error it sees only the statement's end.
type parser struct {
	tokens []token
	err    error
}

func (p *parser) peek() token { return p.tokens[0] }

func (p *parser) next() token {
	t := p.peek()
	if len(p.tokens) > 1 {
		p.tokens = p.tokens[1:]
	}
	return t
}

func (p *parser) accept(text string) bool {
	if p.peek().text != text {
		return false
	}
	p.next()
	return true
}

func (p *parser) stop(err error) {
	if p.err == nil && err != nil {
		p.err, p.tokens = err, p.tokens[len(p.tokens)-1:]
	}
}

func (p *parser) fail(wanted string) {
	found := "the end of the rule"
	if p.peek().text != "" {
		found = strconv.Quote(p.peek().text)
	}
	p.stop(p.peek().at.errorf("expected %s, found %s", wanted, found))
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.fail(strconv.Quote(text))
	}
}

func (p *parser) word(wanted string) token {
	text := p.peek().text
	if text == "" || !isWordByte(text[0]) {
		p.fail(wanted)
	}
	return p.next()
}

// infixes gives the operators Go's precedence.
var infixes = map[string]struct {
	level int
	kind  nodeKind
	code  ir.Opcode
	pred  ir.Predicate
}{
	"||": {level: 1, kind: either}, "&&": {level: 2, kind: both},
	"==": {3, operation, ir.ICmp, ir.EQ}, "!=": {3, operation, ir.ICmp, ir.NE},
	"<u": {3, operation, ir.ICmp, ir.ULT}, "<=u": {3, operation, ir.ICmp, ir.ULE},
	">u": {3, operation, ir.ICmp, ir.UGT}, ">=u": {3, operation, ir.ICmp, ir.UGE},
	"<s": {3, operation, ir.ICmp, ir.SLT}, "<=s": {3, operation, ir.ICmp, ir.SLE},
	">s": {3, operation, ir.ICmp, ir.SGT}, ">=s": {3, operation, ir.ICmp, ir.SGE},
	"+": {4, operation, ir.Add, 0}, "-": {4, operation, ir.Sub, 0},
	"|": {4, operation, ir.Or, 0}, "^": {4, operation, ir.Xor, 0},
	"*": {5, operation, ir.Mul, 0}, "&": {5, operation, ir.And, 0},
	"<<": {5, operation, ir.Shl, 0}, ">>u": {5, operation, ir.LShr, 0}, ">>s": {5, operation, ir.AShr, 0},
}

// expression reads terms joined by operators that bind tighter than level.
func (p *parser) expression(level int) *node {
	left := p.unary()
	for {
		infix := infixes[p.peek().text]
		if infix.level <= level {
			return left
		}
		at := p.next().at
		left = &node{kind: infix.kind, code: infix.code, pred: infix.pred, at: at, args: []*node{left, p.expression(infix.level)}}
	}
}

func (p *parser) unary() *node {
	at := p.peek().at
	switch {
	case p.accept("-"):
		x := p.unary()
		if x.kind == literal {
			x.n = -x.n
			return x
		}
		return &node{kind: operation, code: ir.Sub, at: at, args: []*node{{kind: literal, at: at}, x}}
	case p.accept("~"):
		return &node{kind: operation, code: ir.Xor, at: at, args: []*node{p.unary(), {kind: literal, n: -1, at: at}}}
	case p.accept("!"):
		return &node{kind: operation, code: ir.Xor, at: at, args: []*node{p.unary(), {kind: literal, n: -1, typed: "i1", at: at}}}
	}
	n := p.primary()
	if p.accept(":") {
		n.typed = p.word("a type such as i8, or a name").text
	}
	return n
}

func (p *parser) primary() *node {
	if p.accept("(") {
		n := p.expression(0)
		p.expect(")")
		return n
	}
	t := p.word("a value")
	switch next := p.peek().text; {
	case p.err != nil:
		return &node{}
	case next == "(" || next == ".":
		return p.call(t)
	case p.accept("@"):
		n := p.unary()
		if n.kind != operation || n.name != "" || p.leaf(t).kind != variable {
			p.stop(t.at.errorf("@ gives one lower-case name to an operation"))
		}
		n.name = t.text
		return n
	}
	return p.leaf(t)
}

func (p *parser) leaf(t token) *node {
	n := &node{kind: literal, at: t.at}
	switch first := t.text[0]; {
	case t.text == "true":
		n.n, n.typed = -1, "i1"
	case t.text == "false":
		n.typed = "i1"
	case t.text == "INT_MIN":
		n.kind = signedMin
	case t.text == "INT_MAX":
		n.kind = signedMax
	case isDigit(first):
		value, err := strconv.ParseInt(t.text, 0, 64)
		if err != nil {
			p.stop(t.at.errorf("%s is not a number below 2^63", t.text))
		}
		n.n = value
	case t.text == "poison" || t.text == "undef":
		p.stop(t.at.errorf("rules cannot mention %s", t.text))
	case first >= 'A' && first <= 'Z':
		n.kind, n.name = number, t.text
	default:
		n.kind, n.name = variable, t.text
	}
	return n
}

// call reads an operation or a fact, whose first word has been read.
func (p *parser) call(first token) *node {
	words := []token{first}
	for p.accept(".") {
		words = append(words, p.word("a flag or a predicate"))
	}
	n, want := &node{kind: operation, at: first.at}, 1
	i := slices.Index(factNames[:], first.text)
	if i >= 0 && len(words) == 1 {
		n.kind, n.fact = fact, factKind(i)
	} else if p.err == nil {
		p.stop(n.setAction(words))
		want = arity(n.code)
	}
	p.expect("(")
	for more := true; more; more = p.accept(",") {
		n.args = append(n.args, p.expression(0))
	}
	p.expect(")")
	if len(n.args) != want {
		p.stop(first.at.errorf("%s takes %d operands, not %d", first.text, want, len(n.args)))
	}
	return n
}

// setAction reads an opcode with its modifiers, as in icmp.inverse.ult or uadd.sat.
func (n *node) setAction(words []token) error {
	name, modifiers := words[0].text, words[1:]
	if len(modifiers) > 0 && modifiers[0].text == "sat" {
		name, modifiers = name+".sat", modifiers[1:]
	}
	n.code, _ = ir.OpcodeNamed(name)
	if n.code == ir.Br {
		n.code = ir.CondBr
	}
	if arity(n.code) == 0 {
		return n.at.errorf("%s is neither an integer operation nor one of %s", name, strings.Join(factNames[:], ", "))
	}
	for _, m := range slices.Backward(modifiers) {
		pred, flag := ir.PredicateNamed(ir.ICmp, m.text), ir.FlagNamed(m.text)
		switch {
		case n.code == ir.ICmp && pred != ir.NoPredicate:
			n.pred = pred
		case n.pred != ir.NoPredicate && m.text == "inverse":
			n.pred = n.pred.Inverse()
		case n.pred != ir.NoPredicate && m.text == "swapped":
			n.pred = n.pred.Swapped()
		case n.code == ir.CondBr && m.text == "swapped":
			n.swapped = true
		case m.text == "ordered":
			n.ordered = true
		case (n.code.Flags() &^ ir.FastMath).Has(flag):
			n.flags |= flag
		default:
			return m.at.errorf("%s cannot be marked %s", name, m.text)
		}
	}
	if n.code == ir.ICmp && n.pred == ir.NoPredicate {
		return n.at.errorf("icmp needs a predicate, as in icmp.eq")
	}
	return nil
}
