package interp

import (
	"math/bits"
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/layout"
)

// vscale is the one that all runs have.
const vscale = 2

// Side is the part that a program plays in a comparison.
type Side uint8

// The sides.
const (
	Source Side = iota
	Output
)

// Loader translates one source function and its compiled forms, and gives them the same addresses and the same
// surroundings. What it returns is valid until the next Reset. The zero Loader is ready for Reset.
type Loader struct {
	Layout *layout.Layout
	// Facts describe the source.
	Facts Facts

	layoutText string
	shapes     map[ir.Type]*Shape
	intShapes  [129]*Shape
	// addressBits is the width of the addresses in use; see [Loader.BufferAddress].
	addressBits int

	programs   []*Program
	symbols    []symbol
	symbolIDs  map[string]int
	nextGlobal uint64
	// indirect is what the source assumes of functions that it knows only by their address.
	indirect contract

	translator translator
	pools      pools
}

type pools struct {
	programs   pool[Program]
	functions  pool[Function]
	code       pool[instr]
	cells      pool[Cell]
	bytes      pool[Byte]
	shapes     pool[*Shape]
	details    pool[detail]
	registers  pool[int32]
	edges      pool[edge]
	moves      pool[move]
	steps      pool[gepStep]
	promises   pool[promise]
	signatures pool[signature]
}

func (p *pools) reset() {
	p.programs.reset()
	p.functions.reset()
	p.code.reset()
	p.cells.reset()
	p.bytes.reset()
	p.shapes.reset()
	p.details.reset()
	p.registers.reset()
	p.edges.reset()
	p.moves.reset()
	p.steps.reset()
	p.promises.reset()
	p.signatures.reset()
}

// Facts are what input generation needs to know of the source and all that it calls.
type Facts struct {
	// LoadsPointers and TakesPointers say that pointers come from memory, or from unknown functions.
	LoadsPointers, TakesPointers bool
	// Surroundings says that the source calls an unknown function or names a variable that others can reach.
	Surroundings bool
	// Aliasing says that attributes or metadata forbid some accesses to overlap.
	Aliasing bool
	// Scalable says that what the source does depends on vscale.
	Scalable bool
	// Accessed lists the types that the source loads and stores.
	Accessed []*Shape
}

// symbol is what all programs agree on about a global name.
type symbol struct {
	name string
	hash uint64
	// base is a very aligned address. Each program adds the alignment that it declares, and so gets no more.
	base uint64
	// shared marks a variable that code outside the module can read and write.
	shared   bool
	contract contract
}

// Program is a module, as far as one function reaches into it.
type Program struct {
	loader  *Loader
	module  *Module
	side    Side
	globals []global
	pending []*Function
}

// Module is an IR module with an index of its names.
type Module struct {
	*ir.Module
	funcs   map[string]*ir.Func
	globals map[string]*ir.Global
}

// Index prepares a module for loading any number of its functions.
func Index(m *ir.Module) Module {
	const searchable = 16
	if len(m.Funcs)+len(m.Globals) <= searchable {
		return Module{Module: m}
	}
	indexed := Module{m, make(map[string]*ir.Func, len(m.Funcs)), make(map[string]*ir.Global, len(m.Globals))}
	for _, f := range m.Funcs {
		indexed.funcs[f.Name] = f
	}
	for _, g := range m.Globals {
		indexed.globals[g.Name] = g
	}
	return indexed
}

// Func returns the function with that name, or nil.
func (m *Module) Func(name string) *ir.Func {
	if m.funcs == nil {
		return m.Module.Func(name)
	}
	return m.funcs[name]
}

// Global returns the variable or alias with that name, or nil.
func (m *Module) Global(name string) *ir.Global {
	if m.globals == nil {
		return m.Module.Global(name)
	}
	return m.globals[name]
}

// Reset forgets all programs and sets the data layout for the next ones.
func (l *Loader) Reset(dataLayout string) error {
	const mostShapes = 4096
	if l.Layout == nil || dataLayout != l.layoutText || len(l.shapes) > mostShapes {
		parsed, err := layout.Parse(dataLayout)
		if err != nil {
			return err
		}
		parsed.VScale = vscale
		l.Layout, l.layoutText, l.shapes, l.symbolIDs = parsed, dataLayout, map[ir.Type]*Shape{}, map[string]int{}
		l.addressBits = min(max(parsed.NarrowestPointer(), 8), 32)
		clear(l.intShapes[:])
	}
	l.pools.reset()
	l.programs, l.symbols = l.programs[:0], l.symbols[:0]
	clear(l.symbolIDs)
	l.Facts, l.indirect, l.nextGlobal = Facts{Accessed: l.Facts.Accessed[:0]}, contract{}, 1<<(l.addressBits-2)
	return nil
}

