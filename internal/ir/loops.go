package ir

// Loop is a natural loop: a header with all the blocks that reach one of its back edges without passing it.
type Loop struct {
	Header *Block
	// Parent is the next loop around this one, or nil.
	Parent *Loop
	// Depth is 1 for an outermost loop.
	Depth int
}

// Loops is the loop nest of one region. An edit of the region's edges outdates it.
type Loops struct{ innermost []*Loop }

// Loops finds the loops of the tree's region. It returns nil if control flow is irreducible, that is, if
// some cycle can be entered at two blocks.
func (t *DomTree) Loops() *Loops {
	nest := &Loops{make([]*Loop, len(t.rank))}
	// Inner loops have later headers, so they are found first.
	for i := len(t.Order) - 1; i >= 0; i-- {
		header := t.Order[i]
		var latches []*Block
		for _, e := range header.preds {
			from := e.From()
			if t.rank[from.ID] >= t.rank[header.ID] {
				if !t.Dominates(header, from) {
					return nil
				}
				latches = append(latches, from)
			}
		}
		if len(latches) > 0 {
			nest.fill(&Loop{Header: header}, latches, t)
		}
	}
	for _, b := range t.Order {
		loop := nest.Of(b)
		if loop != nil && loop.Header == b {
			loop.Depth = 1
			if loop.Parent != nil {
				loop.Depth += loop.Parent.Depth
			}
		}
	}
	return nest
}

// fill walks back from the latches, giving the loop each free block and each outermost loop that it meets.
func (n *Loops) fill(loop *Loop, stack []*Block, t *DomTree) {
	n.innermost[loop.Header.ID] = loop
	for len(stack) > 0 {
		b := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		inner := n.Of(b)
		for inner != nil && inner.Parent != nil {
			inner = inner.Parent
		}
		switch {
		case inner == loop || !t.Reachable(b):
			continue
		case inner == nil:
			n.innermost[b.ID] = loop
		default:
			inner.Parent, b = loop, inner.Header
		}
		for _, e := range b.preds {
			stack = append(stack, e.From())
		}
	}
}

// Of returns the innermost loop that holds b, or nil.
func (n *Loops) Of(b *Block) *Loop { return n.innermost[b.ID] }

// Holds reports whether b is in a loop, directly or not. A nil loop stands for the whole region.
func (n *Loops) Holds(loop *Loop, b *Block) bool {
	around := n.Of(b)
	for around != nil && around != loop {
		around = around.Parent
	}
	return around == loop
}
