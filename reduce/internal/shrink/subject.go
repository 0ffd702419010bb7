package shrink

import (
	"iter"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// A subject is the smallest module so far. Nothing changes it: edits work on a draft.
type subject struct {
	*ir.Module
	options *Options
	size    size
	// referenced holds the symbols that some constant names. The type of such a function is not free to change.
	referenced map[string]bool
	// declared holds the names of the functions, and calls the direct calls of each.
	declared map[string]bool
	calls    map[string][]*ir.Op
}

func newSubject(m *ir.Module, o *Options) *subject {
	s := &subject{
		Module: m, options: o, size: sizeOf(m),
		referenced: map[string]bool{ir.TopLevel: true}, declared: map[string]bool{}, calls: map[string][]*ir.Op{},
	}
	for _, f := range m.Funcs {
		s.declared[f.Name] = true
	}
	for op := range s.ops() {
		callee := op.Callee()
		if callee != "" {
			s.calls[callee] = append(s.calls[callee], op)
		}
	}
	for c := range constants(m) {
		s.noteReferences(c)
	}
	return s
}

func (s *subject) noteReferences(c *ir.Value) {
	if c.Kind == ir.ConstBlockAddress {
		return // it does not depend on the function's type
	}
	if c.Kind == ir.ConstGlobal {
		s.referenced[c.Name] = true
	}
	parts := c.Elems
	if c.Kind == ir.ConstExpr {
		parts = c.Def.Args
	}
	for _, part := range parts {
		s.noteReferences(part)
	}
}

func (s *subject) accept(m *ir.Module) *subject {
	if s.options.Accepted != nil {
		s.options.Accepted(m)
	}
	return newSubject(m, s.options)
}

// apply returns the module with the edits made, or nil if that is not valid or not smaller.
func (s *subject) apply(edits []edit, sweep bool) *ir.Module {
	d := s.draft()
	for _, e := range edits {
		e(d)
		if d.refused {
			return nil
		}
	}
	d.finish(sweep)
	if d.Verify() != nil {
		return nil
	}
	d.prune()
	if len(d.Funcs)+len(d.Globals) == 0 || !sizeOf(d.Module).less(s.size) {
		return nil
	}
	return d.Module
}

// ops yields every operation of the module.
func (s *subject) ops() iter.Seq[*ir.Op] {
	return func(yield func(*ir.Op) bool) {
		for _, f := range s.Funcs {
			for op := range f.Ops() {
				if !yield(op) {
					return
				}
			}
		}
	}
}

// blocks lists every block of the module.
func (s *subject) blocks() (all []*ir.Block) {
	for _, f := range s.Funcs {
		for _, r := range regions(f) {
			all = append(all, r.Blocks...)
		}
	}
	return all
}

// free yields the definitions whose parameters and return type may change.
func (s *subject) free() iter.Seq[*ir.Func] {
	return func(yield func(*ir.Func) bool) {
		for f := range s.Definitions() {
			if !s.referenced[f.Name] && !yield(f) {
				return
			}
		}
	}
}

// regions lists the body of f and the regions nested in it, outermost first.
func regions(f *ir.Func) []*ir.Region {
	all := []*ir.Region{f.Body}
	for op := range f.Ops() {
		all = append(all, op.Regions...)
	}
	return all
}

// constants yields the outermost constants of m.
func constants(m *ir.Module) iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		each := func(values ...*ir.Value) bool {
			return !slices.ContainsFunc(values, func(v *ir.Value) bool { return v != nil && v.IsConst() && !yield(v) })
		}
		for _, g := range m.Globals {
			if !each(g.Init) {
				return
			}
		}
		for _, f := range m.Funcs {
			if !each(f.Personality) {
				return
			}
			for op := range f.Ops() {
				if !each(op.Args...) {
					return
				}
			}
		}
	}
}

// ends reports whether op ends its block. An unknown operation in that place is its dialect's terminator.
func ends(op *ir.Op) bool {
	return op.Code.Is(ir.Terminator) || op.Next() == nil && !op.Block().Region().Graph
}

// deletable reports whether a block is still whole without op.
func deletable(op *ir.Op) bool { return !ends(op) && !op.Code.Is(ir.Pad) }

func isPad(b *ir.Block) bool {
	for op := range b.Ops() {
		if op.Code != ir.Phi {
			return op.Code.Is(ir.Pad)
		}
	}
	return false
}
