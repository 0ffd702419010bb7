package legalize

import (
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/cleanup"
	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// scheme is one way of representing values by parts.
type scheme struct {
	name string
	// takes says which types have parts. A scheme without it rewrites intrinsics, and needs neither apart nor together.
	takes func(ir.Type) bool
	// apart and together insert the operations that go between a value and its parts.
	apart    func(b builder, v *ir.Value) []*ir.Value
	together func(b builder, t ir.Type, parts []*ir.Value) *ir.Value
	// rewrite returns what replaces an operation, or nil having inserted nothing that stays in use.
	rewrite func(s *sweep, op *ir.Op) *ir.Value
}

// sweep is one application of a scheme.
type sweep struct {
	scheme
	builder
	parts map[partsKey][]*ir.Value
}

// partsKey names the parts of a value in one block, or in all if block is nil.
type partsKey struct {
	value *ir.Value
	block *ir.Block
}

func run(ctx *pass.Context, blocks []*ir.Block, how scheme) {
	var todo []*ir.Op
	for _, b := range blocks {
		for op := b.First(); op != nil; op = op.Next() {
			if how.concerns(op) {
				todo = append(todo, op)
			}
		}
	}
	if len(todo) == 0 {
		return
	}
	s := &sweep{scheme: how, parts: map[partsKey][]*ir.Value{}}
	for _, op := range todo {
		s.builder = builder{ir.Before(op)}
		rewrite := s.rewrite
		if op.Code == ir.Phi {
			rewrite = (*sweep).phi
		}
		v := rewrite(s, op)
		if v != nil {
			op.Result().ReplaceWith(v)
			op.Erase()
			ctx.Fired(s.name + "-" + op.Code.String())
		}
	}
	cleanup.DCE(ctx)
}

func (how scheme) concerns(op *ir.Op) bool {
	if how.takes == nil {
		return op.Code.Is(ir.Intrinsic)
	}
	return len(op.Results) == 1 && len(op.Args) > 0 && (how.takes(op.Type()) || how.takes(op.Args[0].Type))
}

// of returns the parts of v. A value of a type that has none is its own only part.
func (s *sweep) of(v *ir.Value) []*ir.Value {
	if !s.takes(v.Type) {
		return []*ir.Value{v}
	}
	parts := s.parts[partsKey{v, nil}]
	if parts != nil {
		return parts
	}
	here := partsKey{v, s.Block}
	if s.parts[here] == nil {
		s.parts[here] = s.apart(s.builder, v)
	}
	return s.parts[here]
}

// join returns the value that has the given parts.
func (s *sweep) join(t ir.Type, parts ...*ir.Value) *ir.Value {
	if !s.takes(t) {
		return parts[0]
	}
	v := s.together(s.builder, t, parts)
	s.parts[partsKey{v, nil}] = parts
	return v
}

// phi gives each part a phi. It leaves blocks with exception handling alone, where not every edge has
// room for an operation.
func (s *sweep) phi(op *ir.Op) *ir.Value {
	block := op.Block()
	crowded := func(e ir.Edge) bool { return e.Op.Code.Is(ir.Writes) || e.Op.Code.Form() == ir.Spelled }
	if slices.ContainsFunc(block.Preds(), crowded) {
		return nil
	}
	var phis []*ir.Value
	incoming := map[*ir.Block][]*ir.Value{}
	for i, from := range op.From {
		if incoming[from] == nil {
			incoming[from] = s.parts[partsKey{op.Args[i], nil}]
		}
		if incoming[from] == nil {
			incoming[from] = s.apart(builder{ir.Before(from.Last())}, op.Args[i])
		}
		for j, part := range incoming[from] {
			if i == 0 {
				phis = append(phis, s.Value(ir.Phi, part.Type))
			}
			phis[j].Def.AddIncoming(part, from)
		}
	}
	s.Before = block.Start()
	return s.join(op.Type(), phis...)
}
