package interp

import (
	"cmp"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Program is a module, as far as one function reaches into it.
type Program struct {
	loader  *Loader
	module  *Module
	side    Side
	globals []global
	pending []*Function
	// allocatorCalls counts the calls to functions that may run out of memory.
	allocatorCalls int
	parts          []part
	// unlisted names what is not understood about a variable or the module.
	unlisted string
}

func (p *Program) link() (progress bool) {
	for len(p.globals) < len(p.loader.symbols) {
		p.declareNext()
		progress = true
	}
	for id := 0; id < len(p.globals); id++ { //nolint:intrange // initializers add globals
		if p.initializeOnce(id) {
			progress = true
		}
	}
	for len(p.pending) > 0 {
		f := p.pending[len(p.pending)-1]
		p.pending = p.pending[:len(p.pending)-1]
		p.loader.translator.function(f)
		progress = true
	}
	return progress
}

// global is one program's view of a symbol. It has neither variable nor function if the module lacks the name.
type global struct {
	variable      *ir.Global
	function      *Function
	address, size uint64
	align         uint64
	// content is nil where the module does not give it, and unreadable is set where it cannot be modelled.
	content                 []Byte
	initialized, unreadable bool
	// zeroed stands in for the content of a large variable that is all zero.
	zeroed bool
	// mergeable objects may share their address with another.
	constant, mergeable bool
}

// symbol returns the number of a global name.
func (p *Program) symbol(name string) int {
	l := p.loader
	id, known := l.symbolIDs[name]
	if !known {
		id = len(l.symbols)
		l.symbolIDs[name] = id
		l.symbols = append(l.symbols, symbol{name: name, hash: hashText(name)})
	}
	for len(p.globals) <= id {
		p.declareNext()
	}
	return id
}

func hashText(text string) (hash uint64) {
	for i := range len(text) {
		hash = hash*131 + uint64(text[i])
	}
	return hash
}

func (p *Program) declareNext() {
	l := p.loader
	s := &l.symbols[len(p.globals)]
	g := p.declare(s)
	l.Facts.Surroundings = l.Facts.Surroundings || s.optional
	if s.base == 0 {
		grain := max(2*g.align, 1<<(l.addressBits/2)/16)
		s.base = (l.nextGlobal + grain - 1) / grain * grain
		l.nextGlobal = s.base + grain + min(g.size, 1<<l.addressBits)
	}
	g.address = s.base + g.align
	g.unreadable = g.variable == nil || g.address+min(g.size, 1<<l.addressBits) > 1<<(l.addressBits-1)
	p.globals = append(p.globals, g)
}

// declare returns what the program has for a symbol, as yet without an address.
func (p *Program) declare(s *symbol) global {
	f := p.functionNamed(s.name)
	if f != nil {
		return p.declareFunction(s, f)
	}
	v := p.variableNamed(s.name)
	if v != nil && (v.Keyword == "global" || v.Keyword == "constant") {
		return p.declareVariable(s, v)
	}
	return global{size: 1, align: 1}
}

func (p *Program) declareFunction(s *symbol, f *ir.Func) global {
	s.optional = s.optional || p.side == Source && hasLinkage(f.Attrs.Lead, optional)
	p.loader.copies = p.loader.copies || hasLinkage(f.Attrs.Lead, copied)
	g := global{function: p.function(f), size: 1, align: max(4, alignmentIn(f.Trail)), constant: true, mergeable: true}
	if (p.side == Source || endsProgram(f.Name) && !s.contract.known) && f.IsDeclaration() {
		s.contract.declare(g.function)
	}
	return g
}

func (p *Program) declareVariable(s *symbol, v *ir.Global) global {
	g := p.loader.variable(v)
	s.optional = s.optional || p.side == Source && hasLinkage(v.Lead, optional)
	if !p.module.MLIR {
		p.unlisted = cmp.Or(p.unlisted, unlisted(v.Meta, v.Lead, v.Trail, v.Attrs))
	}
	if p.side == Source && !g.constant && !IsInternal(v.Lead) {
		s.shared, p.loader.Facts.Surroundings = true, true
	}
	return g
}

// variableNamed falls back on the source's definition, since a variable stays visible to others when an output
// drops it, and keeps its content when an output leaves that to another module.
func (p *Program) variableNamed(name string) *ir.Global {
	own, source := p.module.Global(name), p.loader.programs[0].module.Global(name)
	if source == nil {
		return own
	}
	dropped := own == nil && !IsInternal(source.Lead)
	leftToOthers := own != nil && own.Init == nil && hasLinkage(source.Lead, copied)
	if dropped || leftToOthers || isMerged(own, source) {
		return source
	}
	return own
}

// functionNamed falls back on the source for a body that the output leaves to another module, and for what that calls.
func (p *Program) functionNamed(name string) *ir.Func {
	own, first := p.module.Func(name), p.loader.programs[0]
	if p == first || own != nil && !own.IsDeclaration() {
		return own
	}
	source := first.module.Func(name)
	if source != nil && (hasLinkage(source.Attrs.Lead, copied) || own == nil && p.loader.copies && !IsInternal(source.Attrs.Lead)) {
		return source
	}
	return own
}

func (l *Loader) variable(v *ir.Global) global {
	shape := l.Shape(v.Type)
	g := global{variable: v, size: shape.allocSize, align: alignmentIn(v.Trail), constant: v.Keyword == "constant"}
	g.mergeable = v.Lead.Has("unnamed_addr") || IsInternal(v.Lead) && g.constant
	const unknownSize, largeSize = 256, 16
	switch {
	case g.align != 0:
	case v.Init == nil:
		g.align = shape.align
	case g.size > largeSize:
		g.align = max(largeSize, l.Layout.PreferredAlign(v.Type))
	default:
		g.align = l.Layout.PreferredAlign(v.Type)
	}
	if v.Init == nil && g.size == 0 {
		g.size = unknownSize
	}
	return g
}
