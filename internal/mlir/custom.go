package mlir

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// custom reads an operation in custom form that has so many named results, and returns its result types.
func (p *parser) custom(op *ir.Op, results int) []ir.Type {
	start := p.pos
	written := p.word("an operation")
	op.Text = withDialect(written)
	if p.asText == nil {
		return p.known(op, start)
	}
	_, known := byName[op.Text]
	if !known || p.asText.names[op.Text] || p.asText.starts[start] {
		return p.carry(op, written, results)
	}
	p.reading = append(p.reading, op.Text)
	p.inCustomForm[op] = start
	types := p.known(op, start)
	if len(types) != results && results > 0 || !(&carrier{parser: p}).ends("") && !p.onNewLine() {
		p.expected("the end of " + op.Text)
	}
	p.reading = p.reading[:len(p.reading)-1]
	return types
}

// withDialect completes the names that may be written without their dialect.
func withDialect(name string) string {
	switch name {
	case "return":
		return "func.return"
	case "call":
		return "func.call"
	case "module":
		return "builtin.module"
	}
	return name
}

// known reads an operation after its name as if it were generic.
func (p *parser) known(op *ir.Op, start int) []ir.Type {
	switch op.Text {
	case "builtin.module":
		op.Meta = p.moduleHeader()
		p.region(p.body.fn.NewRegion(op), nil, true)
		return nil
	case "func.func":
		op.Meta = p.customFunction(p.body.fn.NewRegion(op))
		return nil
	}
	e, known := byName[op.Text]
	if !known {
		p.failAt(start, "expected an operation that Fixpoint knows, or the generic form of "+op.Text+", which mlir-opt prints with --mlir-print-op-generic")
	}
	if e.layout != own {
		return p.regular(op, e)
	}
	switch e.code {
	case ir.Constant:
		return p.constant(op)
	case ir.AffineApply:
		return p.affineApply(op)
	case ir.Call:
		setAttribute(op, "callee", "@"+p.symbol())
		refs := p.bracketed("(", ")")
		p.beforeTypes(op)
		args, results := p.functionType()
		p.addOperands(op, refs, args)
		return results
	case ir.Br, ir.CondBr, ir.Switch:
		p.branch(op, e.code)
		return nil
	case ir.If, ir.For, ir.While, ir.Condition:
		return p.control(op, e.code)
	}
	return p.memory(op, e.code)
}

func (p *parser) beforeTypes(op *ir.Op) {
	op.Meta = p.attributes(op.Meta)
	p.expect(":")
}

func (p *parser) regular(op *ir.Op, e entry) []ir.Type {
	if e.layout == comparing {
		pos := p.pos
		number := slices.Index(predicates(e.code), ir.PredicateNamed(e.code, strings.Trim(p.until(","), `"`)))
		if number < 0 {
			p.failAt(pos, "expected a predicate of "+e.name)
		}
		setAttribute(op, "predicate", strconv.Itoa(number)+" : i64")
		p.expect(",")
	}
	if e.layout == passing {
		op.Meta = p.attributes(op.Meta)
		if !p.at("%") {
			return nil
		}
	}
	refs := p.references()
	for flagged := true; flagged; {
		switch {
		case p.keyword("overflow"):
			setAttribute(op, "overflowFlags", "#arith.overflow"+p.balanced())
		case p.keyword("fastmath"):
			setAttribute(op, "fastmath", "#arith.fastmath"+p.balanced())
		case p.keyword("exact"):
			setAttribute(op, "isExact", "")
		default:
			flagged = false
		}
	}
	p.beforeTypes(op)
	var spelled []ir.Type
	if p.at("<") {
		spelled = []ir.Type{typeSpelled("!async.value" + p.balanced())}
	} else {
		spelled = p.typeList()
		if e.layout == converting {
			p.expect("to")
			spelled = append(spelled, p.parseType())
		}
	}
	args, results := e.signature(spelled, len(refs))
	p.understood(op, append(results, args...))
	p.addOperands(op, refs, args)
	return results
}

