package mlir

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Spell spells a type as MLIR does.
func Spell(t ir.Type) string {
	switch {
	case t.IsVector():
		return "vector<" + strconv.Itoa(t.Lanes()) + "x" + Spell(t.Scalar()) + ">"
	case t.Kind() == ir.BFloatKind:
		return "bf16"
	case t.IsFloat():
		return "f" + strconv.Itoa(t.Bits())
	}
	return t.String()
}

func spellAll(types []ir.Type) string {
	spelled := make([]string, len(types))
	for i, t := range types {
		spelled[i] = Spell(t)
	}
	return strings.Join(spelled, ", ")
}

// spellResults leaves out the parentheses where MLIR does.
func spellResults(types []ir.Type) string {
	spelled := spellAll(types)
	if len(types) == 1 && spelled[0] != '(' {
		return spelled
	}
	return "(" + spelled + ")"
}

func spellFunction(params, results []ir.Type) string {
	return "(" + spellAll(params) + ") -> " + spellResults(results)
}

// Results returns the result types of a function. Several are held as the fields of a struct.
func Results(f *ir.Func) (types []ir.Type) {
	if f.Ret.Kind() != ir.StructKind && !f.Ret.IsVoid() {
		return []ir.Type{f.Ret}
	}
	for _, t := range f.Ret.Fields() {
		types = append(types, t)
	}
	return types
}

func returnType(results []ir.Type) ir.Type {
	switch len(results) {
	case 0:
		return ir.Void()
	case 1:
		return results[0]
	}
	return ir.Struct(results...)
}

func scalarNamed(name string) (ir.Type, bool) {
	switch name {
	case "index":
		return ir.Index(), true
	case "f16":
		return ir.Half(), true
	case "bf16":
		return ir.BFloat(), true
	case "f32":
		return ir.Float(), true
	case "f64":
		return ir.Double(), true
	}
	digits, isInt := strings.CutPrefix(name, "i")
	bits, err := strconv.ParseUint(digits, 10, 23)
	return ir.Int(int(bits)), isInt && err == nil && bits > 0
}

var shapedType = regexp.MustCompile(`^(vector|memref|!async\.value)<((?:(?:\d+|\?)x)*)(.*)>$`)

// typeSpelled makes opaque whatever the IR has no structure for.
func typeSpelled(text string) ir.Type {
	t, ok := scalarNamed(text)
	if ok {
		return t
	}
	parts := shapedType.FindStringSubmatch(text)
	if parts == nil {
		return ir.OpaqueType(text)
	}
	family, dimensions, inner := parts[1], parts[2], parts[3]
	elem, isScalar := scalarNamed(inner)
	lanes, err := strconv.ParseUint(strings.TrimSuffix(dimensions, "x"), 10, 31)
	switch {
	case family == "!async.value":
		return ir.AsyncValue(typeSpelled(inner), inner)
	case family == "memref" && isScalar:
		return ir.MemRef(dimensions, elem, inner)
	case family == "vector" && isScalar && err == nil && lanes > 0:
		return ir.Vector(int(lanes), elem)
	}
	return ir.OpaqueType(text)
}

func (p *parser) parseType() ir.Type {
	if p.at("(") {
		params, results := p.functionType()
		return ir.OpaqueType(spellFunction(params, results))
	}
	start := p.pos
	p.accept("!")
	p.word("a type")
	if p.at("<") && p.pos == p.end {
		p.piece()
	}
	text := p.src[start:p.end]
	aliased, ok := p.aliases[text]
	if ok {
		text = aliased
	}
	t, known := p.types[text]
	if !known {
		t = typeSpelled(text)
		p.types[text] = t
	}
	return t
}

// typeList reads one type or more, separated by commas.
func (p *parser) typeList() []ir.Type {
	types := []ir.Type{p.parseType()}
	for p.accept(",") {
		types = append(types, p.parseType())
	}
	return types
}

// resultTypes reads one type, or any number in parentheses.
func (p *parser) resultTypes() (types []ir.Type) {
	if !p.accept("(") {
		return []ir.Type{p.parseType()}
	}
	p.nest()
	p.list(")", func() { types = append(types, p.parseType()) })
	p.depth--
	return types
}

func (p *parser) functionType() (params, results []ir.Type) {
	if !p.at("(") {
		p.expected("a function type")
	}
	params = p.resultTypes()
	p.expect("->")
	return params, p.resultTypes()
}
