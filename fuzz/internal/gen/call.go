package gen

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

var plainName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9.]*$`)

// freshName returns a name for something that the module defines beside its first function.
func (w *Writer) freshName() string {
	stem := w.module.Funcs[0].Name
	if !plainName.MatchString(stem) {
		stem = "helper"
	}
	for i := len(w.module.Funcs) + len(w.module.Globals); ; i++ {
		name := fmt.Sprint(stem, ".", i)
		if w.module.Func(name) == nil && w.module.Global(name) == nil {
			return name
		}
	}
}

// helper defines another function, which returns what write gives.
func (w *Writer) helper(ret ir.Type, write func() *ir.Value) *ir.Func {
	outer := w.function
	f := ir.NewFunc(w.freshName(), ret)
	w.module.Funcs = append(w.module.Funcs, f)
	w.function = function{fn: f, at: ir.At(f.Body.NewBlock("")), nested: true}
	result := write()
	w.at.Op(ir.Ret, ir.Void(), result)
	w.function = outer
	if w.c.Intn(3) > 0 {
		f.Attrs.Lead = ir.Attrs{"internal"}
	}
	f.Attrs.Fn = choose.Of(w.c, nil, nil, ir.Attrs{"noinline"}, ir.Attrs{"alwaysinline"}, ir.Attrs{"nounwind"}, ir.Attrs{"cold"})
	return f
}

// callTo calls a function. Its parameters take the given values where they fit, and otherwise any.
func (w *Writer) callTo(f *ir.Func, given ...*ir.Value) *ir.Value {
	args := make([]*ir.Value, len(f.Params))
	for i, param := range f.Params {
		at := slices.IndexFunc(given, func(v *ir.Value) bool { return v.Type == param.Type })
		switch {
		case at >= 0:
			args[i] = given[at]
			given = slices.Delete(given, at, at+1)
		case param.Type.IsPointer():
			args[i] = w.arrayOf(w.ints[0]).base
		default:
			args[i] = w.Operand(param.Type)
		}
	}
	call := w.at.Call(f.Name, f.Ret, args...)
	call.Call.Lead, call.Call.Ret, call.Call.Params = f.Attrs.Lead.Without("internal"), f.Attrs.Ret, f.Attrs.Params
	w.scope = append(w.scope, call.Result())
	return call.Result()
}

// calls calls a function of the module, or an unknown one with many arguments.
func (w *Writer) calls(t ir.Type, size int) *ir.Value {
	switch w.c.Intn(8) {
	case 0:
		return w.callTo(w.recursive(t, size/2), w.below(ir.Int(32), maxTrips))
	case 1, 2:
		return w.callUnknown(t)
	}
	f := w.helper(t, func() *ir.Value {
		v := w.value(t, size/2)
		if w.c.Intn(3) == 2 {
			v = w.join(v, w.get(w.arrayOf(t), word(w.c.Intn(2))))
		}
		for range w.manyParams() {
			v = w.join(v, w.fitted(w.Param(w.anyType()), t))
		}
		return v
	})
	w.convention(f)
	v := w.callTo(f, w.value(t, size/4))
	switch w.c.Intn(5) {
	case 0:
		return w.callTo(f, v)
	case 1:
		return w.when(w.value(ir.Bool(), 1), v, func() *ir.Value { return w.callTo(f) })
	case 2:
		other := f.Clone()
		other.Name = w.freshName()
		w.module.Funcs = append(w.module.Funcs, other)
		v.Def.SetArg(0, ir.Before(v.Def).Value(ir.Select, ir.Ptr(), w.someParam(ir.Bool()), v.Def.Args[0], ir.GlobalRef(other.Name)))
	case 3:
		markTail(v.Def)
	}
	return v
}

// markTail allows a tail call, unless the callee may be given a part of the caller's frame.
func markTail(call *ir.Op) {
	if !slices.ContainsFunc(call.CallArgs(), func(v *ir.Value) bool { return v.Type.IsPointer() }) {
		call.Call.Tail = "tail"
	}
}

// manyParams returns how many parameters to add: at times more than any machine has registers for.
func (w *Writer) manyParams() int {
	if w.avoided()&ManyParams != 0 {
		return 0
	}
	return choose.Of(w.c, 0, 0, 0, 2, 5, 10)
}

func (w *Writer) anyType() ir.Type {
	t := choose.Of(w.c, w.ints[0], w.ints[1], ir.Int(8), ir.Int(64), ir.Bool())
	switch {
	case w.avoided()&Floats == 0 && w.c.Intn(3) == 2:
		return choose.From(w.c, w.floats[:])
	case w.has[vectors] && w.c.Intn(3) == 2:
		return w.vector.WithScalar(t)
	}
	return t
}

// convention decides how a function takes its arguments.
func (w *Writer) convention(f *ir.Func) {
	if (f.Attrs.Lead.Has("internal") || f.IsDeclaration()) && w.c.Coin() {
		f.Attrs.Lead = slices.Concat(f.Attrs.Lead, ir.Attrs{choose.From(w.c, w.conventions())})
	}
	extension := func(t ir.Type) ir.Attrs {
		if !t.IsInt() || t.IsVector() || t.Bits() > 32 || !isPowerOfTwo(t.Bits()) || w.c.Coin() {
			return nil
		}
		return ir.Attrs{choose.Of[ir.Attr](w.c, "signext", "zeroext")}
	}
	f.Attrs.Ret = extension(f.Ret)
	for i, param := range f.Params {
		attrs := slices.Concat(f.Attrs.Param(i).Without("noalias"), extension(param.Type))
		if param.Type.IsPointer() && w.avoided()&Aggregates == 0 && w.c.Intn(3) == 2 {
			attrs = ir.Attrs{ir.Attr(fmt.Sprintf("byval([%d x i64])", choose.Of(w.c, 4, 8, 32))), "align 8"}
		}
		f.Attrs.SetParam(i, attrs)
	}
}

func (w *Writer) conventions() ir.Attrs {
	all := ir.Attrs{"fastcc"}
	for _, f := range catalogue()[w.machine.Name] {
		all = append(all, f.conventions...)
	}
	return all
}

// recursive defines a function that calls itself as often as its first parameter says.
func (w *Writer) recursive(t ir.Type, size int) *ir.Func {
	return w.helper(t, func() *ir.Value {
		n, x := w.fn.AddParam(ir.Int(32), ""), w.fn.AddParam(t, "")
		var call *ir.Op
		v := w.when(w.at.Compare(ir.ULT, w.flagged(ir.Add, 0, n, number(n, -1)), number(n, maxTrips)), x, func() *ir.Value {
			next, step := w.from(x, size), w.Operand(t)
			call = w.at.Call(w.fn.Name, t, w.flagged(ir.Add, 0, n, number(n, -1)), next)
			if w.c.Coin() {
				return call.Result()
			}
			return w.fold(w.reducer(t), call.Result(), step)
		})
		for _, param := range w.fn.Params[2:] {
			call.AddArg(param)
		}
		return v
	})
}

// callUnknown calls a function that is defined elsewhere, directly or through a pointer, and may be variadic.
func (w *Writer) callUnknown(t ir.Type) *ir.Value {
	f := ir.NewFunc("", t)
	for range 1 + w.manyParams() {
		f.AddParam(w.anyType(), "")
	}
	w.convention(f)
	call := w.callTo(f).Def
	scalable := slices.ContainsFunc(f.Params, func(v *ir.Value) bool { return v.Type.IsScalable() })
	f.Variadic = !scalable && len(f.Attrs.Lead) == 0 && w.c.Coin()
	if f.Variadic {
		f.Params, f.Attrs.Params = f.Params[:1], f.Attrs.Params[:1]
		call.Call.Variadic = f.Type()
	}
	if w.c.Coin() {
		markTail(call)
	}
	if w.c.Intn(4) == 3 {
		call.SetArg(0, w.fn.AddParam(ir.Ptr(), ""))
		return call.Result()
	}
	// The name stands for the signature, so that programs agree on it.
	f.Name = fmt.Sprintf("extern.%x", xxhash.Sum64String(llvm.PrintFunc(f)))
	call.SetArg(0, ir.GlobalRef(f.Name))
	if w.module.Func(f.Name) == nil {
		w.module.Funcs = append(w.module.Funcs, f)
	}
	return call.Result()
}

// pressure keeps more values alive across a call or a branch than a machine has registers.
func (w *Writer) pressure(t ir.Type, size int) *ir.Value {
	a, live := w.arrayOf(t), make([]*ir.Value, choose.Of(w.c, 6, 10, 18, 34))
	for i := range live {
		live[i] = w.get(a, word(i%max(1, arrayBytes/max(8, sizeOf(t)))))
	}
	if w.avoided()&Allocas == 0 && w.c.Intn(3) == 2 {
		// A large frame, or one whose size is known only at run time.
		slot := w.slot(ir.Array(choose.Of[uint64](w.c, 300, 5000, 70000), ir.Int(8)))
		if w.c.Coin() {
			slot.Erase()
			slot = w.at.Op(ir.Alloca, ir.Ptr(), w.flagged(ir.Or, 0, w.below(ir.Int(32), 64), ir.IntConst(ir.Int(32), 1)))
			slot.Elem = ir.Int(8)
		}
		slot.Align = choose.Of[uint64](w.c, 8, 64)
		w.at.Op(ir.Store, ir.Void(), w.Operand(ir.Int(8)), slot.Result()).Flags = ir.Volatile
	}
	v := w.value(t, size/2)
	w.put(a, word(0), v)
	if w.avoided()&Calls == 0 && w.c.Coin() {
		v = w.callUnknown(t)
	}
	for _, x := range live {
		v = w.join(v, x)
	}
	return v
}

// FuncAttribute returns an attribute that changes how a function is compiled, but not what it does.
func (w *Writer) FuncAttribute() ir.Attr {
	if !w.target.Tool.MachineCode || w.target.Tool.InProcess || w.c.Coin() {
		return choose.Of[ir.Attr](w.c, "optsize", "minsize")
	}
	all := ir.Attrs{`"frame-pointer"="all"`, "uwtable", "sspstrong", `"stackrealign"`, `"no-jump-tables"="true"`, "noredzone", "noimplicitfloat"}
	for _, f := range catalogue()[w.machine.Name] {
		all = append(all, f.attributes...)
	}
	return choose.From(w.c, all)
}
