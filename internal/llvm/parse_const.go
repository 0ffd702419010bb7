package llvm

import (
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
)

func isHexInt(text string) bool {
	return len(text) > 3 && text[1:3] == "0x" && (text[0] == 'u' || text[0] == 's')
}

// atValue tells a value from an attribute, after a type.
func (l *lexer) atValue() bool {
	switch l.tok.kind {
	case local, global, number:
		return true
	case punct:
		return l.tok.nesting() > 0 && !l.is("(")
	case word:
		_, isOpcode := instructionNamed(l.tok.text)
		return isOpcode || isHexInt(l.tok.text) || slices.Contains(constantKeywords, l.tok.text)
	}
	return false
}

func (p *parser) typedConstant() *ir.Value { return p.constant(p.valueType()) }

func (p *parser) constant(t ir.Type) *ir.Value {
	start := p.lexer
	p.nest()
	v := p.literal(t)
	if v == nil && (start.tok.kind != punct || t.Kind() == ir.OpaqueKind && !t.IsVector()) {
		p.lexer = start
		v = p.unknownConstant(t)
	}
	p.depth--
	if v == nil {
		p.failAt(start.tok.start, "expected a constant of type "+t.String())
	}
	return v
}

// literal returns nil for a constant that does not fit t.
func (p *parser) literal(t ir.Type) *ir.Value {
	switch p.tok.kind {
	case number:
		if t.IsInt() && !t.IsVector() {
			return integer(t, p.take())
		}
		if t.IsFloat() && !t.IsVector() {
			return p.float(t)
		}
	case global:
		p.useGlobal()
		if t.IsPointer() && !t.IsVector() {
			return &ir.Value{Kind: ir.ConstGlobal, Type: t, Name: p.take()}
		}
	case punct:
		return p.listConstant(t)
	case word:
		return p.keywordConstant(t)
	}
	return nil
}

func integer(t ir.Type, text string) *ir.Value {
	small, err := strconv.ParseInt(text, 10, 64)
	if err == nil {
		return ir.IntConst(t, small)
	}
	if !isHexInt(text) {
		n, ok := new(big.Int).SetString(text, 10)
		if ok {
			return ir.BigConst(t, n)
		}
		return nil
	}
	n, ok := new(big.Int).SetString(text[3:], 16)
	if !ok {
		return nil
	}
	if text[0] == 's' && n.Sign() > 0 {
		// LLVM takes the highest set bit for the sign.
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(n.BitLen())))
	}
	return ir.BigConst(t, n)
}

func (p *parser) float(t ir.Type) *ir.Value {
	text := p.take()
	v := oldFloat(t, text)
	if v != nil {
		return v
	}
	v = newFloat(t, text)
	p.module.NewFloats = p.module.NewFloats || v != nil
	return v
}

func (p *parser) listConstant(t ir.Type) *ir.Value {
	open, closing := brackets(t)
	if open == "" || t.IsScalable() {
		return nil
	}
	for i := range open {
		if !p.accept(open[i : i+1]) {
			return nil
		}
	}
	var elems []*ir.Value
	p.list(closing[:1], func() { elems = append(elems, p.typedConstant()) })
	if len(closing) > 1 {
		p.expect(closing[1:])
	}
	if t.IsVector() && len(elems) != t.Lanes() || !t.IsVector() && uint64(len(elems)) != t.Len() {
		return nil
	}
	if t.Kind() == ir.StructKind {
		for i, field := range t.Fields() {
			if elems[i].Type != field {
				return nil
			}
		}
		return ir.List(t, elems)
	}
	for _, elem := range elems {
		if elem.Type != t.Member(0) {
			return nil
		}
	}
	return ir.List(t, elems)
}

// brackets returns what encloses the elements of a constant of type t, or nothing if it has none.
func brackets(t ir.Type) (open, closing string) {
	switch {
	case t.IsVector():
		return "<", ">"
	case t.IsPacked():
		return "<{", "}>"
	case t.Kind() == ir.StructKind:
		return "{", "}"
	case t.Kind() == ir.ArrayKind:
		return "[", "]"
	}
	return "", ""
}

func when(fits bool, v *ir.Value) *ir.Value {
	if fits {
		return v
	}
	return nil
}