// BufferAddress returns where buffer i of an input starts, before its skew. Buffers lie in the first quarter
// of the addresses in use, globals in the second, and local objects in the upper half.
func (l *Loader) BufferAddress(i int) uint64 { return uint64(i+1) << (l.addressBits / 2) }

// BufferLimits returns how many buffers an input may have, and how far from its address each may end.
func (l *Loader) BufferLimits() (count int, size uint64) {
	return 1<<(l.addressBits-2-l.addressBits/2) - 1, l.BufferAddress(0) - 1
}

// Load translates f, a function of m, with all that it reaches. The source is loaded first.
func (l *Loader) Load(m *Module, f *ir.Func, side Side) *Function {
	p := &l.pools.programs.take(1)[0]
	*p = Program{loader: l, module: m, side: side, globals: p.globals[:0], pending: p.pending[:0]}
	l.programs = append(l.programs, p)
	entry := p.function(f)
	// Every program gets every symbol, since one may have to keep what only another one writes.
	for busy := true; busy; {
		busy = false
		for _, p := range l.programs {
			busy = p.link() || busy
		}
	}
	return entry
}

func (p *Program) link() (progress bool) {
	for len(p.globals) < len(p.loader.symbols) {
		p.declareNext()
		progress = true
	}
	for id := 0; id < len(p.globals); id++ { //nolint:intrange // initializers add globals
		if g := &p.globals[id]; g.variable != nil && !g.initialized {
			g.initialized, progress = true, true
			p.initialize(id)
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
	g := global{size: 1, align: 1}
	if f := p.module.Func(s.name); f != nil {
		g.function, g.constant, g.mergeable = p.function(f), true, true
		g.align = max(4, alignmentIn(f.Trail))
		if p.side == Source && f.IsDeclaration() {
			s.contract.declare(g.function)
		}
	} else if v := p.variableNamed(s.name); v != nil && (v.Keyword == "global" || v.Keyword == "constant") {
		g = l.variable(v)
		if p.side == Source && !g.constant && !IsInternal(v.Lead) {
			s.shared, l.Facts.Surroundings = true, true
		}
	}
	if s.base == 0 {
		grain := max(2*g.align, l.BufferAddress(0)/16)
		s.base = (l.nextGlobal + grain - 1) / grain * grain
		l.nextGlobal = s.base + grain + min(g.size, 1<<l.addressBits)
	}
	g.address = s.base + g.align
	g.unreadable = g.variable == nil || g.size > maxObject || l.nextGlobal > 1<<(l.addressBits-1)
	p.globals = append(p.globals, g)
}

// variableNamed falls back on the source's definition, since a variable stays visible to others when an output drops it.
func (p *Program) variableNamed(name string) *ir.Global {
	if v := p.module.Global(name); v != nil {
		return v
	}
	if v := p.loader.programs[0].module.Global(name); v != nil && !IsInternal(v.Lead) {
		return v
	}
	return nil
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

func alignmentIn(attrs ir.Attrs) uint64 {
	arg, _ := attrs.Get("align")
	return powerOfTwo(arg)
}

// powerOfTwo reads an alignment. It returns 0 for anything else.
func powerOfTwo(text string) uint64 {
	if text == "" {
		return 0
	}
	if n, err := strconv.ParseUint(text, 10, 40); err == nil && bits.OnesCount64(n) == 1 {
		return n
	}
	return 0
}

// IsInternal reports whether a linkage hides its function or variable from other modules.
func IsInternal(lead ir.Attrs) bool {
	return slices.Contains(lead, "internal") || slices.Contains(lead, "private")
}

// Name returns the name of a global object.
func (l *Loader) Name(o Object) string { return l.symbols[o.Index()].name }

// Shared returns the variables that code outside the module can read and write.
func (l *Loader) Shared() (objects []Object) {
	for id := range l.symbols {
		if l.symbols[id].shared {
			objects = append(objects, NewObject(Global, id))
		}
	}
	return objects
}

// Named returns the global object with that name, if a loaded program mentions it.
func (l *Loader) Named(name string) (Object, bool) {
	id, ok := l.symbolIDs[name]
	return NewObject(Global, id), ok
}

// Symbols returns how many global names the functions loaded so far mention.
func (l *Loader) Symbols() int { return len(l.symbols) }
