package ir

import "slices"

// DomTree is the dominator tree of one region. An edit of the region's edges outdates it.
type DomTree struct {
	// Order lists the reachable blocks in reverse postorder.
	Order []*Block
	// rank[id] is one more than a block's place in Order, or 0 if it is unreachable.
	rank  []int32
	nodes []domNode
}

type domNode struct {
	parent int32
	// A block dominates those whose enter lies in [enter, enter+size).
	enter, size int32
	children    []*Block
}

// postorder appends the blocks that root reaches and that are not yet seen.
func postorder(root *Block, seen []bool, order []*Block) []*Block {
	type frame struct {
		block *Block
		next  int
	}
	if seen[root.ID] {
		return order
	}
	seen[root.ID] = true
	for stack := []frame{{root, 0}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		succs := top.block.Succs()
		if top.next == len(succs) {
			order, stack = append(order, top.block), stack[:len(stack)-1]
			continue
		}
		succ := succs[top.next]
		top.next++
		if !seen[succ.ID] {
			seen[succ.ID] = true
			stack = append(stack, frame{succ, 0})
		}
	}
	return order
}

// ReversePostorder lists the reachable blocks of a region, each before those it dominates.
func (r *Region) ReversePostorder() []*Block {
	if len(r.Blocks) == 0 {
		return nil
	}
	order := postorder(r.Blocks[0], make([]bool, r.fn.numBlocks), make([]*Block, 0, len(r.Blocks)))
	slices.Reverse(order)
	return order
}

// Dominators computes the dominator tree of r by the iterative method of Cooper, Harvey and Kennedy.
func (r *Region) Dominators() *DomTree {
	t := &DomTree{Order: r.ReversePostorder(), rank: make([]int32, r.fn.numBlocks)}
	t.nodes = make([]domNode, len(t.Order)+1)
	for i, b := range t.Order {
		t.rank[b.ID] = int32(i + 1)
	}
	for changed := true; changed; {
		changed = false
		for i := 2; i < len(t.nodes); i++ {
			parent := t.commonDominator(t.Order[i-1].preds)
			if parent != t.nodes[i].parent {
				t.nodes[i].parent, changed = parent, true
			}
		}
	}
	t.number()
	return t
}

// commonDominator intersects the dominators of those predecessors that have some already.
func (t *DomTree) commonDominator(preds []Edge) (common int32) {
	ranks := make([]int32, 0, 8)
	for _, e := range preds {
		ranks = append(ranks, t.rank[e.From().ID])
	}
	// Deepest first, so that a long chain of blocks with one exit is climbed once.
	slices.Sort(ranks)
	for _, p := range slices.Backward(ranks) {
		if p == 0 || p > 1 && t.nodes[p].parent == 0 {
			continue
		}
		if common == 0 {
			common = p
		}
		for common != p {
			if common > p {
				common = t.nodes[common].parent
			} else {
				p = t.nodes[p].parent
			}
		}
	}
	return common
}

func (t *DomTree) number() {
	for i := len(t.nodes) - 1; i > 0; i-- {
		t.nodes[i].size++
		t.nodes[t.nodes[i].parent].size += t.nodes[i].size
	}
	taken := make([]int32, len(t.nodes))
	for i := 2; i < len(t.nodes); i++ {
		n := &t.nodes[i]
		parent := &t.nodes[n.parent]
		n.enter = parent.enter + 1 + taken[n.parent]
		taken[n.parent] += n.size
		parent.children = append(parent.children, t.Order[i-1])
	}
}

// Reachable reports whether the entry reaches b.
func (t *DomTree) Reachable(b *Block) bool { return t.rank[b.ID] != 0 }

// Parent returns the immediate dominator of b, or nil for the entry and for unreachable blocks.
func (t *DomTree) Parent(b *Block) *Block {
	parent := t.nodes[t.rank[b.ID]].parent
	if parent != 0 {
		return t.Order[parent-1]
	}
	return nil
}

// Children returns the blocks that b dominates immediately.
func (t *DomTree) Children(b *Block) []*Block { return t.nodes[t.rank[b.ID]].children }

// Dominates reports whether every path to b passes a. So any block dominates an unreachable one.
func (t *DomTree) Dominates(a, b *Block) bool {
	if !t.Reachable(a) || !t.Reachable(b) {
		return !t.Reachable(b)
	}
	above, below := &t.nodes[t.rank[a.ID]], &t.nodes[t.rank[b.ID]]
	return above.enter <= below.enter && below.enter < above.enter+above.size
}

// edgeDominates reports whether every path to b takes the edge e.
func (t *DomTree) edgeDominates(e Edge, b *Block) bool {
	to := e.To()
	bypass := func(other Edge) bool { return other != e && !t.Dominates(to, other.From()) }
	return !t.Reachable(b) || t.Dominates(to, b) && !slices.ContainsFunc(to.preds, bypass)
}
