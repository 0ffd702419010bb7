package gen

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// marker is what makes an access volatile or atomic. The zero marker makes it plain.
type marker struct {
	volatile bool
	// strength is 0 for an access that is not atomic, and otherwise runs from 1 (unordered) to 4 (seq_cst).
	strength int
	// scope is spelled with a space after it, or is empty for the whole system.
	scope string
}

func (w *Writer) drawMarker() marker {
	if w.target.Tool.InProcess || w.avoided()&Atomics != 0 || w.c.Chance(w.ratios.onlyVolatile) {
		return marker{volatile: true}
	}
	m := marker{volatile: w.c.Chance(w.ratios.volatileAtomic), strength: w.c.Between(1, 4)}
	if w.c.Chance(w.ratios.narrowScope) {
		m.scope = `syncscope("singlethread") `
		if w.machine.GPU {
			m.scope = choose.Of(w.c, m.scope, `syncscope("workgroup") `, `syncscope("agent") `)
		}
	}
	return m
}

// markAccesses puts markers on the accesses of a finished function, so that every shape that the productions and
// themes write also comes volatile and atomic. A rewrite that merges accesses must compare their markers, and one
// that checks only some of them is shown by a single marked access among plain ones.
func (w *Writer) markAccesses(f *ir.Func) {
	accesses := slices.DeleteFunc(slices.Collect(f.Ops()), func(op *ir.Op) bool { return !IsAccess(op) })
	if len(accesses) == 0 {
		return
	}
	shared := w.drawMarker()
	switch w.c.Intn(4) {
	case 0:
		shared.put(choose.From(w.c, accesses))
	case 1:
		for _, op := range accesses {
			shared.put(op)
		}
	case 2:
		like := choose.From(w.c, accesses)
		for _, op := range accesses {
			if op.Code == like.Code {
				shared.put(op)
			}
		}
	default:
		for _, op := range accesses {
			choose.Of(w.c, shared, w.drawMarker(), marker{}).put(op)
		}
	}
}

// Mark gives an access another marker, or none.
func (w *Writer) Mark(op *ir.Op) { choose.Of(w.c, w.drawMarker(), w.drawMarker(), marker{}).put(op) }

func (w *Writer) markAtTimes(op *ir.Op) {
	if w.c.Chance(w.ratios.marked) {
		w.drawMarker().put(op)
	}
}

var memoryIntrinsic = regexp.MustCompile(`^llvm\.mem(cpy|move|set)(\.inline)?\.p\d`)

// IsAccess reports whether op can be volatile or atomic.
func IsAccess(op *ir.Op) bool {
	switch op.Code {
	case ir.Load, ir.Store, ir.AtomicRMW, ir.CmpXchg, ir.Fence:
		return true
	}
	return memoryIntrinsic.MatchString(op.Callee()) && len(op.CallArgs()) == 4
}

// The parts of the text of an atomicrmw, a cmpxchg or a fence that a marker replaces.
var (
	volatilePlace = regexp.MustCompile(`^(atomicrmw |cmpxchg (?:weak )?)(?:volatile )?`)
	orderingPlace = regexp.MustCompile(`(?:syncscope\("[^"]*"\) )?\b(?:monotonic|acquire|release|acq_rel|seq_cst)\b`)
)

// put gives op as much of the marker as its kind and its type allow.
func (m marker) put(op *ir.Op) {
	switch op.Code {
	case ir.Load:
		m.putOnLoadOrStore(op, op.Type(), "acquire")
	case ir.Store:
		m.putOnLoadOrStore(op, op.Args[0].Type, "release")
	case ir.Fence:
		m.putOrdering(op, "acquire", "release", "acq_rel", "seq_cst")
	case ir.AtomicRMW, ir.CmpXchg:
		m.putOrdering(op, "monotonic", "release", "acq_rel", "seq_cst")
		start := "${1}"
		if m.volatile {
			start += "volatile "
		}
		op.Text = volatilePlace.ReplaceAllString(op.Text, start)
	default:
		op.SetArg(4, ir.BoolConst(m != marker{}))
	}
}

// putOrdering replaces the first ordering in the text of op by the one of the marker's strength.
func (m marker) putOrdering(op *ir.Op, orderings ...string) {
	old := orderingPlace.FindString(op.Text)
	if old != "" && m.strength > 0 {
		op.Text = strings.Replace(op.Text, old, m.scope+orderings[m.strength-1], 1)
	}
}

func (m marker) putOnLoadOrStore(op *ir.Op, t ir.Type, oneWay string) {
	op.Flags &^= ir.Atomic | ir.Volatile
	op.Text = ""
	size := atomicSize(t)
	if m.volatile || m.strength > 0 && size == 0 {
		op.Flags |= ir.Volatile
	}
	if m.strength > 0 && size > 0 {
		op.Flags |= ir.Atomic
		op.Text = m.scope + [...]string{"unordered", "monotonic", oneWay, "seq_cst"}[m.strength-1]
		// A less aligned atomic access becomes a library call, which no rewrite looks into.
		op.Align = max(op.Align, size)
	}
}

// atomicSize returns the most bytes that a value of type t takes, or 0 if it cannot be accessed atomically.
func atomicSize(t ir.Type) uint64 {
	switch {
	case t.IsVector():
		return 0
	case t.IsPointer():
		return 8
	case (t.IsInt() || t.IsFloat()) && isPowerOfTwo(t.Bits()) && t.Bits() <= 128:
		return uint64(t.Bits() / 8)
	}
	return 0
}