func (p *parser) keywordConstant(t ir.Type) *ir.Value {
	start := p.tok.start
	switch keyword := p.take(); keyword {
	case "true", "false":
		return when(t == ir.Bool(), ir.BoolConst(keyword == "true"))
	case "null":
		return when(t.IsPointer() && !t.IsVector(), ir.Zero(t))
	case "zeroinitializer":
		return ir.Zero(t)
	case "undef":
		return ir.Undef(t)
	case "poison":
		return ir.Poison(t)
	case "c":
		text := p.expectKind(quoted, "a string")
		content := unescape(text[1 : len(text)-1])
		return when(t == ir.Array(uint64(len(content)), ir.Int(8)), &ir.Value{Kind: ir.ConstBytes, Type: t, Name: content})
	case "splat":
		p.expect("(")
		lane := p.typedConstant()
		p.expect(")")
		p.module.SplatSyntax = true
		return when(t.IsVector() && lane.Type == t.Scalar(), ir.Splat(t, lane))
	case "blockaddress":
		return p.blockAddress(t)
	case "none":
	case "asm":
		for p.tok.kind == word {
			p.next()
		}
		p.expectKind(quoted, "assembly text")
		p.expect(",")
		p.expectKind(quoted, "constraints")
	case "dso_local_equivalent", "no_cfi":
		p.constant(ir.Ptr())
	case "ptrauth":
		p.balanced()
	default:
		if isHexInt(keyword) && t.IsInt() && !t.IsVector() {
			return integer(t, keyword)
		}
		code, ok := instructionNamed(keyword)
		if ok {
			return p.expression(code, t, start)
		}
		return nil
	}
	return &ir.Value{Kind: ir.ConstText, Type: t, Name: p.since(start)}
}

func (p *parser) blockAddress(t ir.Type) *ir.Value {
	start := p.tok.start
	p.expect("(")
	function := p.constant(ir.Ptr())
	p.expect(",")
	v := &ir.Value{Kind: ir.ConstBlockAddress, Type: t, Name: p.expectKind(local, "a block"), Elems: []*ir.Value{function}}
	p.expect(")")
	p.blockAddresses[v] = start
	return when(function.Kind == ir.ConstGlobal, v)
}

// untypedConstant reads a callee or an aliasee, whose pointer type is not spelled.
func (p *parser) untypedConstant() *ir.Value {
	start := p.tok.start
	code, ok := instructionNamed(p.tok.text)
	if ok && p.tok.kind == word {
		p.next()
		return p.expression(code, ir.Void(), start)
	}
	return p.constant(ir.Ptr())
}

// expression reads a constant expression after its opcode. If t is void, the expression is some pointer.
func (p *parser) expression(code ir.Opcode, t ir.Type, start int) *ir.Value {
	v := ir.Expr(code, t)
	op := v.Def
	op.Flags, op.Meta = p.allFlags(code)
	if code.Form() == ir.Compare {
		op.Pred = p.predicate(code)
	}
	if p.accept("inrange") {
		op.Text = "inrange" + p.balanced()
	}
	p.expect("(")
	if code == ir.GEP {
		op.Elem = p.parseType()
		p.expect(",")
	}
	verbatim := false
	for more := true; more; more = p.accept(",") {
		if p.tok.kind == number {
			op.Indices = append(op.Indices, int(p.unsigned(math.MaxInt32)))
			continue
		}
		verbatim = p.accept("inrange") || verbatim // LLVM 18 and older mark one index
		op.Args = append(op.Args, p.typedConstant())
	}
	if code.Form() == ir.Cast {
		p.expect("to")
		v.Type = p.valueType()
	} else if t.IsVoid() && len(op.Args) > 0 {
		v.Type = op.Args[len(op.Args)-1].Type
		if code == ir.GEP {
			v.Type = p.gepType(op.Elem, op.Args)
		}
	}
	p.expect(")")
	if !t.IsVoid() && v.Type != t || code.Form() == ir.Spelled || code == ir.Phi || code.Is(ir.Terminator|ir.Reads|ir.Writes) {
		p.failAt(start, "expected a constant expression of type "+t.String())
	}
	err := op.CheckTypes()
	if err != nil {
		p.failAt(start, code.String()+" "+err.Error())
	}
	if verbatim {
		return &ir.Value{Kind: ir.ConstText, Type: v.Type, Name: p.since(start)}
	}
	return v
}
