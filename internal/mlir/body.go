package mlir

import (
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// body holds the names of the function being read.
type body struct {
	fn     *ir.Func
	block  *ir.Block
	scopes []*scope
	// pending holds a stand-in for each value that is used before its definition.
	pending map[string]standIn
}

type standIn struct {
	value *ir.Value
	pos   int
}

// scope holds the names of one region.
type scope struct {
	region *ir.Region
	values map[string]*ir.Value
	blocks map[string]*ir.Block
	// undefined holds where each block that is not yet defined was first named.
	undefined map[*ir.Block]int
	order     []*ir.Block
	// forward says that a value was used before its definition.
	forward bool
}

// reference is a use of a value, whose type is spelled later.
type reference struct {
	name string
	pos  int
}

// parameter is a block parameter that the custom form of an operation spells outside the block.
type parameter struct {
	reference
	typ ir.Type
	loc ir.Attachments
	// guessed says that a carried operation spells it.
	guessed bool
}

func newBody(f *ir.Func) *body { return &body{fn: f, pending: map[string]standIn{}} }

func (b *body) open(r *ir.Region) {
	b.scopes = append(b.scopes, &scope{
		region: r, values: map[string]*ir.Value{}, blocks: map[string]*ir.Block{}, undefined: map[*ir.Block]int{},
	})
}

func (b *body) scope() *scope { return b.scopes[len(b.scopes)-1] }

func (p *parser) closeRegion() {
	b, s := p.body, p.body.scope()
	first, what := len(p.src)+1, ""
	for block, pos := range s.undefined {
		if pos < first {
			first, what = pos, "^"+block.Name
		}
	}
	b.scopes = b.scopes[:len(b.scopes)-1]
	if len(b.scopes) == 0 {
		for name, use := range b.pending {
			if use.pos < first {
				first, what = use.pos, "%"+name
			}
		}
	}
	if what != "" {
		p.failAt(first, what+" is not defined")
	}
	if s.order != nil {
		s.region.Blocks = s.order
	}
}

func (p *parser) reference() reference {
	r := reference{pos: p.pos}
	r.name = p.named("%", "a value such as %x")
	if p.at("#") && p.pos == p.end {
		p.advance(1)
		r.name = numbered(r.name, p.number())
	}
	return r
}

func numbered(name string, i int) string {
	if i == 0 {
		return name
	}
	return name + "#" + strconv.Itoa(i)
}

// references reads values separated by commas, if any stand here.
func (p *parser) references() (refs []reference) {
	for more := p.at("%"); more; more = p.accept(",") {
		refs = append(refs, p.reference())
	}
	return refs
}

func (p *parser) bracketed(open, closing string) []reference {
	p.expect(open)
	refs := p.references()
	p.expect(closing)
	return refs
}

// lookUp returns the value in scope that has a name, or nil.
func (b *body) lookUp(name string) (v *ir.Value) {
	for i := len(b.scopes) - 1; i >= 0 && v == nil; i-- {
		v = b.scopes[i].values[name]
	}
	return v
}

// standIn returns the stand-in for a value that is not defined yet.
func (p *parser) standIn(r reference, t ir.Type, guessed bool) *ir.Value {
	v := p.body.pending[r.name].value
	if v == nil {
		v = &ir.Value{Type: t}
		p.body.pending[r.name], p.guessed[v] = standIn{v, r.pos}, guessed
	}
	return v
}

func (p *parser) resolve(r reference, t ir.Type) *ir.Value {
	v := p.body.lookUp(r.name)
	if v == nil {
		v = p.standIn(r, t, false)
	}
	p.checkUse(r, v, t)
	return v
}

func (p *parser) checkUse(r reference, v *ir.Value, spelled ir.Type) {
	if p.guessed[v] {
		v.Type, p.guessed[v] = spelled, false
	}
	if v.Type != spelled {
		p.failAt(r.pos, "%"+r.name+" has type "+Spell(v.Type)+", not "+Spell(spelled))
	}
}

func (p *parser) addOperands(op *ir.Op, refs []reference, types []ir.Type) {
	if len(refs) != len(types) {
		p.failAt(p.starts[op], "has "+strconv.Itoa(len(refs))+" operands where "+strconv.Itoa(len(types))+" are needed")
	}
	for i, r := range refs {
		op.AddArg(p.resolve(r, types[i]))
	}
}

func (p *parser) define(r reference, v *ir.Value) {
	b, s := p.body, p.body.scope()
	if s.values[r.name] != nil {
		p.failAt(r.pos, "%"+r.name+" is defined twice")
	}
	s.values[r.name] = v
	early, used := b.pending[r.name]
	if used {
		if !p.guessed[early.value] {
			p.checkUse(reference{r.name, early.pos}, v, early.value.Type)
		}
		early.value.ReplaceWith(v)
		delete(b.pending, r.name)
		s.forward = true
	}
}

func (p *parser) blockName() *ir.Block {
	s, pos := p.body.scope(), p.pos
	name := p.named("^", "a block such as ^bb1")
	if s.blocks[name] == nil {
		s.blocks[name] = s.region.NewBlock(name)
		s.undefined[s.blocks[name]] = pos
	}
	return s.blocks[name]
}

func (p *parser) parameter() parameter {
	param := parameter{reference: p.reference()}
	p.expect(":")
	param.typ = p.parseType()
	param.loc = p.location(nil)
	return param
}

// enter starts a block. Those parameters of a function's entry block are the function's.
func (p *parser) enter(block *ir.Block, params []parameter) {
	b, s := p.body, p.body.scope()
	b.block, s.order = block, append(s.order, block)
	for _, param := range params {
		var v *ir.Value
		if s.region == b.fn.Body && len(s.order) == 1 {
			v = b.fn.AddParam(param.typ, "")
		} else {
			v = block.AddParam(param.typ)
		}
		v.Name = param.name
		if param.guessed {
			p.guessed[v] = true
		}
		p.define(param.reference, v)
		if len(param.loc) > 0 {
			if b.fn.Locations == nil {
				b.fn.Locations = map[int32]string{}
			}
			b.fn.Locations[v.ID] = param.loc[0].Node
		}
	}
}

func (p *parser) blockLabel() {
	pos, s := p.pos, p.body.scope()
	block := p.blockName()
	_, first := s.undefined[block]
	if !first {
		p.failAt(pos, "^"+block.Name+" is defined twice")
	}
	delete(s.undefined, block)
	var params []parameter
	if p.accept("(") {
		p.list(")", func() { params = append(params, p.parameter()) })
	}
	p.expect(":")
	p.enter(block, params)
}

// region reads `{ ... }`. Custom forms spell the entry's parameters outside, and always have an entry.
func (p *parser) region(r *ir.Region, params []parameter, custom bool) {
	outer := p.body.block
	p.nest()
	p.expect("{")
	p.body.open(r)
	if len(params) > 0 || !p.at("^") && (custom || !p.at("}")) {
		p.enter(r.NewBlock(""), params)
	}
	for !p.accept("}") {
		if p.at("^") {
			p.blockLabel()
		} else {
			p.operation()
		}
	}
	// Only an operation's own verifier knows whether it allows this; a known one never does.
	r.Graph = r.Parent != nil && len(r.Blocks) == 1 && p.body.scope().forward
	p.closeRegion()
	p.body.block = outer
	p.depth--
}

// operation reads one operation in either form.
func (p *parser) operation() {
	start := p.pos
	var results []reference
	for more := p.at("%"); more; more = p.accept(",") {
		r, count := p.reference(), 1
		if p.accept(":") {
			count = p.number()
		}
		for i := range count {
			results = append(results, reference{numbered(r.name, i), r.pos})
		}
	}
	if len(results) > 0 {
		p.expect("=")
	}
	if p.body.fn.Name == ir.TopLevel && len(p.body.scopes) == 1 && len(results) == 0 && p.function() {
		return
	}
	op := ir.At(p.body.block).Op(ir.Unknown, ir.Void())
	p.starts[op] = start
	var types []ir.Type
	if p.at(`"`) {
		types = p.generic(op)
	} else {
		types = p.custom(op, len(results))
	}
	op.Meta = p.location(op.Meta)
	if len(results) != len(types) && len(results) > 0 {
		p.failAt(start, op.Text+" has "+strconv.Itoa(len(types))+" results, but "+strconv.Itoa(len(results))+" are named")
	}
	for i, t := range types {
		v := p.body.fn.AddResult(op, t)
		if len(results) > 0 {
			v.Name = results[i].name
			if IsCarried(op) {
				p.guessed[v] = true
			}
			p.define(results[i], v)
		}
	}
}

func (p *parser) generic(op *ir.Op) (results []ir.Type) {
	name := p.quoted()
	op.Text = name[1 : len(name)-1]
	refs := p.bracketed("(", ")")
	if p.accept("[") {
		p.list("]", func() { op.AddSucc(p.blockName()) })
	}
	op.Meta = p.properties()
	if p.accept("(") {
		p.list(")", func() { p.region(p.body.fn.NewRegion(op), nil, false) })
	}
	op.Meta = p.attributes(op.Meta)
	p.expect(":")
	operands, results := p.functionType()
	p.addOperands(op, refs, operands)
	return results
}
