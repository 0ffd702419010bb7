package shrink

import (
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/mlir"
)

// A body is a draft's own copy of a function.
type body struct {
	*ir.Func
	draft    *draft
	original *ir.Func
	// ops and blocks are indexed by ID, which the copy shares with its original.
	ops    []*ir.Op
	blocks []*ir.Block
	// wasUnreachable holds the blocks that were unreachable from the start. A failure may need them.
	wasUnreachable map[*ir.Block]bool
	standIns       map[*ir.Value]*ir.Value
	// trimmed holds the part that each carried operation lost last.
	trimmed map[*ir.Op]mlir.Part
	// rewired says that edges have changed, so that blocks may be cut off and uses out of scope.
	rewired bool
}

// value returns the copy of one of the original's values.
func (f *body) value(v *ir.Value) *ir.Value {
	var among []*ir.Value
	switch {
	case v.IsConst():
		return v
	case v.Kind == ir.Result:
		among = f.ops[v.Def.ID].Results
	case v.Block != nil:
		among = f.blocks[v.Block.ID].Params
	default:
		among = f.Params
	}
	return among[slices.IndexFunc(among, func(other *ir.Value) bool { return other.ID == v.ID })]
}

func (f *body) isFree() bool { return !f.draft.subject.referenced[f.Name] }

// fresh returns a value about which nothing is known: a new parameter, if the function may have one.
func (f *body) fresh(t ir.Type) *ir.Value {
	if f.isFree() {
		return f.AddParam(t, "")
	}
	i := slices.IndexFunc(f.Params, func(p *ir.Value) bool { return p.Type == t })
	if i >= 0 {
		return f.Params[i]
	}
	return ir.Zero(t)
}

// standIn returns the one fresh value that takes the place of v.
func (f *body) standIn(v *ir.Value) *ir.Value {
	if f.standIns[v] == nil && f.Name == ir.TopLevel && len(v.Uses()) > 0 {
		f.standIns[v] = mlir.AddParam(v.Uses()[0].Op, v.Type)
	}
	if f.standIns[v] == nil {
		f.standIns[v] = f.fresh(v.Type)
		if f.isFree() && isWellDefined(v) {
			f.Attrs.SetParam(len(f.Params)-1, ir.Attrs{"noundef"})
		}
	}
	return f.standIns[v]
}

// isWellDefined reports whether the compiler is told that v is neither undef nor poison. Many folds ask.
func isWellDefined(v *ir.Value) bool {
	if v.Kind != ir.Result {
		return false
	}
	_, marked := v.Def.Meta.Get("noundef")
	return marked || v.Def.Code == ir.Freeze || v.Def.Call != nil && v.Def.Call.Ret.Has("noundef")
}

// remove erases operations, and gives the uses that outlive them fresh values rather than poison.
func (f *body) remove(ops ...*ir.Op) {
	for _, op := range ops {
		if op.Code == ir.Constant {
			op.Result().ReplaceWith(op.Args[0])
		}
		for len(op.Succs) > 0 {
			ir.Edge{Op: op, Index: len(op.Succs) - 1}.Remove()
		}
		for _, r := range op.Regions {
			r.RemoveBlocks(func(*ir.Block) bool { return true })
		}
	}
	for _, op := range ops {
		op.SetArgs()
		op.From = nil
	}
	for _, op := range ops {
		f.release(op.Results)
		op.Erase()
	}
}

// release moves the uses of values that are about to go to their stand-ins.
func (f *body) release(values []*ir.Value) {
	for _, v := range values {
		if slices.ContainsFunc(v.Uses(), func(u ir.Use) bool { return u.Op.Code != ir.Debug }) {
			v.ReplaceWith(f.standIn(v))
		}
	}
}

// observe gives v a use that the compiler cannot drop: a store through a new parameter, or else a call.
func (f *body) observe(v *ir.Value, before *ir.Op) {
	switch pointerTo := f.draft.subject.options.PointerTo; {
	case pointerTo == nil:
		ir.Before(before).Call(f.draft.sinkFor(v.Type), ir.Void(), v)
	case f.isFree() && v.Type.Kind() != ir.OpaqueKind:
		ir.Before(before).Op(ir.Store, ir.Void(), v, f.fresh(pointerTo(v.Type)))
	}
}

// sinkFor returns the name of a declared function that takes a value of type t.
func (d *draft) sinkFor(t ir.Type) string {
	for i := 0; ; i++ {
		sink := ir.NewFunc("use"+strconv.Itoa(i), ir.Void())
		sink.AddParam(t, "")
		old := d.Func(sink.Name)
		if old == nil {
			d.Funcs = append(d.Funcs, sink)
		} else if !old.IsDeclaration() || old.Type() != sink.Type() {
			continue
		}
		return sink.Name
	}
}

// setReturn changes the return type. The returns that there are give zero.
func (f *body) setReturn(t ir.Type) {
	if f.Ret == t {
		return
	}
	f.Ret, f.Attrs.Ret = t, nil
	for _, b := range f.Body.Blocks {
		last := b.Last()
		if last != nil && last.Code == ir.Ret {
			last.SetArgs(f.anyResult()...)
		}
	}
}

func (f *body) anyResult() (values []*ir.Value) {
	if f.Ret.Kind() == ir.StructKind && f.draft.MLIR { // several results
		for _, t := range f.Ret.Fields() {
			values = append(values, ir.Zero(t))
		}
	} else if !f.Ret.IsVoid() {
		values = append(values, ir.Zero(f.Ret))
	}
	return values
}

// endAt replaces op and the rest of its block by a return.
func (f *body) endAt(op *ir.Op) *ir.Op {
	b := op.Block()
	var rest []*ir.Op
	for ; op != nil; op = op.Next() {
		rest = append(rest, op)
	}
	f.remove(rest...)
	f.rewired = true
	return ir.At(b).Op(ir.Ret, ir.Void(), f.anyResult()...)
}

// freshInputs returns values for a new edge into b.
func (f *body) freshInputs(b *ir.Block) []*ir.Value {
	values := b.Inputs()
	for i, input := range values {
		values[i] = f.fresh(input.Type)
	}
	return values
}
