package mlirgen

import (
	"fmt"
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// region writes the inside of a region, which sees the values around it.
func (w *Writer) region(params []*value, write func()) {
	w.nesting++
	w.inner(func() {
		w.enter(params)
		write()
	})
	w.nesting--
}

// yielding returns the body of a region that gives values like those.
func (w *Writer) yielding(like []*value) func() {
	return func() {
		w.run(w.c.Intn(3))
		w.line("scf.yield %s", typed(w.operandsLike(like)))
	}
}

func (w *Writer) conditional() {
	if w.depth < maxDepth {
		w.conditionalOn(w.operandOrConstant("i1"))
	}
}

func (w *Writer) conditionalOn(condition *value) {
	results := w.fresh(w.someTypes(2)...)
	w.line("%sscf.if %s -> (%s) {", assignment(results), condition, typesOf(results))
	w.region(nil, w.yielding(results))
	if len(results) > 0 || w.c.Coin() {
		w.line("} else {")
		w.region(nil, w.yielding(results))
	}
	w.line("}")
	w.enter(results)
}

// tripCount returns a small number that is not negative.
func (w *Writer) tripCount(t string) *value {
	if w.c.Coin() {
		return w.helper("andi", w.operand(t), 3)
	}
	return w.constant(t, int64(w.c.Intn(5)))
}

func (w *Writer) forLoop() {
	if w.depth >= maxDepth {
		return
	}
	t, spelled := "index", ""
	if w.reads(ir.MLIRIntegerLoops) && w.types[0] != t && w.c.Coin() {
		t, spelled = w.types[0], " : "+w.types[0]
	}
	from, to, step := w.constant(t, int64(w.c.Between(-1, 1))), w.tripCount(t), w.constant(t, int64(w.c.Between(1, 3)))
	types := w.someTypes(2)
	counter, carried, results := w.fresh(t), w.fresh(types...), w.fresh(types...)
	if len(types) > 0 {
		spelled = fmt.Sprintf(" iter_args(%s) -> (%s)%s", bindings(carried, w.operandsLike(carried)), typesOf(results), spelled)
	}
	w.line("%sscf.for %s = %s to %s step %s%s {", assignment(results), counter[0], from, to, step, spelled)
	w.region(slices.Concat(counter, carried), w.yielding(results))
	w.line("}")
	w.enter(results)
}

// whileLoop has to know what its condition passes on before it can write its first line.
func (w *Writer) whileLoop() {
	if w.depth >= maxDepth {
		return
	}
	t := w.types[0]
	limit, before := w.tripCount(t), w.fresh(append([]string{t}, w.someTypes(2)...)...)
	first := append([]*value{w.constant(t, 0)}, w.operandsLike(before[1:])...)
	passed := append([]string{t}, w.someTypes(3)...)
	after, results := w.fresh(passed...), w.fresh(passed...)
	w.line("%sscf.while (%s) : (%s) -> (%s) {", assignment(results), bindings(before, first), typesOf(before), typesOf(results))
	w.region(before, func() {
		goOn := w.define("i1", "arith.cmpi slt, %s, %s : %s", before[0], limit, t)
		w.run(w.c.Intn(2))
		if w.c.Chance(30) {
			w.conditionalOn(goOn)
		}
		w.line("scf.condition(%s) %s", goOn, typed(append(before[:1:1], w.operandsLike(after[1:])...)))
	})
	w.line("} do {\n^bb0%s:", declaration(after))
	w.region(after, func() {
		w.run(w.c.Intn(3))
		next := w.helper("addi", after[0], 1)
		w.line("scf.yield %s", typed(append([]*value{next}, w.operandsLike(before[1:])...)))
	})
	w.line("}")
	w.enter(results)
}

// block is the target of a branch.
type block struct {
	label  string
	params []*value
}

func (w *Writer) newBlock(types ...string) block {
	w.names++
	return block{fmt.Sprint("^b", w.names), w.fresh(types...)}
}

func (b block) with(values ...*value) string {
	if len(values) == 0 {
		return b.label
	}
	return b.label + "(" + typed(values) + ")"
}

// edge spells a branch to b. It may write operations, so it comes before the terminator's line.
func (w *Writer) edge(b block) string { return b.with(w.operandsLike(b.params)...) }

func (w *Writer) begin(b block) {
	if len(b.params) == 0 {
		w.line("%s:", b.label)
		return
	}
	w.line("%s%s:", b.label, declaration(w.enter(b.params)))
}

// mayBranch is false inside the regions of scf, which hold one block.
func (w *Writer) mayBranch() bool { return w.nesting == 0 && w.depth < maxDepth }

// fork writes a branch with several ways to a join, each direct or through a block that may be empty.
func (w *Writer) fork(ways int, terminator func(edges []string)) {
	types := w.someTypes(2)
	// mlir-opt's own pass refuses a branch that passes an async value.
	if w.async && w.target.Tool.InProcess && w.c.Chance(30) {
		types = append(types, w.asyncType())
	}
	join, edges := w.newBlock(types...), make([]string, ways)
	var arms []block
	for i := range edges {
		to := join
		if w.c.Chance(70) || w.bareEdges && len(types) > 0 {
			to = w.newBlock()
			if !w.bareEdges {
				to.params = w.fresh(w.someTypes(w.c.Intn(2))...)
			}
			arms = append(arms, to)
		}
		edges[i] = w.edge(to)
	}
	terminator(edges)
	for _, arm := range arms {
		w.inner(func() {
			w.begin(arm)
			w.run(w.c.Intn(3))
			w.line("cf.br %s", w.edge(join))
		})
	}
	w.begin(join)
}

func (w *Writer) diamond() {
	if w.mayBranch() {
		condition := w.operand("i1")
		w.fork(2, func(edges []string) { w.line("cf.cond_br %s, %s, %s", condition, edges[0], edges[1]) })
	}
}

func (w *Writer) multiway() {
	if !w.mayBranch() || w.types[0] == "index" {
		return
	}
	on := w.operandOrConstant(w.types[0])
	w.fork(w.c.Between(1, 4), func(edges []string) {
		cases, n := "default: "+edges[0], w.c.Intn(2)
		for _, edge := range edges[1:] {
			cases += fmt.Sprintf(", %d: %s", n, edge)
			n += w.c.Between(1, 2)
		}
		w.line("cf.switch %s : %s, [%s]", on, on.typ, cases)
	})
}

func (w *Writer) branchLoop() {
	if !w.mayBranch() || w.bareEdges {
		return
	}
	t := w.types[0]
	limit, head, exit := w.tripCount(t), w.newBlock(append([]string{t}, w.someTypes(1)...)...), w.newBlock(w.someTypes(1)...)
	w.line("cf.br %s", head.with(append([]*value{w.constant(t, 0)}, w.operandsLike(head.params[1:])...)...))
	w.begin(head)
	w.depth++
	w.run(w.c.Between(1, 3))
	w.depth--
	next := w.helper("addi", head.params[0], 1)
	again := w.define("i1", "arith.cmpi slt, %s, %s : %s", next, limit, t)
	w.line("cf.cond_br %s, %s, %s", again, head.with(append([]*value{next}, w.operandsLike(head.params[1:])...)...), w.edge(exit))
	w.begin(exit)
}

// ring writes empty blocks that branch in a circle, which a pass that forwards branches may follow for ever.
func (w *Writer) ring() {
	types, exit := w.someTypes(w.c.Intn(2)), w.newBlock()
	blocks := make([]block, w.c.Between(1, 4))
	for i := range blocks {
		blocks[i] = w.newBlock(types...)
	}
	w.line("cf.cond_br %s, %s, %s", w.operand("i1"), w.edge(blocks[0]), exit.label)
	for i, b := range blocks {
		w.inner(func() {
			w.begin(b)
			w.line("cf.br %s", blocks[(i+1)%len(blocks)].with(b.params...))
		})
	}
	w.begin(exit)
}

// deadBlock writes a block that nothing reaches, where an operation may use its own result.
func (w *Writer) deadBlock() {
	dead, exit := w.newBlock(), w.newBlock(w.types[0])
	w.line("cf.br %s", w.edge(exit))
	w.inner(func() {
		w.begin(dead)
		w.graph()
		w.line("cf.br %s", w.edge(exit))
	})
	w.begin(exit)
}

// graph writes operations that use each other's results and their own, with no regard for order.
func (w *Writer) graph() {
	t := w.types[0]
	results := w.enter(w.fresh(slices.Repeat([]string{t}, w.c.Between(1, 3))...))
	for _, v := range results {
		x, y := choose.From(w.c, results), choose.From(w.c, results)
		if w.c.Chance(70) {
			y = w.constant(t, choose.Of[int64](w.c, 0, 1, -1, 2))
		}
		w.line("%s = arith.%s %s, %s : %s", v, choose.Of(w.c, "addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "shli"), x, y, t)
	}
}
