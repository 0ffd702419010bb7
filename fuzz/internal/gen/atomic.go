package gen

import (
	"fmt"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// atomic writes a few atomic operations on one or two places.
func (w *Writer) atomic(t ir.Type, size int) *ir.Value {
	elem := t
	if alignOf(t) == 1 || t.Kind() == ir.BFloatKind {
		elem = ir.Int(choose.Of(w.c, 8, 32))
	}
	a, result := w.arrayOf(elem), w.value(elem, size/3)
	for range w.c.Between(1, 3) {
		result = w.atomicStep(w.addressIn(a, word(w.c.Intn(2))), result)
	}
	return w.fitted(result, t)
}

func (w *Writer) atomicStep(address, x *ir.Value) *ir.Value {
	t, order := x.Type, choose.Of(w.c, "seq_cst", "monotonic", "acquire", "release", "acq_rel")
	const hole = string(ir.TypedHole)
	align := fmt.Sprint(", align ", sizeOf(t))
	access := func(op *ir.Op, orders ...string) *ir.Value {
		op.Flags, op.Text, op.Align = ir.Atomic, choose.From(w.c, orders), uint64(sizeOf(t))
		return op.Result()
	}
	switch roll := w.c.Intn(9); {
	case roll == 0:
		access(w.at.Op(ir.Store, ir.Void(), x, address), "seq_cst", "release", "monotonic", "unordered")
		return x
	case roll == 1:
		return w.join(x, access(w.at.Op(ir.Load, t, address), "seq_cst", "acquire", "monotonic", "unordered"))
	case roll == 2:
		w.at.Op(ir.Fence, ir.Void()).Text = "fence " + choose.Of(w.c, "", `syncscope("singlethread") `) + choose.Of(w.c, "seq_cst", "acquire", "release")
		return x
	case roll < 5 && t.IsInt():
		op := w.at.Op(ir.CmpXchg, ir.Struct(t, ir.Bool()), address, w.operand(t, x), x)
		op.Text = "cmpxchg " + hole + ", " + hole + ", " + hole + " " + order + choose.Of(w.c, " monotonic", " acquire", " seq_cst") + align
		w.markAtTimes(op)
		return w.fitted(op.Result(), t)
	}
	kinds := []string{"add", "sub", "and", "or", "xor", "xchg", "nand", "max", "min", "umax", "umin"}
	if t.IsFloat() {
		kinds = []string{"fadd", "fsub", "xchg"}
	}
	operand, kind := choose.Of(w.c, x, x, w.Constant(t)), choose.From(w.c, kinds)
	old := w.op(ir.AtomicRMW, t, address, operand)
	old.Def.Text = "atomicrmw " + kind + " " + hole + ", " + hole + " " + order + align
	w.markAtTimes(old.Def)
	// Machines have instructions for an update whose old value is unused, or only gives the new value or a flag.
	switch code, known := ir.OpcodeNamed(kind); {
	case w.c.Intn(4) == 3:
		return x
	case known && code.Form() == ir.IntBinary && w.c.Coin():
		again := w.op(choose.Of(w.c, code, ir.And), t, old, operand)
		return w.fitted(w.test(choose.Of(w.c, ir.EQ, ir.NE, ir.SLT), again, ir.Zero(t)), t)
	}
	return old
}
