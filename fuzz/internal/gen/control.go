package gen

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

func (w *Writer) newBlock() *ir.Block { return w.fn.Body.NewBlock("") }

// leave ends the current block by returning.
func (w *Writer) leave() {
	if w.fn.Ret.IsVoid() {
		w.at.Op(ir.Ret, ir.Void())
		return
	}
	w.at.Op(ir.Ret, ir.Void(), w.Operand(w.fn.Ret))
}

// stage is one block of a graph.
type stage struct {
	block *ir.Block
	// scope holds the values that every path into the stage defines.
	scope    []*ir.Value
	arrivals []arrival
}

// arrival is an edge into a stage, and the value that it brings.
type arrival struct {
	from  *ir.Block
	value *ir.Value
}

// graph is a few blocks through which one value is carried.
type graph struct {
	stages []stage
	// outer is the scope in front of the graph.
	outer []*ir.Value
	// share is the size of what one stage computes, and of what it branches on.
	share int
	// bare graphs compute no value: each way through them picks a constant or a parameter.
	bare  bool
	heads []head
}

// branches carries a value through a few blocks whose edges lead forwards, or back to a block that counts its
// visits. That covers triangles, diamonds, switches, and joins and nests of loops that no structured code gives.
func (w *Writer) branches(t ir.Type, size int) *ir.Value {
	count := w.c.Between(2, min(5, 2+size/2))
	if w.has[threads] && size > 3 {
		count = w.c.Between(4, 10)
	}
	g := graph{stages: make([]stage, count), outer: slices.Clone(w.scope), share: max(1, size/(count+1)), bare: w.isBare()}
	for i := range g.stages {
		g.stages[i].block = w.newBlock()
	}
	if g.bare {
		w.fork(g.stages, w.pick(t), g.share)
	} else {
		w.fork(g.stages, w.value(t, size/(count+1)), g.share)
	}
	for i := range count - 1 {
		w.pass(&g, i, t)
	}
	return w.arrive(&g.stages[count-1], t, g.outer, false)
}

// isBare decides whether the ways into a join bring only constants and parameters.
func (w *Writer) isBare() bool {
	if w.has[threads] {
		return w.c.Chance(w.ratios.bareThreadGraph)
	}
	return w.c.Chance(w.ratios.bareGraph)
}

// pick returns a constant or a parameter.
func (w *Writer) pick(t ir.Type) *ir.Value {
	if w.c.Intn(3) < 2 {
		return w.Constant(t)
	}
	return w.someParam(t)
}

// pass writes stage i of a graph.
func (w *Writer) pass(g *graph, i int, t ir.Type) {
	s, later := &g.stages[i], g.stages[i+1:]
	startsLoop := w.has[loops] && len(s.arrivals) > 0 && w.c.Chance(w.ratios.loopHead)
	v := w.arrive(s, t, g.outer, startsLoop)
	if startsLoop {
		count := w.op(ir.Phi, w.counterType())
		for _, a := range s.arrivals {
			count.Def.AddIncoming(ir.Zero(count.Type), a.from)
		}
		g.heads = append(g.heads, head{count, v})
	}
	switch roll := w.c.Intn(4); {
	case roll == 3:
	case g.bare && (!startsLoop || roll == 0):
		v = w.pick(t)
	case roll == 2:
		v = w.operand(t, v)
	default:
		v = w.from(v, g.share)
	}
	// A head whose counter is in scope is on every path to here.
	h, inLoop := choose.Where(w.c, g.heads, func(h head) bool { return slices.Contains(w.scope, h.count) })
	switch {
	case inLoop && w.c.Coin():
		w.repeat(h, v)
		w.link(&later[w.successor(later)], v)
	case len(later) > 1 && w.c.Coin():
		w.fork(later, v, g.share)
	default:
		w.jump(later, v)
	}
}

// arrive starts a stage and returns the value that reaches it, which is a phi where paths may meet.
func (w *Writer) arrive(s *stage, t ir.Type, outer []*ir.Value, startsLoop bool) *ir.Value {
	w.at = ir.At(s.block)
	if len(s.arrivals) == 0 {
		w.scope = append(w.scope[:0], outer...)
		return w.Constant(t)
	}
	w.scope = append(w.scope[:0], s.scope...)
	if len(s.arrivals) == 1 && !w.has[redundancy] && !startsLoop {
		return s.arrivals[0].value
	}
	phi := w.op(ir.Phi, t)
	for _, a := range s.arrivals {
		phi.Def.AddIncoming(a.value, a.from)
	}
	return phi
}

