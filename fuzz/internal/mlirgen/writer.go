// Package mlirgen writes and mutates MLIR programs: arithmetic, branches, nested regions, memrefs, affine maps
// and the async runtime.
//
// A program is written as text from top to bottom, with a stack of the values in scope, and is then parsed. Loops
// are counted, and divisors and indices are mostly kept in range, so that most programs are well defined.
package mlirgen

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/mlir"
)

// How a program spends its choices.
const (
	// Each program uses a topic or not, so that those it uses meet often.
	topicShare choose.Percent = 45
	asyncShare choose.Percent = 20
	// Folds need constants, and rewrites need an operation's operand to be the one just before it.
	constantShare choose.Percent = 30
	recentShare   choose.Percent = 65
	// An oddity cannot be run, and a compiler that hangs on it costs hundreds of programs.
	oddityShare choose.Percent = 1
)

// maxDepth bounds how deep regions and branches nest.
const maxDepth = 3

// Writer writes programs for one target. It is not safe for concurrent use.
type Writer struct {
	c      *choose.Chooser
	target judge.Abilities

	body     []byte
	scope    []*value
	declared []string
	names    int
	// depth counts the regions and branches around the place of writing, and nesting only the regions.
	depth, nesting int
	// types and statements are this program's share of all that there are.
	types      []string
	statements choose.Menu[func()]
	async      bool
	// bareEdges says that conditional branches pass no values, which mlir-opt's counting pass would refuse.
	bareEdges bool
}

// NewWriter returns a writer that takes its decisions from c.
func NewWriter(c *choose.Chooser, target judge.Abilities) *Writer {
	return &Writer{c: c, target: target}
}

// Program returns a new program, and the name of the oddity that it holds, if any.
func (w *Writer) Program(name string) (m *ir.Module, oddity string) {
	text, oddity := w.text(name)
	m, err := mlir.Parse(name, text)
	if err != nil {
		panic(fmt.Sprintf("the generator wrote a bad program: %v\n%s", err, text))
	}
	return m, oddity
}

func (w *Writer) text(name string) (text []byte, oddity string) {
	*w = Writer{c: w.c, target: w.target, body: w.body[:0], scope: w.scope[:0]}
	w.chooseStyle()
	if w.c.Chance(oddityShare) {
		oddity = choose.Of(w.c, "ring", "dead block", "graph")
	}
	if oddity == "graph" {
		w.graph()
		return fmt.Appendf(nil, "module {\n%s}\n", w.body), oddity
	}
	params := w.parameters()
	w.run(w.c.Between(2, 6))
	switch oddity {
	case "ring":
		w.ring()
	case "dead block":
		w.deadBlock()
	}
	w.run(w.c.Between(1, 4))
	results := w.results()
	w.line("return %s", typed(results))
	return fmt.Appendf(nil, "%sfunc.func @%s%s -> (%s) {\n%s}\n",
		strings.Join(w.declared, ""), name, declaration(params), typesOf(results), w.body), oddity
}

func (w *Writer) chooseStyle() {
	w.types = []string{choose.Of(w.c, "i32", "i8", "i16", "i64", "index"), choose.Of(w.c, "i8", "i1", "i32", "i64", "index")}
	add := w.statements.Add
	add(12, w.binary)
	add(3, w.division)
	add(3, w.shift)
	add(4, func() { w.compare() })
	add(4, w.selection)
	add(5, w.cast)
	add(2, w.extended)
	add(3, w.repeat)
	add(1, w.call)
	topic := func(weight int, statements ...func()) {
		if w.c.Chance(topicShare) {
			for _, s := range statements {
				add(weight, s)
			}
		}
	}
	topic(4, w.conditional, w.forLoop, w.whileLoop)
	topic(3, w.diamond, w.multiway, w.branchLoop)
	topic(5, w.load, w.store)
	topic(3, w.affine)
	topic(3, w.floating)
	// A pass that counts references has nothing else to do.
	counts := strings.Contains(w.target.String(), "ref-counting")
	w.async = w.c.Chance(asyncShare) || counts && w.c.Coin()
	if w.async {
		w.bareEdges = counts
		add(30, w.runtime)
		add(10, w.diamond)
	}
}

