package shrink

import (
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// An edit changes a draft. It names its place by the subject's own operations and blocks, and does nothing if
// an earlier edit has removed that place.
type edit func(*draft)

// A draft is a candidate in the making. It copies a function when an edit first touches it.
type draft struct {
	*ir.Module
	subject *subject
	bodies  map[*ir.Func]*body
	refused bool
}

// A body is a draft's own copy of a function.
type body struct {
	*ir.Func
	draft    *draft
	original *ir.Func
	// ops and blocks are indexed by ID, which the copy shares with its original.
	ops    []*ir.Op
	blocks []*ir.Block
	// stranded holds the blocks that were unreachable from the start. A failure may need them.
	stranded map[*ir.Block]bool
	standIns map[*ir.Value]*ir.Value
	// rewired says that edges have changed, so that blocks may be cut off and uses out of scope.
	rewired bool
}

func (s *subject) draft() *draft {
	return &draft{Module: s.ShallowClone(), subject: s, bodies: map[*ir.Func]*body{}}
}

func (d *draft) body(original *ir.Func) *body {
	if f := d.bodies[original]; f != nil {
		return f
	}
	f := &body{
		Func: original.Clone(), draft: d, original: original,
		ops: make([]*ir.Op, original.NumOps()), blocks: make([]*ir.Block, original.NumBlocks()),
		stranded: map[*ir.Block]bool{}, standIns: map[*ir.Value]*ir.Value{},
	}
	for op := range f.Ops() {
		f.ops[op.ID] = op
	}
	for _, r := range regions(f.Func) {
		reached := reach(r, func(*ir.Block) bool { return false })
		for _, b := range r.Blocks {
			if f.blocks[b.ID] = b; !reached[b] {
				f.stranded[b] = true
			}
		}
	}
	d.bodies[original] = f
	if i := slices.Index(d.Funcs, original); i >= 0 {
		d.Funcs[i] = f.Func
	}
	return f
}

// onOp returns the edit that changes the draft's copy of op.
func onOp(op *ir.Op, change func(*body, *ir.Op)) edit {
	return func(d *draft) {
		if f := d.body(op.Block().Func()); f.ops[op.ID].Block() != nil {
			change(f, f.ops[op.ID])
		}
	}
}

// onBlock returns the edit that changes the draft's copy of b, or its edges.
func onBlock(b *ir.Block, change func(*body, *ir.Block)) edit {
	return func(d *draft) {
		if f := d.body(b.Func()); f.blocks[b.ID].Region() != nil {
			f.rewired = true
			change(f, f.blocks[b.ID])
		}
	}
}

func (d *draft) finish(sweep bool) {
	for _, f := range d.bodies {
		if f.rewired {
			f.dropCutOff()
			f.mendUses()
		}
		if sweep {
			f.sweep()
		}
	}
	d.declareStrandedAliases()
}

func (d *draft) prune() {
	if prune := d.subject.options.Prune; prune != nil {
		prune(d.Module)
	}
	d.releaseBlocks()
}

// releaseBlocks frees the blocks whose address nothing takes any more.
func (d *draft) releaseBlocks() {
	var taken map[[2]string]bool
	for _, f := range d.subject.Funcs {
		for _, b := range f.Body.Blocks {
			if !b.AddressTaken {
				continue
			}
			if taken == nil {
				taken = takenAddresses(d.Module)
			}
			if !taken[[2]string{f.Name, b.Name}] {
				d.body(f).blocks[b.ID].AddressTaken = false
			}
		}
	}
}

func takenAddresses(m *ir.Module) map[[2]string]bool {
	taken := map[[2]string]bool{}
	for c := range constants(m) {
		c.Walk(func(v *ir.Value) {
			if v.Kind == ir.ConstBlockAddress {
				taken[[2]string{v.Elems[0].Name, v.Name}] = true
			}
		})
	}
	return taken
}

func (f *body) isFree() bool { return !f.draft.subject.referenced[f.Name] }

// fresh returns a value about which nothing is known: a new parameter, if the function may have one.
func (f *body) fresh(t ir.Type) *ir.Value {
	if f.isFree() {
		return f.AddParam(t, "")
	}
	if i := slices.IndexFunc(f.Params, func(p *ir.Value) bool { return p.Type == t }); i >= 0 {
		return f.Params[i]
	}
	return ir.Zero(t)
}

// standIn returns the one fresh value that takes the place of v.
func (f *body) standIn(v *ir.Value) *ir.Value {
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
		if old := d.Func(sink.Name); old == nil {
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
		if last := b.Last(); last != nil && last.Code == ir.Ret {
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
