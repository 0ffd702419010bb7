package refcount

import "github.com/fixpoint/fixpoint/internal/ir"

// life is the liveness of one value, in the region that defines it.
type life struct {
	value *ir.Value
	// blocks holds the defining block, and then those that the value is live into.
	blocks []*ir.Block
	liveIn map[*ir.Block]bool
	// lastUse holds, for each block, the last operation before the terminator that uses the value, itself or
	// in its regions.
	lastUse map[*ir.Block]*ir.Op
	// lent lists the uses that take a reference while the definition keeps its own.
	lent []*ir.Op
}

// newLife takes the place of each operation in the function as it was before any counting.
func newLife(v *ir.Value, home *ir.Block, place map[*ir.Op]int) *life {
	l := &life{value: v, blocks: []*ir.Block{home}, liveIn: map[*ir.Block]bool{}, lastUse: map[*ir.Block]*ir.Op{}}
	if v.Kind == ir.Result {
		l.lastUse[home] = v.Def
	}
	for _, use := range v.Uses() {
		op := use.Op
		for op.Block().Region() != home.Region() {
			op = op.Block().Region().Parent
		}
		b := op.Block()
		if op != b.Last() {
			if handsOn(use.Op) {
				l.lent = append(l.lent, use.Op)
			}
			last := l.lastUse[b]
			if last == nil || place[last] < place[op] {
				l.lastUse[b] = op
			}
		}
		l.reach(b)
	}
	for i := 1; i < len(l.blocks); i++ { // the list grows
		for _, e := range l.blocks[i].Preds() {
			l.reach(e.From())
		}
	}
	return l
}

func (l *life) reach(b *ir.Block) {
	if b != l.blocks[0] && !l.liveIn[b] {
		l.liveIn[b], l.blocks = true, append(l.blocks, b)
	}
}

// needs returns how many references each edge of a terminator carries away, or if it has none the terminator itself.
func (l *life) needs(end *ir.Op) []int {
	occurrences := func(values []*ir.Value) (n int) {
		for _, v := range values {
			if v == l.value {
				n++
			}
		}
		return n
	}
	if len(end.Succs) == 0 {
		return []int{occurrences(end.Args)}
	}
	needs := make([]int, len(end.Succs))
	for i, to := range end.Succs {
		needs[i] = occurrences(ir.Edge{Op: end, Index: i}.Values())
		if l.liveIn[to] {
			needs[i]++
		}
	}
	return needs
}

// afterLastUse returns the operation in front of which the value is dead in a block that does not pass it on.
func (l *life) afterLastUse(b *ir.Block) *ir.Op {
	last := l.lastUse[b]
	if last != nil {
		return last.Next()
	}
	return b.First()
}
