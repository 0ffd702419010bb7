package interp

import (
	"cmp"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/layout"
)

// UsualVScale is the vscale of a run, unless something asks for another.
const UsualVScale = 2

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
	// VScale, if it is not zero at Reset, is the vscale of the runs that follow.
	VScale int
	// Uninterpreted has the intrinsics that are not modelled played like unknown functions; see [Machine.Opaque].
	Uninterpreted bool
	// Blocks lists the blocks of all that has been loaded, by their numbers. Some numbers have none.
	Blocks []*ir.Block

	layoutText string
	shapes     map[ir.Type]*Shape
	intShapes  [129]*Shape
	// addressBits is the width of the addresses in use; see [Loader.BufferAddress].
	addressBits int
	// narrowest is the least width of a pointer, or of its index, that the source uses.
	narrowest int
	// exclusive lists the cells of the source's arguments that are noalias.
	exclusive []int

	programs   []*Program
	symbols    []symbol
	symbolIDs  map[string]int
	nextGlobal uint64
	// indirect is what the source assumes of functions that it knows only by their address.
	indirect contract
	// progresses says that a function of the source promises to end or to have an effect.
	progresses bool
	// promisesWriteOnly says that the source itself marks a parameter of its function writeonly.
	promisesWriteOnly bool
	// copies says that the source has a body for a function of another module.
	copies bool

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
	tags       pool[tagSet]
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
	p.tags.reset()
}

// Facts are what input generation needs to know of the source and all that it calls.
type Facts struct {
	// LoadsPointers and TakesPointers say that pointers come from memory, or from unknown functions.
	LoadsPointers, TakesPointers bool
	// Surroundings says that the source calls an unknown function or names a variable that others can reach.
	Surroundings bool
	// Aliasing says that attributes or metadata may forbid an unknown function to touch memory that it can reach.
	Aliasing bool
	// Volatile says that the source makes a volatile read, and Atomics that it has an atomic access or a fence.
	Volatile, Atomics bool
	// Scalable says that what the source does depends on vscale.
	Scalable bool
	// Accessed lists the types that the source loads and stores, and Structs those whose fields it addresses.
	Accessed, Structs []*Shape
}

// symbol is what all programs agree on about a global name.
type symbol struct {
	name string
	hash uint64
	// base is a very aligned address. Each program adds the alignment that it declares, and so gets no more.
	base uint64
	// shared marks a variable that code outside the module can read and write.
	shared bool
	// optional marks a name that may be null.
	optional bool
	contract contract
}

// Reset forgets all programs and sets the data layout for the next ones.
func (l *Loader) Reset(dataLayout string) error {
	const mostShapes = 4096
	vscale := cmp.Or(l.VScale, UsualVScale)
	if l.Layout == nil || dataLayout != l.layoutText || vscale != l.Layout.VScale || len(l.shapes) > mostShapes {
		parsed, err := layout.Parse(dataLayout)
		if err != nil {
			return err
		}
		parsed.VScale = vscale
		l.Layout, l.layoutText = parsed, dataLayout
		l.shapes, l.symbolIDs = map[ir.Type]*Shape{}, map[string]int{}
		l.addressBits = min(max(parsed.NarrowestPointer(), 8), 32)
		clear(l.intShapes[:])
	}
	l.pools.reset()
	l.programs, l.symbols = l.programs[:0], l.symbols[:0]
	clear(l.symbolIDs)
	l.progresses, l.copies = false, false
	l.narrowest = l.Layout.IndexBits(0)
	l.exclusive = l.exclusive[:0]
	clear(l.Blocks)
	l.Blocks = l.Blocks[:0]
	l.Facts = Facts{Accessed: l.Facts.Accessed[:0], Structs: l.Facts.Structs[:0]}
	l.indirect = contract{}
	l.nextGlobal = 1 << (l.addressBits - 2)
	return nil
}

// BufferAddress returns where buffer i of an input starts, before its skew. Globals lie in the second quarter of the
// addresses in use, and local objects in the upper half. Buffers lie in the first quarter, or far above all of them
// if every pointer of the source has 64 bits.
func (l *Loader) BufferAddress(i int) uint64 { return uint64(i+1) << l.bufferBits() }

func (l *Loader) bufferBits() int {
	switch {
	case l.narrowest >= 64:
		return 40
	case l.addressBits == 32:
		return 24
	}
	return l.addressBits / 2
}

// BufferLimits returns how many buffers an input may have, and how far from its address each may end.
func (l *Loader) BufferLimits() (count int, size uint64) {
	const most = 63
	if l.narrowest >= 64 {
		return most, l.BufferAddress(0) - 1
	}
	return min(most, 1<<(l.addressBits-2-l.bufferBits())-1), l.BufferAddress(0) - 1
}

// notePointers takes in the width of the pointers in a value of the source.
func (l *Loader) notePointers(s *Shape) {
	if s.pointers {
		l.narrowest = min(l.narrowest, s.pointerBits)
	}
}

// Load translates f, a function of m, with all that it reaches. The source is loaded first.
func (l *Loader) Load(m *Module, f *ir.Func, side Side) *Function {
	p := &l.pools.programs.take(1)[0]
	*p = Program{loader: l, module: m, side: side, globals: p.globals[:0], pending: p.pending[:0], parts: p.parts[:0]}
	word := m.UnknownLine()
	if word != "" {
		p.unlisted = "the line that starts with " + word
	}
	l.programs = append(l.programs, p)
	entry := p.function(f)
	if side == Source {
		l.noteParameters(entry)
	}
	// Every program gets every symbol, since one may have to keep what only another one writes.
	for busy := true; busy; {
		busy = false
		for _, p := range l.programs {
			busy = p.link() || busy
		}
	}
	return entry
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

func (l *Loader) noteParameters(entry *Function) {
	cell := 0
	l.promisesWriteOnly = entry.signature != nil && slices.ContainsFunc(entry.signature.params, func(p promise) bool { return p.limits&noRead != 0 })
	for i, shape := range entry.Params {
		l.notePointers(shape)
		if entry.signature != nil && entry.signature.params[i].limits&noAlias != 0 {
			l.exclusive = append(l.exclusive, cell)
		}
		cell += len(shape.Slots)
	}
}
