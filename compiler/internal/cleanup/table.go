package cleanup

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// table is a scoped hash table of the operations that dominate the current one.
// An operation must not change while it is in the table.
type table struct {
	entries []entry
	// latest holds, for each hash, one more than the index of its newest entry.
	latest map[uint64]int
}

type entry struct {
	op    *ir.Op
	epoch int
	// shadowed is what latest held before.
	shadowed int
}

func hash(op *ir.Op, epoch int) uint64 {
	h := uint64(op.Code) | uint64(op.Pred)<<8 | uint64(epoch)<<16
	for _, arg := range op.Args {
		h = hashValue(h, arg)
	}
	return h
}

func hashValue(h uint64, v *ir.Value) uint64 {
	const multiplier = 0x9e3779b97f4a7c15
	h = (h^h>>32)*multiplier + uint64(v.ID)<<32 + v.Bits
	if v.Kind == ir.ConstGlobal {
		for _, c := range []byte(v.Name) {
			h = h*multiplier + uint64(c)
		}
	}
	for _, elem := range v.Elems {
		h = hashValue(h, elem)
	}
	return h
}

func (t *table) find(op *ir.Op, epoch int) *ir.Op {
	for i := t.latest[hash(op, epoch)]; i > 0; i = t.entries[i-1].shadowed {
		if e := t.entries[i-1]; e.epoch == epoch && e.op.SameAction(op) && slices.EqualFunc(e.op.Args, op.Args, ir.Same) {
			return e.op
		}
	}
	return nil
}

func (t *table) add(op *ir.Op, epoch int) {
	h := hash(op, epoch)
	t.entries = append(t.entries, entry{op, epoch, t.latest[h]})
	t.latest[h] = len(t.entries)
}

// unwind drops all entries but the first n.
func (t *table) unwind(n int) {
	for ; len(t.entries) > n; t.entries = t.entries[:len(t.entries)-1] {
		e := t.entries[len(t.entries)-1]
		h := hash(e.op, e.epoch)
		if t.latest[h] != len(t.entries) {
			panic("an operation changed while it was in the table of known values")
		}
		t.latest[h] = e.shadowed
	}
}
