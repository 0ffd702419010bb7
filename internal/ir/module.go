package ir

import (
	"iter"
	"slices"
)

// Module is one file's worth of IR.
type Module struct {
	// MLIR says that the module is spelled in MLIR. Its top-level operations other than functions are then in
	// a function called TopLevel, Metadata holds its aliases, and Meta the attributes of the module itself.
	MLIR bool
	Meta Attachments
	// RefCounted says that a pass has made the async runtime's reference counts explicit, so they must balance.
	RefCounted bool
	// SourceName, DataLayout and Triple are spelled without their quotes.
	SourceName string
	DataLayout string
	Triple     string
	// Types holds the named struct types and the named opaque ones.
	Types   []Type
	Globals []*Global
	Funcs   []*Func
	// Metadata holds numbered and named nodes.
	Metadata []Metadata
	// Extra holds whole lines that are only carried along: comdats, module-level assembly and unknown ones.
	Extra []string
	// SplatSyntax says that the text spelled `splat (...)`, so that its readers understand it.
	SplatSyntax bool
	// NewFloats says that floating-point constants are spelled as after LLVM 22, which cannot read them.
	NewFloats bool
	// BareIntrinsics says that the text calls an intrinsic with neither a declaration nor type suffixes.
	// Its readers then declare all missing intrinsics themselves.
	BareIntrinsics bool
	// UseLists holds the uselistorder lines for globals and constants. Any edit could make them invalid, so
	// they are printed only while the rest of the text has the checksum UseListsFor.
	UseLists    []string
	UseListsFor uint32
}

// TopLevel names the function that holds an MLIR module's own operations, in a graph region. Nothing calls it.
const TopLevel = "<module>"

// UseOrder permutes the uses of a value or block as a compiler will see them. It lapses when their number changes.
type UseOrder struct {
	// ID is that of a value, or of a block if OfBlock is set.
	ID      int32
	OfBlock bool
	Indices []int
}

// Metadata is a node at the top level.
type Metadata struct {
	// Name is spelled with its sigil: `!7`, `!llvm.module.flags`.
	Name string
	Text string
}

// Global is a variable, an alias or an ifunc.
type Global struct {
	Name string
	// Lead holds linkage, visibility, address space and the like.
	Lead Attrs
	// Keyword is "global", "constant", "alias", "ifunc" or an unknown word.
	Keyword string
	Type    Type
	// Init is the initializer or the aliasee, or nil for a declaration.
	Init *Value
	// Trail holds what follows after commas: `align 4`, `section "s"`, `comdat`.
	Trail Attrs
	Attrs Attrs
	Meta  Attachments
}

// Func is a function. One without blocks is a declaration.
type Func struct {
	Name     string
	Ret      Type
	Params   []*Value
	Variadic bool
	Attrs    AttrSet
	// Place holds what precedes the function attributes: `unnamed_addr`, `addrspace(1)`.
	Place Attrs
	// Trail holds what follows them: section, comdat, alignment, collector, prefix and prologue.
	Trail       Attrs
	Personality *Value
	Meta        Attachments
	Body        *Region
	// Locations holds MLIR's source locations of parameters, by ID. Clones share it.
	Locations map[int32]string
	UseOrders []UseOrder

	numValues, numOps, numBlocks int32
}

// NewFunc returns a declaration without parameters.
func NewFunc(name string, ret Type) *Func {
	f := &Func{Name: name, Ret: ret}
	f.Body = &Region{Isolated: true, fn: f}
	return f
}

// AddParam gives f one more parameter.
func (f *Func) AddParam(t Type, name string) *Value {
	v := &Value{Kind: Param, Type: t, Name: name, ID: f.nextValueID()}
	f.Params = append(f.Params, v)
	return v
}

// RemoveParam deletes parameter i and its attributes. Any use that remains becomes poison.
func (f *Func) RemoveParam(i int) {
	abandon(f.Params[i])
	f.Params = slices.Delete(f.Params, i, i+1)
	if i < len(f.Attrs.Params) {
		f.Attrs.Params = slices.Delete(slices.Clone(f.Attrs.Params), i, i+1)
	}
}

func (f *Func) nextValueID() int32 {
	f.numValues++
	return f.numValues - 1
}

// NumValues returns a bound on the IDs of the results and parameters of f.
func (f *Func) NumValues() int { return int(f.numValues) }

// NumOps returns a bound on the IDs of the operations of f.
func (f *Func) NumOps() int { return int(f.numOps) }

// NumBlocks returns a bound on the IDs of the blocks of f.
func (f *Func) NumBlocks() int { return int(f.numBlocks) }

// IsDeclaration reports whether f has no body.
func (f *Func) IsDeclaration() bool { return len(f.Body.Blocks) == 0 }

// Entry returns the first block of a definition.
func (f *Func) Entry() *Block { return f.Body.Blocks[0] }

// Ops yields every operation of f, as [Region.Ops] does.
func (f *Func) Ops() iter.Seq[*Op] { return f.Body.Ops() }

// Size counts the operations of f.
func (f *Func) Size() (n int) {
	for range f.Ops() {
		n++
	}
	return n
}

// Type returns the function type of f.
func (f *Func) Type() Type { return FuncType(f.Ret, TypesOf(f.Params), f.Variadic) }

// TypesOf returns the type of each value.
func TypesOf(values []*Value) []Type {
	types := make([]Type, len(values))
	for i, v := range values {
		types[i] = v.Type
	}
	return types
}

// Func returns the function with that name, or nil. It searches, so index a large module yourself.
func (m *Module) Func(name string) *Func {
	i := slices.IndexFunc(m.Funcs, func(f *Func) bool { return f.Name == name })
	if i >= 0 {
		return m.Funcs[i]
	}
	return nil
}

// Global returns the variable or alias with that name, or nil.
func (m *Module) Global(name string) *Global {
	i := slices.IndexFunc(m.Globals, func(g *Global) bool { return g.Name == name })
	if i >= 0 {
		return m.Globals[i]
	}
	return nil
}

// Definitions yields the functions that have a body.
func (m *Module) Definitions() iter.Seq[*Func] {
	return func(yield func(*Func) bool) {
		for _, f := range m.Funcs {
			if !f.IsDeclaration() && !yield(f) {
				return
			}
		}
	}
}

// Size counts the operations of m.
func (m *Module) Size() (n int) {
	for _, f := range m.Funcs {
		n += f.Size()
	}
	return n
}
