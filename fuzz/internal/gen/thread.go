package gen

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// thread gives a value that differs between the threads of a GPU, or asks for one that does not.
func (w *Writer) thread(t ir.Type, size int) *ir.Value {
	word := ir.Int(32)
	if size > 2 {
		flow := (*Writer).branches
		if w.has[loops] && w.c.Intn(3) == 2 {
			flow = (*Writer).loop
		}
		if t.IsBool() || t.Bits() > word.Bits() || w.c.Coin() {
			return flow(w, t, size)
		}
		x := w.cast(flow(w, t, size-1), word)
		return w.cast(w.at.Call("llvm.amdgcn.readfirstlane.i32", word, x).Result(), t)
	}
	id := w.at.Call("llvm.amdgcn.workitem.id.x", word).Result()
	w.scope = append(w.scope, id)
	if t.IsBool() {
		return w.test(choose.Of(w.c, ir.ULT, ir.EQ, ir.UGT), id, ir.IntConst(word, int64(w.c.Between(1, 3))))
	}
	return w.cast(id, t)
}
