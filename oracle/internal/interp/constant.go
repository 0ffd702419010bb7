package interp

import (
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// literal writes the cells of a constant, and hands the parts that are not numbers, null, undef or poison to other.
func (l *Loader) literal(to []Cell, v *ir.Value, other func([]Cell, *ir.Value) bool) bool {
	switch v.Kind {
	case ir.ConstInt, ir.ConstFloat:
		to[0] = Cell{Bits: v.Bits}
		if v.Big != nil {
			SetBig(to, v.Big, uint32(v.Type.Bits()))
		}
	case ir.ConstZero:
		clear(to)
	case ir.ConstPoison:
		fill(to, poisoned(0))
	case ir.ConstUndef:
		for i, slot := range l.Shape(v.Type).Slots {
			to[i] = UndefCell(slot.Width)
		}
	case ir.ConstBytes:
		for i := range to {
			to[i] = Cell{Bits: uint64(v.Name[i])}
		}
	case ir.ConstSplat:
		n := l.Shape(v.Elems[0].Type).cells()
		if !l.literal(to[:n], v.Elems[0], other) {
			return false
		}
		for i := n; int(i) < len(to); i++ {
			to[i] = to[i-n]
		}
	case ir.ConstList:
		for i := 0; len(to) > 0; i++ {
			elem := v.Elem(i)
			n := l.Shape(elem.Type).cells()
			if !l.literal(to[:n], elem, other) {
				return false
			}
			to = to[n:]
		}
	default:
		return wideFloatLiteral(to, v) || other(to, v)
	}
	return true
}

// wideFloatLiteral reads the hexadecimal spelling of x86_fp80 and of fp128, which puts its low word first.
func wideFloatLiteral(to []Cell, v *ir.Value) bool {
	var low, high string
	switch text := v.Name; {
	case v.Kind != ir.ConstText:
		return false
	case strings.HasPrefix(text, "0xK") && len(text) == 23:
		low, high = text[7:], text[3:7]
	case strings.HasPrefix(text, "0xL") && len(text) == 35:
		low, high = text[3:19], text[19:]
	default:
		return false
	}
	for i, digits := range []string{low, high} {
		word, err := strconv.ParseUint(digits, 16, 64)
		if err != nil {
			return false
		}
		to[i] = Cell{Bits: word}
	}
	return true
}

// address writes a pointer to a global. It reports false for an alias, for what may be null, and for anything else.
func (p *Program) address(to []Cell, v *ir.Value) bool {
	if v.Kind != ir.ConstGlobal {
		return false
	}
	id := p.symbol(v.Name)
	g := &p.globals[id]
	to[0] = Cell{Bits: g.address, Object: NewObject(Global, id)}
	if g.variable != nil && p.side == Output && isMerged(p.module.Global(v.Name), g.variable) {
		return false
	}
	return (g.variable != nil || g.function != nil) && !p.loader.symbols[id].optional
}

// constant returns the registers that hold v. Expressions are computed when the function is entered.
func (t *translator) constant(v *ir.Value) int32 {
	if v.Kind == ir.ConstInt && v.Big == nil {
		return t.cell(Cell{Bits: v.Bits})
	}
	shape := t.shape(v.Type)
	at := t.reserve(shape)
	if !shape.Modelled || t.loader.literal(t.registers[at:at+shape.cells()], v, t.program.address) {
		return at
	}
	const deepest = 32 // aliases may form a cycle
	t.depth++
	if t.depth > deepest {
		t.refuse("a deeply nested constant")
	} else {
		t.computed(at, v)
	}
	t.depth--
	return at
}

func (t *translator) computed(at int32, v *ir.Value) {
	if t.depth == 1 {
		t.code, t.prologue = t.prologue, t.code
		defer func() { t.code, t.prologue = t.prologue, t.code }()
	}
	switch v.Kind {
	case ir.ConstExpr:
		t.operation(v.Def, at)
	case ir.ConstSplat, ir.ConstList:
		for i, end := 0, at+t.shape(v.Type).cells(); at < end; i++ {
			n := t.shape(v.Elem(i).Type).cells()
			t.copy(at, t.constant(v.Elem(i)), n)
			at += n
		}
	case ir.ConstGlobal:
		g := t.program.module.Global(v.Name)
		if g != nil && g.Keyword == "alias" && g.Init != nil {
			t.copy(at, t.constant(g.Init), 1)
			return
		}
		// An initializer is worked out once, so it cannot depend on the surroundings.
		if t.loader.symbols[t.program.symbol(v.Name)].optional && t.fn.IR.Name != "" {
			var present [1]Cell
			t.program.address(present[:], v)
			t.emit(instr{kind: doResolve, dst: at, a: t.cell(present[0])})
			return
		}
		t.refuse("@" + v.Name)
	case ir.ConstBlockAddress:
		t.refuse("blockaddress")
	default:
		t.refuse("a constant of type " + v.Type.String())
	}
}

// initializeOnce reports whether a global is a variable that still had to be initialized.
func (p *Program) initializeOnce(id int) bool {
	g := &p.globals[id]
	if g.variable == nil || g.initialized {
		return false
	}
	g.initialized = true
	p.initialize(id)
	return true
}

// initialize works out the content of a variable.
func (p *Program) initialize(id int) {
	g := p.globals[id]
	switch own := p.module.Global(g.variable.Name); {
	case isMerged(own, g.variable):
		placed := p.placePart(id, own)
		p.globals[id].unreadable = !placed
		return
	case g.unreadable || g.variable.Init == nil || hasLinkage(g.variable.Lead, preset):
		return
	case g.size > wholeSize && g.variable.Init.Kind == ir.ConstZero:
		p.globals[id].zeroed = true
		return
	case g.size > maxAccess:
		p.globals[id].unreadable = true
		return
	}
	content := p.loader.pools.bytes.take(int(g.size))
	if p.side == Source {
		fill(content, undefByte())
	} else {
		clear(content)
	}
	ok := p.writeConstant(content, g.variable.Init)
	p.globals[id].content, p.globals[id].unreadable = content, !ok
}

func (p *Program) writeConstant(to []Byte, v *ir.Value) bool {
	l := p.loader
	shape := l.Shape(v.Type)
	switch {
	case v.Kind == ir.ConstZero || shape.Size == 0:
		clear(to[:shape.Size])
		return true
	case v.Type.IsAggregate() && v.Kind != ir.ConstExpr && v.Kind != ir.ConstText:
		for i := range int(v.Type.Len()) {
			if !p.writeConstant(to[l.memberOffset(v.Type, i):], v.Elem(i)) {
				return false
			}
		}
		return true
	}
	value := l.pools.cells.take(len(shape.Slots))
	if !shape.Modelled || !l.literal(value, v, p.address) && !p.evaluate(value, v) {
		return false
	}
	shape.Encode(to, value)
	return true
}

// evaluate computes a constant expression by running a function that returns it.
func (p *Program) evaluate(to []Cell, v *ir.Value) bool {
	f := ir.NewFunc("", v.Type)
	f.Body.NewBlock("").Append(f.NewOp(ir.Ret, ir.Void(), v))
	thunk := &Function{IR: f, program: p, Result: p.loader.Shape(v.Type)}
	p.loader.translator.function(thunk)
	var m Machine
	m.Run(thunk, &Input{}, Plan{Steps: maxCells})
	copy(to, m.Result)
	return m.Ending == Returned && m.Doubt == ""
}
