package llvm

import (
	"errors"
	"math"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// bodyState holds the names of the function being read.
type bodyState struct {
	fn    *ir.Func
	block *ir.Block
	names map[string]binding
	// pending counts the names that are used but not yet defined.
	pending    int
	nextNumber int
	// starts holds where each operation starts, by its ID.
	starts []int
	// guessed holds the results of unknown instructions, which are void until a use spells their type.
	guessed map[*ir.Value]ir.Type
}

// binding is a value or a block. Until it is defined, a value is a stand-in that collects its uses.
type binding struct {
	value    *ir.Value
	block    *ir.Block
	defined  bool
	firstUse int
}

func (s *bodyState) reset(f *ir.Func) {
	// Clearing a map costs its capacity, so a large one is replaced: it would slow down every later function.
	const largeMap = 512
	names := s.names
	if names == nil || len(names) > largeMap {
		names = map[string]binding{}
	}
	clear(names)
	*s = bodyState{fn: f, names: names, starts: s.starts[:0]}
}

// define binds a name, or the next number if it is empty. It returns that name, and the stand-in that earlier uses got.
func (p *parser) define(name token, b binding) (string, binding) {
	s := &p.body
	if name.text == "" || name.text == `""` {
		name.text = strconv.Itoa(s.nextNumber)
		s.nextNumber++
	} else if isDigit(name.text[0]) {
		n, err := strconv.Atoi(name.text)
		if err != nil || n < s.nextNumber || n > math.MaxInt32 {
			p.failAt(name.start, "%"+name.text+" is out of order: the next number is %"+strconv.Itoa(s.nextNumber))
		}
		s.nextNumber = n + 1
	}
	old, used := s.names[name.text]
	if old.defined {
		p.failAt(name.start, "%"+name.text+" is defined twice")
	}
	if used {
		if (old.value == nil) != (b.value == nil) {
			p.failAt(old.firstUse, "%"+name.text+" is used both as a value and as a block")
		}
		s.pending--
		b.block = old.block
	} else if b.value == nil {
		b.block = s.fn.Body.NewBlock(name.text)
	}
	b.defined = true
	s.names[name.text] = b
	old.block = b.block
	return name.text, old
}

func (p *parser) defineValue(v *ir.Value, name token) {
	var earlier binding
	v.Name, earlier = p.define(name, binding{value: v})
	if earlier.value != nil {
		if v.Type.IsVoid() {
			v.Type = earlier.value.Type
		}
		p.checkUse(v, earlier.value.Type, earlier.firstUse)
		earlier.value.ReplaceWith(v)
	}
}

// checkUse compares a value with the type that a use spells, which is void if it spells none.
func (p *parser) checkUse(v *ir.Value, spelled ir.Type, pos int) {
	if v.Type != spelled && !spelled.IsVoid() && !v.Type.IsVoid() {
		p.failAt(pos, "%"+v.Name+" has type "+v.Type.String()+", not "+spelled.String())
	}
}

// lookUp consumes a local name. If it is new, it is bound to what standIn returns.
func (p *parser) lookUp(standIn func(name string) binding) binding {
	start := p.tok.start
	name := p.expectKind(local, "a name such as %x")
	b, known := p.body.names[name]
	if !known {
		b = standIn(name)
		b.firstUse = start
		p.body.names[name] = b
		p.body.pending++
	}
	return b
}

func (p *parser) value(t ir.Type) *ir.Value {
	if p.tok.kind != local {
		return p.constant(t)
	}
	start := p.tok.start
	v := p.lookUp(func(name string) binding { return binding{value: &ir.Value{Type: t, Name: name}} }).value
	if v == nil {
		p.failAt(start, "expected a value, found a block")
	}
	if v.Type.IsVoid() {
		v.Type = t
	}
	p.checkUse(v, t, start)
	return v
}

func (p *parser) typedValue() *ir.Value { return p.value(p.valueType()) }

func (p *parser) blockName() *ir.Block {
	start := p.tok.start
	b := p.lookUp(func(name string) binding { return binding{block: p.body.fn.Body.NewBlock(name)} }).block
	if b == nil {
		p.failAt(start, "expected a block, found a value")
	}
	return b
}

func (p *parser) target() *ir.Block {
	p.expect("label")
	return p.blockName()
}

func (p *parser) functionBody(start int) {
	s := &p.body
	p.expect("{")
	var blocks []*ir.Block
	for len(blocks) == 0 || !p.is("}") && !p.is("uselistorder") {
		name := token{start: p.tok.start}
		if p.tok.kind == label {
			name.text = p.take()
		}
		_, bound := p.define(name, binding{})
		s.block = bound.block
		blocks = append(blocks, s.block)
		for done := false; !done; {
			done = p.endsBlock(p.statement())
		}
	}
	for p.is("uselistorder") {
		p.useList()
	}
	p.expect("}")
	p.checkLocalUses()
	s.settleTypes()
	s.fn.Body.Blocks = blocks
	var invalid *ir.InvalidError
	if errors.As(s.fn.Verify(), &invalid) {
		if invalid.Op != nil {
			start = s.starts[invalid.Op.ID]
		}
		p.failAt(start, invalid.Error())
	}
}

// endsBlock takes an unknown instruction for a terminator if it names blocks, or if it is the last of its own.
func (p *parser) endsBlock(op *ir.Op) bool {
	return op.Code.Is(ir.Terminator) || op.Code == ir.Unknown && op.Result() == nil && (p.is("}") || p.tok.kind == label) || len(op.Succs) > 0
}

func (p *parser) statement() *ir.Op {
	name := token{start: p.tok.start}
	if p.tok.kind == local {
		name.text = p.take()
		p.expect("=")
	}
	op := p.instruction(name.text != "")
	p.body.starts = append(p.body.starts, name.start)
	if p.atSuffix() {
		op.Meta = append(op.Meta, p.suffix())
	}
	for p.accept(",") {
		op.Meta = append(op.Meta, p.attachment())
	}
	result := op.Result()
	if result != nil {
		p.defineValue(result, name)
	} else if name.text != "" {
		p.failAt(name.start, "%"+name.text+" names an instruction that has no result")
	}
	return op
}

func (p *parser) checkLocalUses() {
	if p.body.pending == 0 {
		return
	}
	first, missing := len(p.src), ""
	for name, b := range p.body.names {
		if !b.defined && b.firstUse < first {
			first, missing = b.firstUse, name
		}
	}
	p.failAt(first, "%"+missing+" is not defined")
}

func (p *parser) useList() {
	directive := p.lexer
	p.next()
	var order ir.UseOrder
	if p.is("label") {
		order.ID, order.OfBlock = p.target().ID, true
	} else {
		v := p.typedValue()
		if v.IsConst() {
			p.lexer = directive
			p.moduleUseList()
			return
		}
		order.ID = v.ID
	}
	p.expect(",")
	p.expect("{")
	p.list("}", func() { order.Indices = append(order.Indices, int(p.unsigned(math.MaxInt32))) })
	p.body.fn.UseOrders = append(p.body.fn.UseOrders, order)
}
