package gen

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// globals reads and writes a table that the module defines.
func (w *Writer) globals(t ir.Type, size int) *ir.Value {
	if t.IsScalable() {
		return nil
	}
	count := choose.Of(w.c, 4, 8, 1, 16)
	if t.IsVector() {
		count = 2
	}
	elems := make([]*ir.Value, count)
	for i := range elems {
		elems[i] = w.Constant(t)
	}
	whole := ir.Array(uint64(count), t)
	g := w.define(choose.Of(w.c, ir.List(whole, elems), ir.List(whole, elems), ir.Zero(whole)), choose.Of(w.c, "constant", "global"))
	g.Lead = choose.Of(w.c, g.Lead, ir.Attrs{"internal"}, ir.Attrs{"dso_local"}, nil)
	if w.target.Tool.MachineCode && w.c.Intn(4) == 3 {
		g.Lead = ir.Attrs{choose.Of[ir.Attr](w.c, "thread_local", "thread_local(initialexec)", "thread_local(localexec)", "thread_local(localdynamic)")}
	}
	a := array{ir.GlobalRef(g.Name), t}
	index := func() *ir.Value {
		if w.c.Coin() {
			return word(w.c.Intn(count))
		}
		return w.widen(w.below(ir.Int(choose.Of(w.c, 32, 64)), count))
	}
	if g.Keyword == "global" {
		x := w.from(w.get(a, index()), size/3)
		w.put(a, index(), x)
	}
	x := w.get(a, index())
	if w.c.Intn(3) == 2 {
		return w.op(ir.Select, t, w.test(w.Predicate(t), x, choose.From(w.c, elems)), w.value(t, size/3), w.Operand(t))
	}
	return x
}

func (w *Writer) define(init *ir.Value, keyword string) *ir.Global {
	g := &ir.Global{Name: w.freshName(), Lead: ir.Attrs{"private", "unnamed_addr"}, Keyword: keyword, Type: init.Type, Init: init, Trail: ir.Attrs{"align 16"}}
	w.module.Globals = append(w.module.Globals, g)
	return g
}
