package ir

import "slices"

// Clone returns a copy of m that can be edited without touching m.
func (m *Module) Clone() *Module {
	c := m.ShallowClone()
	for i, f := range c.Funcs {
		c.Funcs[i] = f.Clone()
	}
	return c
}

// ShallowClone returns a copy of m that shares its functions, so that only those to be edited need cloning.
func (m *Module) ShallowClone() *Module {
	c := *m
	c.Types, c.Funcs = slices.Clone(m.Types), slices.Clone(m.Funcs)
	c.Metadata, c.Extra = slices.Clone(m.Metadata), slices.Clone(m.Extra)
	c.Globals = slices.Clone(m.Globals)
	for i, g := range c.Globals {
		c.Globals[i] = new(*g)
	}
	return &c
}

// Clone returns a copy of f in which every value, operation and block keeps its ID.
// Several goroutines may clone one function at once.
func (f *Func) Clone() *Func {
	c := cloner{fn: new(*f), values: make([]*Value, f.numValues), blocks: make([]*Block, f.numBlocks)}
	ops, uses := 0, 0
	for op := range f.Ops() {
		ops, uses = ops+1, uses+len(op.Args)
	}
	c.ops, c.uses = make([]Op, ops), make([]Use, uses)
	c.fn.Params = c.params(f.Params, nil)
	c.fn.Body = c.region(f.Body, nil)
	c.connect(f.Body, c.fn.Body)
	return c.fn
}

// cloner copies in two steps, since a use may come before its definition.
type cloner struct {
	fn     *Func
	values []*Value
	blocks []*Block
	// The copies of operations and of lists of uses are cut from one allocation each.
	ops  []Op
	uses []Use
}

// define makes to the copy of v, with room for its uses.
func (c *cloner) define(v, to *Value) *Value {
	room := min(len(v.uses), len(c.uses))
	to.Kind, to.ID, to.Type, to.Name = v.Kind, v.ID, v.Type, v.Name
	to.uses, c.uses = c.uses[:0:room], c.uses[room:]
	c.values[v.ID] = to
	return to
}

func (c *cloner) params(params []*Value, owner *Block) []*Value {
	copies, room := make([]*Value, len(params)), make([]Value, len(params))
	for i, p := range params {
		copies[i] = c.define(p, &room[i])
		copies[i].Block = owner
	}
	return copies
}

func (c *cloner) region(r *Region, parent *Op) *Region {
	nr := &Region{Blocks: make([]*Block, len(r.Blocks)), Parent: parent, Graph: r.Graph, Isolated: r.Isolated, fn: c.fn}
	for i, b := range r.Blocks {
		nb := &Block{Name: b.Name, ID: b.ID, AddressTaken: b.AddressTaken, region: nr}
		nb.Params = c.params(b.Params, nb)
		nr.Blocks[i], c.blocks[b.ID] = nb, nb
		for op := b.first; op != nil; op = op.next {
			nb.Append(c.op(op))
		}
	}
	return nr
}

func (c *cloner) op(op *Op) *Op {
	n := &c.ops[0]
	c.ops = c.ops[1:]
	n.ID, n.edgeArgs = op.ID, slices.Clone(op.edgeArgs)
	n.CopyAction(op)
	n.Args, n.slots, n.Results = n.argRoom[:0], n.slotRoom[:0], n.resultRoom[:0]
	for i, v := range op.Results {
		nv := &n.result
		if i > 0 {
			nv = new(Value)
		}
		nv.Def = n
		n.Results = append(n.Results, c.define(v, nv))
	}
	for _, r := range op.Regions {
		n.Regions = append(n.Regions, c.region(r, n))
	}
	return n
}

func (c *cloner) connect(r, nr *Region) {
	for i, b := range r.Blocks {
		for op, n := b.first, nr.Blocks[i].first; op != nil; op, n = op.next, n.next {
			for _, arg := range op.Args {
				if !arg.IsConst() {
					arg = c.values[arg.ID]
				}
				n.AddArg(arg)
			}
			for j, succ := range op.Succs {
				to := c.blocks[succ.ID]
				n.Succs, to.preds = append(n.Succs, to), append(to.preds, Edge{n, j})
			}
			for _, from := range op.From {
				n.From = append(n.From, c.blocks[from.ID])
			}
			for j, nested := range op.Regions {
				c.connect(nested, n.Regions[j])
			}
		}
	}
}
