package combine

import (
	"cmp"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// worklist is a stack on which each operation waits at most once. Erased operations are skipped when they come up.
type worklist struct {
	stack []*ir.Op
	// entries is indexed by ID.
	entries []entry
	ranked  int32
	// waiting counts the operations on the stack that are not erased, and live all that are ranked.
	waiting, live int
	// unseen counts the operations of the input that have not come up yet.
	unseen int
}

type entry struct {
	// rank orders the operations: as they stood at first, and then as they were made. It is 0 in unreachable
	// code, which is never visited. Unlike IDs and lists of uses, it does not depend on how the function was built.
	rank   int32
	queued bool
	// unseen marks an operation of the input that has not come up yet.
	unseen bool
}

func (w *worklist) reset(f *ir.Func) {
	*w = worklist{stack: w.stack[:0], entries: append(w.entries[:0], make([]entry, f.NumOps())...)}
}

// enrol ranks an operation after all others.
func (w *worklist) enrol(op *ir.Op) {
	for int(op.ID) >= len(w.entries) {
		w.entries = append(w.entries, entry{})
	}
	w.ranked++
	w.live++
	w.entries[op.ID].rank = w.ranked
}

// forget must be called for a ranked operation that is erased.
func (w *worklist) forget(op *ir.Op) {
	if w.entries[op.ID].queued {
		w.waiting--
	}
	w.see(op)
	w.entries[op.ID] = entry{}
	w.live--
}

// start queues the operations of the input.
func (w *worklist) start(ops []*ir.Op, opposite bool) {
	w.pushAll(ops, opposite)
	for _, op := range ops {
		w.entries[op.ID].unseen = true
	}
	w.unseen = len(ops)
}

func (w *worklist) see(op *ir.Op) {
	e := &w.entries[op.ID]
	if e.unseen {
		e.unseen = false
		w.unseen--
	}
}

// postpone queues op again behind an operand that has never come up, if it has one.
func (w *worklist) postpone(op *ir.Op) bool {
	for _, arg := range op.Args {
		if arg.Kind == ir.Result && w.entries[arg.Def.ID].unseen && op.Code != ir.Phi {
			w.push(op)
			w.stack = append(w.stack, arg.Def) // its older place on the stack will be skipped
			return true
		}
	}
	return false
}

func (w *worklist) knows(op *ir.Op) bool { return w.entries[op.ID].rank != 0 }

func (w *worklist) sortByRank(ops []*ir.Op) {
	slices.SortFunc(ops, func(a, b *ir.Op) int { return cmp.Compare(w.entries[a.ID].rank, w.entries[b.ID].rank) })
}

func (w *worklist) push(op *ir.Op) {
	e := &w.entries[op.ID]
	if e.rank != 0 && !e.queued {
		e.queued = true
		w.waiting++
		w.stack = append(w.stack, op)
	}
}

// pushAll queues operations so that they come up in the order given, or in the opposite one.
func (w *worklist) pushAll(ops []*ir.Op, opposite bool) {
	for i := range ops {
		if !opposite {
			i = len(ops) - 1 - i
		}
		w.push(ops[i])
	}
}

// pop returns the next operation, or nil.
func (w *worklist) pop() *ir.Op {
	for len(w.stack) > 0 {
		op := w.stack[len(w.stack)-1]
		w.stack = w.stack[:len(w.stack)-1]
		e := &w.entries[op.ID]
		if e.queued {
			w.see(op)
			e.queued = false
			w.waiting--
			return op
		}
	}
	return nil
}
