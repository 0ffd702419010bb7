package mlirgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

func memref(size int, elem string) string { return fmt.Sprintf("memref<%dx%s>", size, elem) }

func isMemref(t string) bool { return strings.HasPrefix(t, "memref<") }
func isAsync(t string) bool  { return t[0] == '!' }

// effect writes an operation that repeat must leave alone.
func (w *Writer) effect(t, format string, args ...any) *value {
	v := w.define(t, format, args...)
	v.pure = ""
	return v
}

// place spells an element of a memref, and makes and fills one if there is none. All hold the program's first type.
func (w *Writer) place() string {
	elem := w.types[0]
	buffer := w.find(func(v *value) bool { return isMemref(v.typ) })
	if buffer == nil || w.c.Chance(15) {
		buffer = w.effect(memref(2, elem), "memref.%s() : %s", choose.Of(w.c, "alloca", "alloca", "alloc"), memref(2, elem))
		for i := range int64(2) {
			w.line("memref.store %s, %s[%s] : %s", w.operandOrConstant(elem), buffer, w.constant("index", i), buffer.typ)
		}
	}
	var index *value
	if w.c.Chance(30) {
		index = w.helper("andi", w.operand("index"), 1)
	} else {
		index = w.constant("index", int64(w.c.Intn(2)))
	}
	return fmt.Sprintf("%s[%s] : %s", buffer, index, buffer.typ)
}

func (w *Writer) load() { w.define(w.types[0], "memref.load %s", w.place()) }

func (w *Writer) store() { w.line("memref.store %s, %s", w.operandOrConstant(w.types[0]), w.place()) }

func (w *Writer) call() { w.pass(w.operand(w.integerType())) }

// outside declares a function whose name says its type, so that all the programs of a batch agree on it.
func (w *Writer) outside(verb, t, signature string) string {
	name := "@" + verb + "_" + strings.NewReplacer("!async.", "", "<", "_", ">", "").Replace(t)
	line := "func.func private " + name + signature + "\n"
	if !slices.Contains(w.declared, line) {
		w.declared = append(w.declared, line)
	}
	return name
}

func (w *Writer) pass(v *value) {
	w.line("func.call %s(%s) : (%s) -> ()", w.outside("use", v.typ, "("+v.typ+")"), v, v.typ)
}

const asyncValue = "!async.value<i32>"

func (w *Writer) asyncType() string {
	return choose.Of(w.c, ir.AsyncToken, ir.AsyncToken, asyncValue, ir.AsyncGroup)
}

// create makes an async value. One that is made here is also made ready, so that waiting for it ends.
func (w *Writer) create(t string) *value {
	if t == ir.AsyncGroup {
		return w.effect(t, "async.runtime.create_group %s : %s", w.constant("index", 1), t)
	}
	if w.c.Coin() {
		return w.effect(t, "func.call %s() : () -> %s", w.outside("make", t, "() -> "+t), t)
	}
	v := w.effect(t, "async.runtime.create : %s", t)
	if t == asyncValue {
		w.line("async.runtime.store %s, %s : %s", w.operand("i32"), v, t)
	}
	w.line("async.runtime.%s %s : %s", choose.Of(w.c, "set_available", "set_available", "set_error"), v, t)
	return v
}

// runtime uses async values and leaves the counting of references to the compiler.
func (w *Writer) runtime() {
	v := w.find(func(v *value) bool { return isAsync(v.typ) })
	if v == nil || w.c.Chance(20) {
		w.create(w.asyncType())
		return
	}
	switch choice := w.c.Intn(5); {
	case choice == 1:
		w.pass(v)
	case choice == 2:
		w.effect("i1", "async.runtime.is_error %s : %s", v, v.typ)
	case choice == 3 && v.typ == asyncValue:
		w.effect("i32", "async.runtime.load %s : %s", v, v.typ)
	case choice == 4 && v.typ != ir.AsyncGroup:
		w.effect("index", "async.runtime.add_to_group %s, %s : %s", v, w.operand(ir.AsyncGroup), v.typ)
	default:
		w.line("async.runtime.await %s : %s", v, v.typ)
	}
}
