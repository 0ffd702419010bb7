package gen

import (
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// declaration names an unknown function by its signature, so that all programs agree on it.
type declaration struct{ ret, param ir.Type }

// Declare gives m an unknown function that takes or returns one value, and returns its name.
// The other type is void.
func (w *Writer) Declare(m *ir.Module, ret, param ir.Type) string {
	key := declaration{ret, param}
	f := w.declared[key]
	if f == nil {
		if ret.IsVoid() {
			f = ir.NewFunc("sink."+mangled(param), ret)
			f.AddParam(param, "")
		} else {
			f = ir.NewFunc("source."+mangled(ret), ret)
		}
		w.declared[key] = f
	}
	if m.Func(f.Name) == nil {
		m.Funcs = append(m.Funcs, f)
	}
	return f.Name
}

// Declares reports whether a name is one that the writer declares, and so means the same in every program.
func Declares(name string) bool {
	prefix, _, dotted := strings.Cut(name, ".")
	return dotted && (prefix == "sink" || prefix == "source" || prefix == "extern")
}

func mangled(t ir.Type) string {
	name := t.Scalar().String()
	if t.IsVector() {
		name = "v" + strconv.Itoa(t.Lanes()) + name
	}
	if t.IsScalable() {
		name = "nx" + name
	}
	return name
}

// global returns the address of one of two variables that are defined elsewhere.
func (w *Writer) global() *ir.Value {
	name := choose.Of(w.c, "extern.a", "extern.b")
	if w.module.Global(name) == nil {
		w.module.Globals = append(w.module.Globals, &ir.Global{Name: name, Lead: ir.Attrs{"external"}, Keyword: "global", Type: ir.Int(64)})
	}
	return ir.GlobalRef(name)
}

// Use gives a value of a type that the writer handles one more use, which no optimizer may remove.
func (w *Writer) Use(v *ir.Value) {
	// Machine code that calls an unknown function cannot be run.
	if w.has[memory] && !v.Type.IsPointer() || w.runsCode {
		w.store(v, w.leaf(ir.Ptr(), nil))
		return
	}
	w.at.Call(w.Declare(w.module, ir.Void(), v.Type), ir.Void(), v)
}

func (w *Writer) call(t ir.Type, size int) *ir.Value {
	if size > 2 || w.runsCode {
		return nil
	}
	v := w.at.Call(w.Declare(w.module, t, ir.Void()), t).Result()
	w.scope = append(w.scope, v)
	return v
}

// invoke calls an unknown function that may unwind, and computes on from its result.
func (w *Writer) invoke(t ir.Type, size int) *ir.Value {
	return w.from(w.invokeInto(t, w.newBlock()), size-1)
}

// invokeInto ends the current block with an invoke that returns to next, and goes on there.
func (w *Writer) invokeInto(t ir.Type, next *ir.Block) *ir.Value {
	call := w.at.Call(w.Declare(w.module, t, ir.Void()), t)
	w.unwind(call, next)
	w.at = ir.At(next)
	w.scope = append(w.scope, call.Result())
	return call.Result()
}

// Unwind makes an invoke of the call at which the writer was entered.
func (w *Writer) Unwind(call *ir.Op) { w.unwind(call, call.Next().Split()) }

// unwind makes an invoke of a call that ends its block. The function returns if it unwinds.
func (w *Writer) unwind(call *ir.Op, next *ir.Block) {
	if w.fn.Personality == nil {
		w.fn.Personality = ir.GlobalRef(w.Declare(w.module, ir.Int(32), ir.Void()))
	}
	pad := w.newBlock()
	call.Code = ir.Invoke
	call.AddSucc(next)
	call.AddSucc(pad)
	w.at = ir.At(pad)
	w.at.Op(ir.LandingPad, ir.Struct(ir.Ptr(), ir.Int(32))).Text = "landingpad { ptr, i32 } cleanup"
	w.leave()
}