func (w *Writer) parameters() []*value {
	types := []string{w.types[0]}
	for range w.c.Intn(3) {
		types = append(types, choose.Of(w.c, w.types[0], w.types[1], "i1"))
	}
	if w.c.Chance(25) {
		types = append(types, memref(4, w.types[0]))
	}
	if w.async && w.c.Coin() {
		types = append(types, w.asyncType())
	}
	return w.enter(w.fresh(types...))
}

// results picks the latest values that nothing uses, so that little of a program is dead.
func (w *Writer) results() (results []*value) {
	for _, v := range slices.Backward(w.scope) {
		if !v.used && len(results) < 3 && !isMemref(v.typ) && (!isAsync(v.typ) || w.c.Chance(25)) {
			results = append(results, v)
		}
	}
	if len(results) == 0 {
		return []*value{w.operand(w.types[0])}
	}
	return results
}

func (w *Writer) run(statements int) {
	for range statements {
		w.statements.Pick(w.c)()
	}
}

func (w *Writer) line(format string, args ...any) {
	w.body = append(fmt.Appendf(w.body, format, args...), '\n')
}

// fresh returns new values, which are not yet in scope.
func (w *Writer) fresh(types ...string) []*value {
	values := make([]*value, len(types))
	for i, t := range types {
		values[i] = &value{name: "%v" + strconv.Itoa(w.names), typ: t}
		w.names++
	}
	return values
}

func (w *Writer) enter(values []*value) []*value {
	for _, v := range values {
		v.nested = w.nesting > 0
	}
	w.scope = append(w.scope, values...)
	return values
}

// define writes an operation with one result.
func (w *Writer) define(t, format string, args ...any) *value {
	v := w.fresh(t)[0]
	v.pure = fmt.Sprintf(format, args...)
	w.line("%s = %s", v, v.pure)
	return w.enter([]*value{v})[0]
}

// inner writes something whose values go out of scope afterwards.
func (w *Writer) inner(write func()) {
	outer := len(w.scope)
	w.depth++
	write()
	w.depth--
	w.scope = w.scope[:outer]
}

// find picks a value in scope, mostly the latest that fits.
func (w *Writer) find(fits func(*value) bool) (v *value) {
	if w.c.Chance(recentShare) {
		for _, candidate := range slices.Backward(w.scope) {
			if v == nil && fits(candidate) && !candidate.used {
				v = candidate
			}
		}
	}
	if v == nil {
		v, _ = choose.Where(w.c, w.scope, fits)
	}
	if v != nil {
		v.used = true
	}
	return v
}

// operand returns a value of a type, and makes one if there is none.
func (w *Writer) operand(t string) *value {
	v := w.find(func(v *value) bool { return v.typ == t })
	switch {
	case v != nil:
		return v
	case isAsync(t):
		v = w.create(t)
	case t == "i1" && w.types[0] != t:
		v = w.compare()
	default:
		v = w.anyConstant(t)
	}
	v.used = true
	return v
}

func (w *Writer) operandOrConstant(t string) *value {
	if !isAsync(t) && w.c.Chance(constantShare) {
		return w.anyConstant(t)
	}
	return w.operand(t)
}

func (w *Writer) operandsLike(values []*value) []*value {
	operands := make([]*value, len(values))
	for i, v := range values {
		operands[i] = w.operandOrConstant(v.typ)
	}
	return operands
}

func (w *Writer) someTypes(most int) (types []string) {
	for range w.c.Between(0, most) {
		types = append(types, choose.Of(w.c, w.types[0], w.types[0], w.types[1], "i1"))
	}
	return types
}

func (w *Writer) reads(s ir.Syntax) bool { return w.target.Reads.Has(s) }
