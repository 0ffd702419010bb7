package ir

import (
	"iter"
	"slices"
)

// Edge is one successor of one terminator. It carries a value to each input of its target,
// whether that input is a block parameter or a phi.
type Edge struct {
	Op    *Op
	Index int
}

// From returns the block that the edge leaves.
func (e Edge) From() *Block { return e.Op.block }

// To returns the block that the edge enters.
func (e Edge) To() *Block { return e.Op.Succs[e.Index] }

// Preds returns the edges into b. The slice is valid until the next edit.
func (b *Block) Preds() []Edge { return b.preds }

// Succs returns the successors of the terminator of b.
func (b *Block) Succs() []*Block {
	if b.last == nil {
		return nil
	}
	return b.last.Succs
}

// Phis yields the phis at the start of b. The loop may erase the one that it is given.
func (b *Block) Phis() iter.Seq[*Op] {
	return func(yield func(*Op) bool) {
		for op := range b.Ops() {
			if op.Code != Phi || !yield(op) {
				return
			}
		}
	}
}

// Inputs returns the values that edges give to b: its parameters, then the results of its phis.
func (b *Block) Inputs() []*Value {
	inputs := slices.Clone(b.Params)
	for phi := range b.Phis() {
		inputs = append(inputs, phi.Result())
	}
	return inputs
}

// AddIncoming gives a phi one more entry.
func (op *Op) AddIncoming(v *Value, from *Block) {
	op.AddArg(v)
	op.From = append(op.From, from)
}

// Incoming returns the value that a phi takes when entered from a block, or nil.
func (op *Op) Incoming(from *Block) *Value {
	i := slices.Index(op.From, from)
	if i >= 0 {
		return op.Args[i]
	}
	return nil
}

// AddSucc gives a terminator one more successor. The values go to the target's inputs in order; phis
// beyond them are left for the caller to fill. The operation must be in its block if a phi gets a value.
func (op *Op) AddSucc(to *Block, values ...*Value) Edge {
	e := Edge{op, len(op.Succs)}
	op.Succs = append(op.Succs, to)
	if op.edgeArgs != nil {
		op.edgeArgs = append(op.edgeArgs, 0)
	}
	e.connect(values)
	return e
}

// Values returns what the edge gives to each input of its target.
func (e Edge) Values() []*Value {
	start, end := e.span()
	values := slices.Clone(e.Op.Args[start:end])
	for phi := range e.To().Phis() {
		values = append(values, phi.Incoming(e.From()))
	}
	return values
}

// Redirect makes the edge enter another block, with values for that block's inputs.
func (e Edge) Redirect(to *Block, values ...*Value) {
	e.disconnect()
	e.Op.Succs[e.Index] = to
	e.connect(values)
}

// Remove deletes the edge and the values that it carries. Later successors move down by one.
// The caller fixes the terminator's opcode and its own operands.
func (e Edge) Remove() {
	op := e.Op
	e.disconnect()
	for i := e.Index + 1; i < len(op.Succs); i++ {
		preds := op.Succs[i].preds
		preds[slices.Index(preds, Edge{op, i})].Index--
	}
	op.Succs = slices.Delete(op.Succs, e.Index, e.Index+1)
	if op.edgeArgs != nil {
		op.edgeArgs = slices.Delete(op.edgeArgs, e.Index, e.Index+1)
	}
}

// Split puts a new block, which only branches on, in the middle of the edge and returns it.
func (e Edge) Split() *Block {
	to, values := e.To(), e.Values()
	middle := to.region.NewBlock("")
	e.Redirect(middle)
	At(middle).Br(to, values...)
	return middle
}

// KeepOnly replaces the edge's terminator by a plain branch along the edge, and returns that branch.
func (e Edge) KeepOnly() *Op {
	from, to, values := e.From(), e.To(), e.Values()
	for i, v := range values {
		if v.Def == e.Op {
			values[i] = Poison(v.Type)
		}
	}
	e.Op.Erase()
	return At(from).Br(to, values...)
}

// OwnArgs returns the operands of op without those that its edges carry.
func (op *Op) OwnArgs() []*Value {
	start, _ := Edge{op, 0}.span()
	return op.Args[:start]
}

// AdoptEdgeArgs takes the last operands of op for the values that its edges carry, if they fit the parameters
// of its successors. Only an Unknown terminator is valid without that.
func (op *Op) AdoptEdgeArgs() {
	var params []*Value
	counts := make([]int, len(op.Succs))
	for i, succ := range op.Succs {
		params, counts[i] = append(params, succ.Params...), len(succ.Params)
	}
	own := len(op.Args) - len(params)
	if own >= 0 && len(params) > 0 && sameTypes(op.Args[own:], params) {
		op.edgeArgs = counts
	}
}

// span returns which operands of the terminator go to the target's parameters.
func (e Edge) span() (start, end int) {
	start = len(e.Op.Args)
	if len(e.Op.edgeArgs) == 0 {
		return start, start
	}
	for _, n := range e.Op.edgeArgs[e.Index:] {
		start -= n
	}
	return start, start + e.Op.edgeArgs[e.Index]
}

// setArgs replaces the operands that go to the target's parameters.
func (e Edge) setArgs(values []*Value) {
	if e.Op.edgeArgs == nil {
		if len(values) == 0 {
			return
		}
		e.Op.edgeArgs = make([]int, len(e.Op.Succs))
	}
	start, end := e.span()
	e.Op.spliceArgs(start, end, values...)
	e.Op.edgeArgs[e.Index] = len(values)
}

func (e Edge) connect(values []*Value) {
	to := e.To()
	to.preds = append(to.preds, e)
	// A block that is still empty may get its parameters later.
	if to.first == nil || to.first.Code != Phi {
		e.setArgs(values)
		return
	}
	e.setArgs(values[:len(to.Params)])
	values = values[len(to.Params):]
	for phi := to.first; len(values) > 0; phi, values = phi.next, values[1:] {
		phi.AddIncoming(values[0], e.From())
	}
}

func (e Edge) disconnect() {
	to := e.To()
	i := slices.Index(to.preds, e)
	to.preds = slices.Delete(to.preds, i, i+1)
	e.setArgs(nil)
	for phi := range to.Phis() {
		i := slices.Index(phi.From, e.From())
		if i >= 0 {
			phi.spliceArgs(i, i+1)
			phi.From = slices.Delete(phi.From, i, i+1)
		}
	}
}

// AddParam gives b one more parameter. The caller gives it values, as with [Edge.Redirect].
func (b *Block) AddParam(t Type) *Value {
	v := &Value{Kind: Param, Type: t, Block: b, ID: b.region.fn.nextValueID()}
	b.Params = append(b.Params, v)
	return v
}

// RemoveInput deletes a parameter or phi of b with the values that edges give to it.
// Any use that remains becomes poison.
func (b *Block) RemoveInput(input *Value) {
	if input.Kind == Result {
		input.Def.Erase()
		return
	}
	i := slices.Index(b.Params, input)
	for _, e := range b.preds {
		start, end := e.span()
		if i < end-start {
			e.setArgs(slices.Delete(slices.Clone(e.Op.Args[start:end]), i, i+1))
		}
	}
	b.Params = slices.Delete(b.Params, i, i+1)
	abandon(input)
}
