package repeat

import (
	"fmt"

	"github.com/fixpoint/fixpoint/internal/mlir"
)

func mlirShapes() []shape {
	return []shape{
		{"in a chain", 3, func(w *writer) { w.inRegions("", true) }},
		{"side by side", 1, func(w *writer) { w.inRegions("", false) }},
		{"that are each under a condition", 1, (*writer).conditionals},
		{"in nested conditionals", 1, func(w *writer) { w.inRegions("  scf.if %c {\n", true) }},
		{"in nested loops", 1, func(w *writer) { w.inRegions("  scf.for %i.OWN = %from to %to step %to {\n", true) }},
	}
}

func (w *writer) openMLIR() {
	w.rest(w.unit.before)
	for k, v := range w.results {
		w.rest(fmt.Sprintf("func.func private @keep%d(%s)\n", k, mlir.Spell(v.typ)))
	}
	var parameters string
	for k, t := range w.params {
		parameters += ", " + parameter(k) + ": " + mlir.Spell(t)
	}
	w.rest("func.func @f(%c: i1, %from: index, %to: index" + parameters + ") {\n")
}

func (w *writer) closeMLIR() { w.rest("  return\n}\n" + w.after) }

// keep returns the calls that use the results from one on, in a copy.
func (w *writer) keep(from int, copyName string) (text string) {
	for k := from; k < len(w.results); k++ {
		text += fmt.Sprintf("  func.call @keep%d(%s) : (%s) -> ()\n", k, in(w.results[k].name, copyName), mlir.Spell(w.results[k].typ))
	}
	return text
}

// inRegions writes each copy inside the one before, if it is given the line that opens a region.
func (w *writer) inRegions(opening string, chained bool) {
	operands := map[int]string{}
	if chained {
		v, _ := w.carried()
		operands = w.chained(v.name)
	}
	w.openMLIR()
	w.each(opening, w.filled(operands, ""), w.keep(min(1, len(operands)), own))
	w.once(w.keep(0, "LAST"))
	if opening != "" {
		w.each("  }\n")
	}
	w.closeMLIR()
}

func (w *writer) conditionals() {
	r, operands := w.joined()
	t := mlir.Spell(w.results[0].typ)
	w.openMLIR()
	w.each("  %r.OWN = scf.if %c -> (", t, ") {\n", w.filled(operands, ""), w.keep(1, own),
		"  scf.yield ", w.results[0].name, " : ", t, "\n  } else {\n  scf.yield %r.PREVIOUS : ", t, "\n  }\n")
	w.once("  func.call @keep0(", in(r.name, "LAST"), ") : (", t, ") -> ()\n")
	w.closeMLIR()
}
