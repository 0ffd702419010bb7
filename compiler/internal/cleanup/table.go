package cleanup

import (
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// table is a scoped hash table of the operations that dominate the current one.
// An operation must not change while it is in the table.
type table struct {
	entries []entry
	// latest holds, for each key, one more than the index of its newest entry.
	latest map[uint64]int
}

type entry struct {
	op    *ir.Op
	epoch int
	// hash is what the operation hashed to when it was entered, and key what it is filed under. Only a fault makes them differ.
	hash, key uint64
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

func (t *table) find(ctx *pass.Context, op *ir.Op, epoch int, key uint64) *ir.Op {
	for i := t.latest[key]; i > 0 && ctx.Step(); i = t.entries[i-1].shadowed {
		e := t.entries[i-1]
		if e.epoch == epoch && e.op.SameAction(op) && slices.EqualFunc(e.op.Args, op.Args, ir.Same) {
			return e.op
		}
	}
	return nil
}

func (t *table) add(e entry) {
	e.shadowed = t.latest[e.key]
	t.entries = append(t.entries, e)
	t.latest[e.key] = len(t.entries)
}

// unwind drops all entries but the first n.
func (t *table) unwind(n int) {
	for ; len(t.entries) > n; t.entries = t.entries[:len(t.entries)-1] {
		e := t.entries[len(t.entries)-1]
		if hash(e.op, e.epoch) != e.hash {
			panic("an operation changed while it was in the table of known values")
		}
		t.latest[e.key] = e.shadowed
	}
}
