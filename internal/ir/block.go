package ir

import (
	"iter"
	"slices"
)

// Region is a list of blocks, of which the first is the entry.
type Region struct {
	// Blocks may be reordered freely; methods add and remove them.
	Blocks []*Block
	// Parent is the operation that holds the region, or nil for the body of a function.
	Parent *Op
	// Graph regions have no order: a value may be used before its definition.
	Graph bool
	// Isolated regions use no value from outside.
	Isolated bool

	fn *Func
}

// Block is a list of operations that ends in a terminator.
type Block struct {
	// Name follows the rules of [Value.Name], and shares its namespace.
	Name string
	// ID is dense among the blocks of one function; see [Func.NumBlocks].
	ID int32
	// AddressTaken says that a blockaddress constant names the block, so it must stay and keep its name.
	AddressTaken bool
	Params       []*Value

	region      *Region
	first, last *Op
	preds       []Edge
}

// NewRegion nests a new region in an operation of f.
func (f *Func) NewRegion(parent *Op) *Region {
	r := &Region{Parent: parent, fn: f}
	parent.Regions = append(parent.Regions, r)
	return r
}

// Func returns the function that holds the region.
func (r *Region) Func() *Func { return r.fn }

// NewBlock appends an empty block.
func (r *Region) NewBlock(name string) *Block {
	b := &Block{Name: name, ID: r.fn.numBlocks, region: r}
	r.fn.numBlocks++
	r.Blocks = append(r.Blocks, b)
	return b
}

// RemoveBlocks erases the blocks for which doomed holds. No other block may branch to them.
// Values that they define become poison in what is left.
func (r *Region) RemoveBlocks(doomed func(*Block) bool) {
	var gone []*Block
	r.Blocks = slices.DeleteFunc(r.Blocks, func(b *Block) bool {
		if !doomed(b) {
			return false
		}
		gone = append(gone, b)
		return true
	})
	for _, b := range gone {
		for b.last != nil {
			b.last.Erase()
		}
		for _, param := range b.Params {
			abandon(param)
		}
		b.region = nil
	}
}

// RemoveUnreachable erases the blocks that the entry does not reach, unless the address of one is taken.
// It reports whether any went.
func (r *Region) RemoveUnreachable() bool {
	reached := make([]bool, r.fn.numBlocks)
	for i, root := range r.Blocks {
		if i == 0 || root.AddressTaken {
			postorder(root, reached, nil)
		}
	}
	before := len(r.Blocks)
	r.RemoveBlocks(func(b *Block) bool { return !reached[b.ID] })
	return len(r.Blocks) < before
}

// Ops yields the operations of the region, each before those nested in it. The loop may erase the
// operation that it is given.
func (r *Region) Ops() iter.Seq[*Op] {
	return func(yield func(*Op) bool) { r.walk(yield) }
}

func (r *Region) walk(yield func(*Op) bool) bool {
	for _, b := range r.Blocks {
		for op := range b.Ops() {
			if !yield(op) {
				return false
			}
			for _, nested := range op.Regions {
				if !nested.walk(yield) {
					return false
				}
			}
		}
	}
	return true
}

// Region returns the region that holds b, or nil once it is removed.
func (b *Block) Region() *Region { return b.region }

// Func returns the function that holds b.
func (b *Block) Func() *Func { return b.region.fn }

// First returns the first operation, or nil.
func (b *Block) First() *Op { return b.first }

// Last returns the last operation, which in a finished block is its terminator, or nil.
func (b *Block) Last() *Op { return b.last }

// Start returns the first operation before which an ordinary one may be inserted: it skips phis and pads.
func (b *Block) Start() *Op {
	op := b.first
	for op != nil && (op.Code == Phi || op.Code.Is(Pad)) {
		op = op.next
	}
	return op
}

// Ops yields the operations of b in order. The loop may erase or move the operation that it is given.
func (b *Block) Ops() iter.Seq[*Op] {
	return func(yield func(*Op) bool) {
		for op := b.first; op != nil; {
			next := op.next
			if !yield(op) {
				return
			}
			op = next
		}
	}
}

// Append moves op to the end of b.
func (b *Block) Append(op *Op) { b.Insert(op, nil) }

// Insert moves op in front of before, which is in b, or to the end if before is nil.
func (b *Block) Insert(op, before *Op) {
	if op == before {
		return
	}
	op.detach()
	op.block, op.next, op.prev = b, before, b.last
	if before != nil {
		op.prev, before.prev = before.prev, op
	} else {
		b.last = op
	}
	if op.prev != nil {
		op.prev.next = op
	} else {
		b.first = op
	}
}

func (op *Op) detach() {
	b := op.block
	if b == nil {
		return
	}
	if op.prev != nil {
		op.prev.next = op.next
	} else {
		b.first = op.next
	}
	if op.next != nil {
		op.next.prev = op.prev
	} else {
		b.last = op.prev
	}
	op.block, op.prev, op.next = nil, nil, nil
}

// Erase removes op with its regions, its outgoing edges and their phi entries.
// Any use of its results that remains becomes poison.
func (op *Op) Erase() {
	for len(op.Succs) > 0 {
		Edge{op, len(op.Succs) - 1}.Remove()
	}
	for _, r := range op.Regions {
		r.RemoveBlocks(func(*Block) bool { return true })
	}
	op.dropArgs()
	for _, v := range op.Results {
		abandon(v)
	}
	op.detach()
}

func abandon(v *Value) {
	if len(v.uses) > 0 {
		v.ReplaceWith(Poison(v.Type))
	}
}

// Split moves op and all that follows it into a new block, placed after its own, and returns that block.
// The old block is left without a terminator.
func (op *Op) Split() *Block {
	old := op.block
	r := old.region
	rest := r.NewBlock("")
	r.Blocks = slices.Insert(r.Blocks[:len(r.Blocks)-1], slices.Index(r.Blocks, old)+1, rest)
	rest.TakeFrom(op)
	return rest
}

// TakeFrom moves op and all that follows it in its block to the end of b, and renames that block to b in
// the phis of the successors.
func (b *Block) TakeFrom(op *Op) {
	old := op.block
	for op != nil {
		next := op.next
		b.Append(op)
		op = next
	}
	for _, succ := range b.Succs() {
		for phi := range succ.Phis() {
			for i, from := range phi.From {
				if from == old {
					phi.From[i] = b
				}
			}
		}
	}
}
