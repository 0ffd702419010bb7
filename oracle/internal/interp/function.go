package interp

import "github.com/fixpoint/fixpoint/internal/ir"

// Function is a function in its flat form.
type Function struct {
	IR     *ir.Func
	Params []*Shape
	Result *Shape

	program   *Program
	signature *signature
	code      []instr
	// registers is the frame as a call finds it: room for the arguments, then constants and temporaries.
	registers  []Cell
	argCells   int
	firstBlock int
	convention ir.Attr
	modes
}

func (p *Program) function(f *ir.Func) *Function {
	l := p.loader
	fn := l.pools.functions.put(Function{IR: f, program: p, Result: l.Shape(f.Ret), Params: l.pools.shapes.take(len(f.Params))})
	for i, param := range f.Params {
		fn.Params[i] = l.Shape(param.Type)
		fn.argCells += len(fn.Params[i].Slots)
	}
	fn.convention = convention(f.Attrs.Lead)
	fn.signature = p.signature(&f.Attrs, len(f.Params))
	word := unlisted(f.Meta, f.Place, f.Trail)
	if word != "" && !p.module.MLIR {
		if fn.signature == nil {
			fn.signature = p.emptySignature(len(f.Params))
		}
		fn.signature.unlisted = word
	}
	s := fn.signature
	if s != nil {
		s.owner, fn.modes = f, s.modes
		l.progresses = l.progresses || p.side == Source && !f.IsDeclaration() && (s.mustProgress || s.willReturn)
	}
	if !f.IsDeclaration() {
		p.pending = append(p.pending, fn)
	}
	return fn
}

// BlockNumber returns the place of one of the blocks of f in [Loader.Blocks].
func (f *Function) BlockNumber(b *ir.Block) int { return f.firstBlock + int(b.ID) }

// Loader returns the loader that made f.
func (f *Function) Loader() *Loader { return f.program.loader }

// Variable returns the definition that the program of f has for a global object, or nil.
func (f *Function) Variable(o Object) *ir.Global { return f.program.globals[o.Index()].variable }

// Reached yields f and the definitions that it may call.
func (f *Function) Reached(yield func(*Function) bool) {
	if !yield(f) {
		return
	}
	for i := range f.program.globals {
		callee := f.program.globals[i].function
		if callee != nil && callee.IR != f.IR && !callee.IR.IsDeclaration() && !yield(callee) {
			return
		}
	}
}

// Demand is what a parameter's attributes ask of its argument.
type Demand struct {
	NoUndef, NonNull bool
	Align, Size      uint64
	// If Count is not zero, an integer should be one of that many from Low on.
	Low, Count uint64
}

// Demand returns what parameter i asks of its argument.
func (f *Function) Demand(i int) Demand {
	if f.signature == nil {
		return Demand{}
	}
	p := &f.signature.params[i]
	d := Demand{NoUndef: p.noUndef, NonNull: p.nonNull || p.dereferenceable > 0, Align: p.align, Size: max(p.dereferenceable, p.orNull)}
	if p.byValue != nil {
		d.NonNull, d.Size = true, p.byValue.allocSize
	}
	width := f.Params[i].laneBits
	if len(p.ranges) > 0 && width <= 64 {
		d.Low = low64(p.ranges[0])
		d.Count = (low64(p.ranges[1]) - d.Low) & Mask(width)
	}
	return d
}