// understood refuses a custom form whose types cannot be worked out, as on tensors.
func (p *parser) understood(op *ir.Op, types []ir.Type) {
	compares := strings.HasPrefix(op.Text, "arith.cmp")
	if slices.ContainsFunc(types, func(t ir.Type) bool { return t.IsVoid() || compares && t.Kind() == ir.OpaqueKind }) {
		p.failAt(p.starts[op], "expected the generic form of "+op.Text+" on these types, which mlir-opt prints with --mlir-print-op-generic")
	}
}

func (p *parser) constant(op *ir.Op) []ir.Type {
	op.Meta = p.attributes(op.Meta)
	word := p.wordAt(0, false)
	if word == "true" || word == "false" {
		setAttribute(op, "value", p.word(word))
		return []ir.Type{ir.Bool()}
	}
	literal := p.until(":")
	p.expect(":")
	t := p.parseType()
	setAttribute(op, "value", literal+" : "+Spell(t))
	return []ir.Type{t}
}

func indices(n int) []ir.Type { return slices.Repeat([]ir.Type{ir.Index()}, n) }

func (p *parser) affineApply(op *ir.Op) []ir.Type {
	setAttribute(op, "map", p.until("("))
	refs := p.bracketed("(", ")")
	if p.at("[") {
		refs = append(refs, p.bracketed("[", "]")...)
	}
	p.addOperands(op, refs, indices(len(refs)))
	op.Meta = p.attributes(op.Meta)
	return indices(1)
}

func segments(sizes ...int) string {
	spelled := make([]string, len(sizes))
	for i, n := range sizes {
		spelled[i] = strconv.Itoa(n)
	}
	return strings.Replace("array<i32: "+strings.Join(spelled, ", ")+">", ": >", ">", 1)
}

// segmentsName is the spelling that both MLIR 16 and MLIR 22 read.
const segmentsName = "operand_segment_sizes"

func (p *parser) memory(op *ir.Op, code ir.Opcode) []ir.Type {
	if code == ir.MemAlloca || code == ir.MemAlloc {
		sizes := p.bracketed("(", ")")
		p.addOperands(op, sizes, indices(len(sizes)))
		setAttribute(op, segmentsName, segments(len(sizes), 0))
		p.beforeTypes(op)
		return []ir.Type{p.parseType()}
	}
	refs := p.references()
	subscripts := p.bracketed("[", "]")
	p.beforeTypes(op)
	memref := p.parseType()
	p.understood(op, []ir.Type{memref.Elem()})
	types, results := []ir.Type{memref}, []ir.Type{memref.Elem()}
	if code == ir.MemStore {
		types, results = []ir.Type{memref.Elem(), memref}, nil
	}
	p.addOperands(op, append(refs, subscripts...), append(types, indices(len(subscripts))...))
	return results
}

// typedOperands reads `%a, %b : T, U`, if that stands here.
func (p *parser) typedOperands(op *ir.Op) int {
	refs := p.references()
	if len(refs) > 0 {
		p.expect(":")
		p.addOperands(op, refs, p.typeList())
	}
	return len(refs)
}

// successor returns how many values go along the edge.
func (p *parser) successor(op *ir.Op) (n int) {
	op.AddSucc(p.blockName())
	if p.accept("(") {
		n = p.typedOperands(op)
		p.expect(")")
	}
	return n
}

func (p *parser) condition(op *ir.Op) { op.AddArg(p.resolve(p.reference(), ir.Bool())) }

func (p *parser) branch(op *ir.Op, code ir.Opcode) {
	switch code {
	case ir.Br:
		p.successor(op)
	case ir.CondBr:
		p.condition(op)
		p.expect(",")
		taken := p.successor(op)
		p.expect(",")
		setAttribute(op, segmentsName, segments(1, taken, p.successor(op)))
	default:
		p.cases(op)
	}
	op.Meta = p.attributes(op.Meta)
}

