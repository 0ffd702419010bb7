package shrink

import (
	"cmp"
	"iter"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Most failures need only a few operations that stand close together. Keeping such an excerpt takes one
// success where deleting the rest by halves takes a score.
const (
	smallestWindow = 6
	// windowsPerFunc bounds how many of the smallest windows a function is cut into.
	windowsPerFunc = 32
	// Slices overlap a great deal, so they are for functions that are small already.
	largestSliced = 100
	deepestSlice  = 5
)

// Excerpts yields small parts of a module's functions, each as a module of its own without debug information.
func Excerpts(m *ir.Module, o Options) iter.Seq[*ir.Module] {
	return func(yield func(*ir.Module) bool) {
		s := newSubject(m, &o)
		plain := s.apply([]edit{dropWhere(allDetails(s), func(d detail) bool { return !d.isPromise() })}, false)
		if plain != nil {
			s = newSubject(plain, &o)
		}
		for _, e := range slices.Concat(keepSlice(s), keepWindow(s)) {
			excerpt := s.apply([]edit{e}, true)
			if excerpt != nil && !yield(excerpt) {
				return
			}
		}
	}
}

// keepWindow keeps a run of neighbouring operations, the shortest runs first.
func keepWindow(s *subject) (edits []edit) {
	for f := range s.free() {
		ops := topLevel(f)
		for width := max(smallestWindow, len(ops)/windowsPerFunc); width < len(ops)*3/4; width = min(3*width, width+len(ops)/4+1) {
			for _, offset := range []int{0, width / 2} {
				for start := offset; start+width/2 < len(ops); start += width {
					window := ops[start:min(start+width, len(ops))]
					edits = append(edits, func(d *draft) { d.body(f).keepWindow(window) })
				}
			}
		}
	}
	return edits
}

func topLevel(f *ir.Func) (ops []*ir.Op) {
	for _, b := range f.Body.Blocks {
		ops = slices.AppendSeq(ops, b.Ops())
	}
	return ops
}

// keepWindow empties the function around a window. What flowed into it comes from parameters, what flowed out
// is stored, and a new entry leads to each block that was entered from outside.
func (f *body) keepWindow(window []*ir.Op) {
	inside, kept, ended := map[*ir.Op]bool{}, map[*ir.Block]bool{}, map[*ir.Block]bool{}
	for _, op := range window {
		op = f.ops[op.ID]
		inside[op], kept[op.Block()], ended[op.Block()] = true, true, ends(op)
	}
	var entrances []*ir.Block
	for i, b := range f.Body.Blocks {
		fromOutside := func(e ir.Edge) bool { return !inside[e.Op] }
		if kept[b] && !isPad(b) && (i == 0 || slices.ContainsFunc(b.Preds(), fromOutside)) {
			entrances = append(entrances, b)
		}
	}
	leaves := func(u ir.Use) bool { return !inside[outermost(u.Op)] || u.Op.Code == ir.Ret }
	var outside []*ir.Op
	var escaping []*ir.Value
	for _, op := range topLevel(f.Func) {
		if !inside[op] && !op.Code.Is(ir.Pad) {
			outside = append(outside, op)
			continue
		}
		for _, v := range op.Results {
			if inside[op] && op.Code != ir.Constant && slices.ContainsFunc(v.Uses(), leaves) {
				escaping = append(escaping, v)
			}
		}
	}
	f.setReturn(ir.Void())
	f.remove(outside...)
	for _, b := range f.Body.Blocks {
		f.wasUnreachable[b] = f.wasUnreachable[b] && kept[b]
		if !ended[b] {
			ir.At(b).Op(ir.Ret, ir.Void())
		}
	}
	for _, v := range escaping {
		before := after(v.Def)
		if before != nil {
			f.observe(v, before)
		}
	}
	f.enterAt(entrances...)
}

// outermost returns the operation of the function's own body that is or holds op.
func outermost(op *ir.Op) *ir.Op {
	for op.Block().Region().Parent != nil {
		op = op.Block().Region().Parent
	}
	return op
}

// after returns the first place at which the results of op can be used, or nil if that is not in its block.
func after(op *ir.Op) *ir.Op {
	if op.Code == ir.Phi {
		return op.Block().Start()
	}
	return op.Next()
}

// enterAt gives the function a new entry that leads to each of the blocks.
func (f *body) enterAt(blocks ...*ir.Block) {
	if len(blocks) == 0 {
		f.draft.refused = true
		return
	}
	f.rewired = true
	old := len(f.Body.Blocks)
	at := f.Body.NewBlock("")
	for _, b := range blocks[:len(blocks)-1] {
		next := f.Body.NewBlock("")
		branch := ir.At(at).Op(ir.CondBr, ir.Void(), f.fresh(ir.Bool()))
		branch.AddSucc(b, f.freshInputs(b)...)
		branch.AddSucc(next)
		at = next
	}
	last := blocks[len(blocks)-1]
	ir.At(at).Br(last, f.freshInputs(last)...)
	f.Body.Blocks = slices.Concat(f.Body.Blocks[old:], f.Body.Blocks[:old])
}

// keepSlice keeps an operation with those that compute its operands, in one block, the smallest slices first.
func keepSlice(s *subject) (edits []edit) {
	var all [][]*ir.Op
	for f := range s.free() {
		if f.Size() > largestSliced {
			continue
		}
		for _, root := range topLevel(f) {
			var last []*ir.Op
			for depth := 1; depth <= deepestSlice && movable(root); depth++ {
				slice := sliceOf(root, depth)
				if len(slice) > len(last) {
					all, last = append(all, slice), slice
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b []*ir.Op) int { return cmp.Compare(len(a), len(b)) })
	for _, slice := range all {
		edits = append(edits, func(d *draft) { d.body(slice[0].Block().Func()).keepSlice(slice) })
	}
	return edits
}

func movable(op *ir.Op) bool {
	return deletable(op) && op.Code != ir.Phi && op.Code != ir.Debug && len(op.Regions) == 0
}

// sliceOf lists the operations that are fewer than depth uses away from root, each after its operands.
func sliceOf(root *ir.Op, depth int) (slice []*ir.Op) {
	near, rim := map[*ir.Op]bool{root: true}, []*ir.Op{root}
	for range depth - 1 {
		var next []*ir.Op
		for _, op := range rim {
			for _, arg := range op.Args {
				if arg.Kind == ir.Result && !near[arg.Def] && movable(arg.Def) {
					near[arg.Def], next = true, append(next, arg.Def)
				}
			}
		}
		rim = next
	}
	var visit func(*ir.Op)
	visit = func(op *ir.Op) {
		delete(near, op)
		for _, arg := range op.Args {
			if arg.Kind == ir.Result && near[arg.Def] {
				visit(arg.Def)
			}
		}
		slice = append(slice, op)
	}
	visit(root)
	return slice
}

func (f *body) keepSlice(slice []*ir.Op) {
	root := slice[len(slice)-1]
	f.setReturn(root.Type())
	b := f.Body.NewBlock("")
	for _, op := range slice {
		b.Append(f.ops[op.ID])
	}
	ir.At(b).Op(ir.Ret, ir.Void(), b.Last().Results[:min(1, len(root.Results))]...)
	clear(f.wasUnreachable)
	f.enterAt(b)
}
