package llvm

import (
	"math"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// typeTable resolves named types, which may be used before they are defined.
//
// A type is first read with each name as an opaque type, and resolved afterwards. Pointees are never
// resolved, which is what lets a struct point to itself.
type typeTable struct {
	// bodies holds a lexer at the start of each definition. It is filled when the first name is met.
	bodies   map[string]lexer
	resolved map[string]ir.Type
	// names counts the names read, so that a type with none skips resolving.
	names int
	// aliased counts the uses of aliases, those inside other aliases too.
	aliased int
}

func simpleType(name string) (ir.Type, bool) {
	if len(name) > 1 && name[0] == 'i' && isDigit(name[1]) {
		bits, err := strconv.Atoi(name[1:])
		return ir.Int(bits), err == nil && bits > 0 && bits <= ir.MaxIntBits
	}
	if len(name) > 1 && name[0] == 'b' && isNumber(name[1:]) {
		return ir.UnknownType(name), true // bytes, whose bits may each be poison or part of a pointer
	}
	switch name {
	case "void":
		return ir.Void(), true
	case "ptr":
		return ir.Ptr(), true
	case "half":
		return ir.Half(), true
	case "bfloat":
		return ir.BFloat(), true
	case "float":
		return ir.Float(), true
	case "double":
		return ir.Double(), true
	case "x86_fp80":
		return ir.WideFloat(name, 80), true
	case "fp128", "ppc_fp128":
		return ir.WideFloat(name, 128), true
	case "label", "token", "metadata", "x86_mmx", "x86_amx":
		return ir.OpaqueType(name), true
	}
	return ir.Void(), false
}

func (l *lexer) atType() bool {
	switch l.tok.kind {
	case word:
		_, simple := simpleType(l.tok.text)
		return simple || l.is("target") && l.peek().text == "("
	case punct:
		if !l.is("<") && !l.is("[") {
			return l.is("{")
		}
		inside := *l
		inside.next()
		return inside.peek().text == "x" && inside.tok.kind != local || l.is("<") && inside.is("{")
	}
	return l.tok.kind == local
}

func (p *parser) parseType() ir.Type {
	names := p.types.names
	t := p.shallowType()
	if p.types.names == names {
		return t
	}
	return p.resolve(t)
}

// valueType reads a type that a value can have.
func (p *parser) valueType() ir.Type {
	start := p.tok.start
	t := p.parseType()
	if t.IsVoid() || t.Kind() == ir.FuncKind {
		p.failAt(start, "no value has the type "+t.String())
	}
	return t
}

func (p *parser) shallowType() ir.Type {
	outer := p.depth
	t := p.baseType()
	for {
		switch {
		case p.is("*") || p.is("addrspace"):
			p.nest()
			space := p.addressSpace()
			p.expect("*")
			p.sawTypedPointer = true
			t = p.pointerTo(t, space)
		case p.accept("("):
			p.nest()
			t = p.funcType(t)
		default:
			p.depth = outer
			return t
		}
	}
}

func (p *parser) pointerTo(pointee ir.Type, space int) ir.Type {
	if p.keepPointees {
		return ir.TypedPtr(pointee, space)
	}
	return ir.PtrIn(space)
}

// addressSpace reads an optional `addrspace(N)`.
func (p *parser) addressSpace() (space int) {
	if !p.accept("addrspace") {
		return 0
	}
	p.expect("(")
	if p.tok.kind == quoted {
		// "A", "G" and "P" stand for the data layout's spaces of allocas, globals and programs.
		letter := strings.Trim(p.take(), `"`)
		for spec := range strings.SplitSeq(p.module.DataLayout, "-") {
			n, err := strconv.ParseUint(strings.TrimPrefix(spec, letter), 10, 24)
			if err == nil {
				space = int(n)
			}
		}
	} else {
		space = int(p.unsigned(1<<24 - 1))
	}
	p.expect(")")
	return space
}

func (p *parser) funcType(ret ir.Type) ir.Type {
	var params []ir.Type
	variadic := false
	p.list(")", func() {
		variadic = p.accept("...")
		if !variadic {
			params = append(params, p.shallowType())
		}
	})
	return ir.FuncType(ret, params, variadic)
}

func (p *parser) baseType() ir.Type {
	if p.tok.kind == word {
		t, ok := simpleType(p.tok.text)
		if ok {
			p.next()
			if t.IsPointer() {
				p.sawOpaquePointer = true
				return ir.PtrIn(p.addressSpace())
			}
			return t
		}
	}
	p.nest()
	switch {
	case p.tok.kind == local:
		return p.typeName()
	case p.accept("target"):
		return ir.OpaqueType("target" + p.balanced())
	case p.accept("{"):
		return ir.Struct(p.fields()...)
	case p.accept("["):
		count := p.length(math.MaxUint64)
		t := ir.Array(count, p.shallowType())
		p.expect("]")
		return t
	case p.tok.kind == word && !p.atValue() && !p.atItem() && p.carry("a type"):
		return ir.UnknownType(p.unknownWord())
	case !p.accept("<"):
		p.expected("a type")
	}
	var t ir.Type
	if p.accept("{") {
		t = ir.NamedStruct("", true, p.fields())
	} else {
		t = p.vectorType()
	}
	p.expect(">")
	return t
}

func (p *parser) fields() (fields []ir.Type) {
	p.list("}", func() { fields = append(fields, p.shallowType()) })
	return fields
}

func (p *parser) vectorType() ir.Type {
	start, vector := p.tok.start, ir.Vector
	if p.accept("vscale") {
		p.expect("x")
		vector = ir.ScalableVector
	}
	lanes := p.length(math.MaxInt32)
	lane := p.parseType()
	if lanes == 0 || lane.IsVector() || lane.IsAggregate() || lane.IsVoid() || lane.Kind() == ir.FuncKind {
		p.failAt(start, "a vector needs at least one lane, of a scalar type")
	}
	return vector(int(lanes), lane)
}

func (p *parser) indexTypes() {
	p.types.bodies, p.types.resolved = map[string]lexer{}, map[string]ir.Type{}
	for l := newLexer(p.src); l.tok.kind != endOfFile; {
		isLocal := l.tok.kind == local
		name := l.take()
		if isLocal && l.accept("=") && l.accept("type") {
			p.types.bodies["%"+name] = l
		}
	}
}

func (p *parser) typeName() ir.Type {
	if p.types.bodies == nil {
		p.indexTypes()
	}
	name := "%" + p.tok.text
	body, ok := p.types.bodies[name]
	if !ok {
		p.fail("the type " + name + " is not defined")
	}
	p.next()
	if !definesStruct(body) {
		return p.alias(body)
	}
	p.types.names++
	return ir.OpaqueType(name)
}

// alias reads the type that a name stands for, if that is no struct. LLVM and Fixpoint both spell such a type out
// wherever they print it, so aliases that double each other are refused.
func (p *parser) alias(body lexer) ir.Type {
	const spare = 1 << 16 // a file has fewer uses than bytes, unless its aliases nest
	p.types.aliased++
	if p.types.aliased > len(p.src)+spare {
		p.fail("the type aliases expand to too much text")
	}
	return p.typeAt(body)
}

func definesStruct(body lexer) bool {
	return body.is("opaque") || body.is("{") || body.is("<") && body.peek().text == "{"
}

func (p *parser) typeAt(place lexer) ir.Type {
	back := p.lexer
	p.lexer = place
	t := p.shallowType()
	p.lexer = back
	return t
}

func (p *parser) resolve(t ir.Type) ir.Type {
	p.nest()
	defer func() { p.depth-- }()
	switch t.Kind() {
	case ir.ArrayKind:
		return ir.Array(t.Len(), p.resolve(t.Elem()))
	case ir.StructKind:
		if t.Name() == "" {
			return ir.NamedStruct("", t.IsPacked(), p.resolveFields(t))
		}
	case ir.FuncKind:
		return ir.FuncType(p.resolve(t.Elem()), p.resolveFields(t), t.IsVariadic())
	case ir.OpaqueKind:
		name := t.Name()
		known, ok := p.types.resolved[name]
		if ok {
			return known
		}
		body, ok := p.types.bodies[name]
		if ok && !body.is("opaque") {
			literal := p.typeAt(body)
			t = ir.NamedStruct(name, literal.IsPacked(), p.resolveFields(literal))
			p.types.resolved[name] = t
		}
	}
	return t
}

func (p *parser) resolveFields(t ir.Type) (fields []ir.Type) {
	for _, field := range t.Fields() {
		fields = append(fields, p.resolve(field))
	}
	return fields
}

// typeDefinition reads `%name = type ...`.
func (p *parser) typeDefinition() {
	start := p.lexer
	p.next()
	p.expect("=")
	p.expect("type")
	body := p.lexer
	p.lexer = start
	t := p.resolve(p.typeName())
	if definesStruct(body) {
		p.module.Types = append(p.module.Types, t)
	}
	p.lexer = body
	if !p.accept("opaque") {
		p.shallowType()
	}
}