func (p *parser) cases(op *ir.Op) {
	flag := p.reference()
	p.expect(":")
	t := p.parseType()
	op.AddArg(p.resolve(flag, t))
	for _, text := range []string{",", "[", "default", ":"} {
		p.expect(text)
	}
	byDefault := p.successor(op)
	var values []string
	var counts []int
	for p.accept(",") {
		values = append(values, p.until(":"))
		p.expect(":")
		counts = append(counts, p.successor(op))
	}
	p.expect("]")
	if len(values) > 0 {
		setAttribute(op, "case_values", "dense<["+strings.Join(values, ", ")+"]> : "+Spell(ir.Vector(len(values), t)))
	}
	setAttribute(op, "case_operand_segments", segments(counts...))
	setAttribute(op, segmentsName, segments(1, byDefault, len(op.Args)-1-byDefault))
}

// bindings reads `(%inner = %outer, ...)`.
func (p *parser) bindings() (inner, outer []reference) {
	p.expect("(")
	p.list(")", func() {
		inner = append(inner, p.reference())
		p.expect("=")
		outer = append(outer, p.reference())
	})
	return inner, outer
}

// yielding reads a region that may leave out an scf.yield of nothing.
func (p *parser) yielding(op *ir.Op, names []reference, types []ir.Type) {
	params := make([]parameter, len(names))
	for i, name := range names {
		params[i] = parameter{reference: name, typ: types[i]}
	}
	r := p.body.fn.NewRegion(op)
	p.region(r, params, true)
	b := r.Blocks[len(r.Blocks)-1]
	if b.Last() == nil || b.Last().Text != "scf.yield" && b.Last().Text != "scf.condition" {
		ir.At(b).Op(ir.Unknown, ir.Void()).Text = "scf.yield"
	}
}

func (p *parser) control(op *ir.Op, code ir.Opcode) (results []ir.Type) {
	switch code {
	case ir.Condition:
		p.addOperands(op, p.bracketed("(", ")"), []ir.Type{ir.Bool()})
		op.Meta = p.attributes(op.Meta)
		// The next operation cannot be mistaken for operands, since this one ends its block.
		p.typedOperands(op)
		return nil
	case ir.If:
		p.condition(op)
		if p.accept("->") {
			results = p.resultTypes()
		}
		p.yielding(op, nil, nil)
		if p.keyword("else") {
			p.yielding(op, nil, nil)
		} else {
			p.body.fn.NewRegion(op)
		}
	case ir.For:
		results = p.forLoop(op)
	default:
		var inner, outer []reference
		if p.at("(") {
			inner, outer = p.bindings()
		}
		p.expect(":")
		var types []ir.Type
		types, results = p.functionType()
		p.addOperands(op, outer, types)
		p.yielding(op, inner, types)
		p.expect("do")
		p.yielding(op, nil, nil)
		p.keyword("attributes")
	}
	op.Meta = p.attributes(op.Meta)
	return results
}

func (p *parser) forLoop(op *ir.Op) (results []ir.Type) {
	if p.keyword("unsigned") {
		setAttribute(op, "unsignedCmp", "")
	}
	inner := []reference{p.reference()}
	var outer []reference
	for _, text := range []string{"=", "to", "step"} {
		p.expect(text)
		outer = append(outer, p.reference())
	}
	if p.keyword("iter_args") {
		carried, initial := p.bindings()
		inner, outer = append(inner, carried...), append(outer, initial...)
		p.expect("->")
		results = p.resultTypes()
	}
	counter := ir.Index()
	if p.accept(":") {
		counter = p.parseType()
	}
	types := append([]ir.Type{counter, counter, counter}, results...)
	p.addOperands(op, outer, types)
	p.yielding(op, inner, types[2:])
	return results
}
