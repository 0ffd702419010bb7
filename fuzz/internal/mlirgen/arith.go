package mlirgen

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

func isFloat(t string) bool { return t[0] == 'f' }

func widthOf(t string) int {
	bits, err := strconv.Atoi(t[1:])
	if err == nil {
		return bits
	}
	return 64
}

func (w *Writer) integerType() string { return choose.Of(w.c, w.types[0], w.types[0], w.types[1]) }

// number returns a small number, or one at an edge of a width.
func number(c *choose.Chooser, bits int) int64 {
	n := int64(c.Between(0, 8))
	switch power := int64(1) << c.Intn(bits); c.Intn(6) {
	case 1:
		n = -n
	case 2:
		n = choose.Of(c, power, power-1, -power)
	case 3:
		n = int64(1)<<(bits-1) + int64(c.Between(-1, 1))
	case 4:
		n = choose.Of[int64](c, 0, 1, -1)
	}
	return n << (64 - bits) >> (64 - bits)
}

// constant counts as used, since nothing is gained by returning it.
func (w *Writer) constant(t string, n int64) (v *value) {
	switch {
	case t == "i1":
		v = w.define(t, "arith.constant %t", n&1 == 1)
	case isFloat(t):
		v = w.define(t, "arith.constant %s : %s", []string{"0.0", "1.0", "-0.0", "-1.0", "2.0", "0.5", "3.0", "1.0e+30"}[n&7], t)
	default:
		v = w.define(t, "arith.constant %d : %s", n, t)
	}
	v.used = true
	return v
}

func (w *Writer) anyConstant(t string) *value { return w.constant(t, number(w.c, widthOf(t))) }

func (w *Writer) apply(name string, x, y *value) {
	flags := ""
	switch name {
	case "addi", "subi", "muli", "shli":
		if w.reads(ir.MLIROverflow) {
			flags = choose.Of(w.c, "", "", "", " overflow<nsw>", " overflow<nuw>", " overflow<nsw, nuw>")
		}
	case "divsi", "divui", "shrsi", "shrui":
		if w.reads(ir.MLIRExact) && w.c.Chance(15) {
			flags = " exact"
		}
	}
	w.define(x.typ, "arith.%s %s, %s%s : %s", name, x, y, flags, x.typ)
}

// helper writes an operation that keeps another well defined.
func (w *Writer) helper(name string, x *value, n int64) *value {
	y := w.constant(x.typ, n)
	v := w.define(x.typ, "arith.%s %s, %s : %s", name, x, y, x.typ)
	v.used = true
	return v
}

func (w *Writer) pair(t string) (x, y *value) {
	x, y = w.operandOrConstant(t), w.operandOrConstant(t)
	if w.c.Chance(20) {
		return y, x
	}
	return x, y
}

func (w *Writer) binary() {
	x, y := w.pair(w.integerType())
	w.apply(choose.Of(w.c, "addi", "addi", "subi", "subi", "muli", "andi", "ori", "xori", "maxsi", "minsi", "maxui", "minui"), x, y)
}

func (w *Writer) division() {
	t := w.integerType()
	x := w.operandOrConstant(t)
	var y *value
	switch w.c.Intn(5) {
	case 3:
		y = w.helper("ori", w.operand(t), 1)
	case 4:
		y = w.operand(t)
	default:
		n := number(w.c, widthOf(t))
		if n == 0 {
			n = 1
		}
		y = w.constant(t, n)
	}
	w.apply(choose.Of(w.c, "divui", "divsi", "remui", "remsi", "ceildivsi", "ceildivui", "floordivsi"), x, y)
}

func (w *Writer) shift() {
	t := w.integerType()
	x := w.operandOrConstant(t)
	var y *value
	if w.c.Chance(30) {
		y = w.helper("andi", w.operand(t), int64(widthOf(t)-1)>>w.c.Intn(3))
	} else {
		y = w.constant(t, int64(w.c.Intn(widthOf(t))))
	}
	w.apply(choose.Of(w.c, "shli", "shrui", "shrsi"), x, y)
}

func (w *Writer) compare() *value {
	t := w.types[0]
	if w.types[1] != "i1" {
		t = w.integerType()
	}
	x, y := w.operand(t), w.operandOrConstant(t)
	return w.define("i1", "arith.cmpi %s, %s, %s : %s", choose.Of(w.c, "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"), x, y, t)
}