// link adds an edge from the terminator of the current block.
func (w *Writer) link(to *stage, v *ir.Value) {
	w.at.Block.Last().AddSucc(to.block)
	if len(to.arrivals) == 0 {
		to.scope = slices.Clone(w.scope)
	} else {
		to.scope = slices.DeleteFunc(to.scope, func(v *ir.Value) bool { return !slices.Contains(w.scope, v) })
	}
	to.arrivals = append(to.arrivals, arrival{w.at.Block, v})
}

// successor picks a later stage: the next one, unless something else enters it or it may stay dead.
func (w *Writer) successor(later []stage) int {
	if len(later[0].arrivals) == 0 && (!w.has[deadCode] || !w.c.Chance(w.ratios.deadBlock)) {
		return 0
	}
	return len(later) - 1 - w.c.Intn(len(later))
}

func (w *Writer) jump(later []stage, v *ir.Value) {
	reached := len(later[0].arrivals) > 0
	switch {
	case !reached || !w.c.Chance(w.ratios.earlyExit):
		w.at.Op(ir.Br, ir.Void())
		w.link(&later[w.successor(later)], v)
	case w.has[deadCode] && w.c.Coin():
		w.at.Op(ir.Unreachable, ir.Void())
	default:
		w.leave()
	}
}

// fork ends the current block with a conditional branch or a switch to two or more later stages.
func (w *Writer) fork(later []stage, v *ir.Value, size int) {
	first := w.successor(later)
	second := (first + 1 + w.c.Intn(len(later)-1)) % len(later)
	if w.c.Coin() {
		first, second = second, first
	}
	if !w.c.Chance(w.ratios.switchExit) {
		w.at.Op(ir.CondBr, ir.Void(), w.condition(size))
		w.link(&later[first], v)
		w.link(&later[second], v)
		return
	}
	key := w.value(w.ints[0], size-1)
	op := w.at.Op(ir.Switch, ir.Void(), key)
	w.link(&later[first], v)
	for range w.c.Between(1, 4) {
		label := choose.Of(w.c, ir.IntConst(key.Type, int64(len(op.Args)-1)), w.intLane(key.Type))
		if !slices.ContainsFunc(op.Args, func(taken *ir.Value) bool { return ir.Same(taken, label) }) {
			op.AddArg(label)
			w.link(&later[second], v)
			second = w.c.Intn(len(later))
		}
	}
}

// condition returns something to branch on. Front ends and passes freeze conditions that may be poison.
func (w *Writer) condition(size int) *ir.Value {
	switch {
	case w.has[deadCode] && w.c.Chance(w.ratios.deadBlock):
		return ir.BoolConst(w.c.Coin())
	case w.has[threads] && w.c.Coin():
		return w.thread(ir.Bool(), 1)
	case w.has[threads] && w.c.Intn(4) < 3:
		x := w.someParam(w.ints[0])
		return w.test(w.Predicate(x.Type), x, w.Constant(x.Type))
	case w.c.Chance(w.ratios.frozenCondition):
		return w.freeze(ir.Bool(), size+1)
	}
	return w.value(ir.Bool(), size)
}

// when writes code that runs only if cond holds. It returns what that gives, or else otherwise. Both may be nil.
func (w *Writer) when(cond, otherwise *ir.Value, write func() *ir.Value) *ir.Value {
	body, after, outer := w.newBlock(), stage{block: w.newBlock()}, len(w.scope)
	w.branch(cond).AddSucc(body)
	w.link(&after, otherwise)
	w.at = ir.At(body)
	v := write()
	w.at.Op(ir.Br, ir.Void())
	w.link(&after, v)
	if otherwise == nil {
		w.at, w.scope = ir.At(after.block), w.scope[:outer]
		return nil
	}
	return w.arrive(&after, v.Type, nil, false)
}

// exitIf goes to a stage with v if cond holds, and otherwise on in a new block.
func (w *Writer) exitIf(cond *ir.Value, exit *stage, v *ir.Value) {
	branch, rest := w.branch(cond), w.newBlock()
	w.link(exit, v)
	branch.AddSucc(rest)
	w.at = ir.At(rest)
}

// branch ends the block with a conditional branch that has no successors yet, and at times says which is likely.
func (w *Writer) branch(cond *ir.Value) *ir.Op {
	op := w.at.Op(ir.CondBr, ir.Void(), cond)
	if w.has[attributes] && w.c.Chance(w.ratios.attribute) {
		weights := choose.Of(w.c, "i32 1, i32 2000", "i32 2000, i32 1", "i32 3, i32 5")
		op.Meta = ir.Attachments{{Kind: "prof", Node: `!{!"branch_weights", ` + weights + "}"}}
	}
	return op
}