func (w *Writer) selection() {
	condition := w.operand("i1")
	x, y := w.pair(w.integerType())
	w.define(x.typ, "arith.select %s, %s, %s : %s", condition, x, y, x.typ)
}

// cast often goes on from its own result, since pairs of casts are what gets folded.
func (w *Writer) cast() {
	x := w.operandOrConstant(choose.Of(w.c, w.types[0], w.types[1], "i1"))
	for more := true; more; more = w.c.Coin() {
		to := choose.Of(w.c, w.types[0], w.types[0], w.types[1], "i8", "i16", "i32", "i64", "index")
		name := choose.Of(w.c, "extui", "extsi")
		switch {
		case to == x.typ:
			continue
		case to == "index" || x.typ == "index":
			name = choose.Of(w.c, "index_cast", "index_castui")
		case widthOf(to) < widthOf(x.typ):
			name = "trunci"
		}
		x.used = true
		x = w.define(to, "arith.%s %s : %s to %s", name, x, x.typ, to)
	}
}

func (w *Writer) extended() {
	t := w.integerType()
	if t == "index" {
		t = "i1"
	}
	x, y := w.pair(t)
	name, results, spelled := choose.Of(w.c, "mului_extended", "mulsi_extended"), w.fresh(t, t), t
	if w.c.Chance(35) {
		name, results[1].typ, spelled = "addui_extended", "i1", t+", i1"
	}
	w.line("%s = arith.%s %s, %s : %s", namesOf(results), name, x, y, spelled)
	w.enter(results)
}

func (w *Writer) floating() {
	t := choose.Of(w.c, "f32", "f32", "f64")
	from := w.integerType()
	if from != "index" && w.c.Coin() {
		x := w.operand(from)
		w.define(t, "arith.%s %s : %s to %s", choose.Of(w.c, "sitofp", "uitofp"), x, from, t)
	}
	x, y := w.pair(t)
	switch w.c.Intn(5) {
	case 3:
		w.define("i1", "arith.cmpf %s, %s, %s : %s", choose.Of(w.c, "oeq", "olt", "ole", "ogt", "one", "ueq", "ult", "uge", "une", "ord"), x, y, t)
	case 4:
		w.define(t, "arith.negf %s : %s", x, t)
	default:
		w.apply(choose.Of(w.c, "addf", "subf", "mulf", "divf"), x, y)
	}
}

// repeat writes an earlier operation again, perhaps from an outer region and past a store, for CSE to decide on.
func (w *Writer) repeat() {
	earlier, ok := choose.Where(w.c, w.scope, func(v *value) bool { return v.pure != "" && !strings.HasPrefix(v.pure, "arith.constant") })
	if ok {
		w.define(earlier.typ, "%s", earlier.pure)
	}
}

// affine applies a map to values from outside all regions, which are valid both as dimensions and as symbols.
func (w *Writer) affine() {
	var inputs [2]*value
	for i := range inputs {
		inputs[i] = w.find(func(v *value) bool { return v.typ == "index" && !v.nested })
		if inputs[i] != nil {
			continue
		}
		if w.nesting > 0 || w.types[0] == "index" {
			return
		}
		x := w.operand(w.types[0])
		inputs[i] = w.define("index", "arith.index_cast %s : %s to index", x, x.typ)
	}
	w.define("index", "affine.apply affine_map<(d0)[s0] -> (%s)>(%s)[%s]", w.affineExpr(w.c.Between(1, 4)), inputs[0], inputs[1])
}

func (w *Writer) affineExpr(depth int) string {
	if depth == 0 {
		return choose.Of(w.c, "d0", "s0", "s0", strconv.Itoa(w.c.Between(0, 9)))
	}
	left := w.affineExpr(depth - 1)
	switch w.c.Intn(3) {
	case 0:
		return fmt.Sprintf("(%s %s %s)", left, choose.Of(w.c, "+", "+", "-"), w.affineExpr(w.c.Intn(depth)))
	case 1:
		return fmt.Sprintf("(%s * %d)", left, w.c.Between(-2, 12))
	}
	return fmt.Sprintf("(%s %s %s)", left, choose.Of(w.c, "floordiv", "ceildiv", "mod"), choose.Of(w.c, "2", "3", "4", "6", "8", "s0"))
}
