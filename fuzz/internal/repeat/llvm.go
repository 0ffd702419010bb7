package repeat

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/pattern"
)

func llvmShapes() []shape {
	return []shape{
		{"in a chain", 4, func(w *writer) { w.sequence(true, false) }},
		{"side by side", 3, func(w *writer) { w.sequence(false, false) }},
		{"in the body of a loop", 3, func(w *writer) { w.sequence(w.c.Coin(), true) }},
		{"that are each under a condition", 2, (*writer).diamonds},
		{"that may each leave the function", 2, (*writer).exits},
		{"that are each a loop", 2, (*writer).loops},
		{"in nested loops", 1, (*writer).nest},
		{"as the cases of a switch", 2, (*writer).cases},
		{"in functions that call each other", 1, (*writer).calls},
	}
}

// Every shape's function has these parameters in front of the unit's.
const ownParameters = "ptr %in, ptr %out, i64 %n"

func (w *writer) open() {
	w.rest(w.unit.before)
	// With noalias, the passes that move accesses have more to do.
	parameters := ownParameters
	if w.c.Coin() {
		parameters = strings.ReplaceAll(parameters, "ptr", "ptr noalias")
	}
	w.rest("define void @f(" + parameters + w.parameters(", %v %s") + ")" + w.attributes + " {\nentry:\n")
}

// close stores a value, unless its type is void, and ends the function.
func (w *writer) close(v value) {
	w.once(store(v, "%out"), "  ret void\n}\n")
	w.rest(w.after)
}

func store(v value, address string) string {
	if v.typ.IsVoid() {
		return ""
	}
	return fmt.Sprintf("  store %v %s, ptr %s\n", v.typ, v.name, address)
}

// phi returns the line that defines v from pairs of a value and a block, or nothing if its type is void.
func phi(v value, incoming ...string) string {
	if v.typ.IsVoid() {
		return ""
	}
	var entries []string
	for pair := range slices.Chunk(incoming, 2) {
		entries = append(entries, fmt.Sprintf("[ %s, %%%s ]", pair[0], pair[1]))
	}
	return fmt.Sprintf("  %s = phi %v %s\n", v.name, v.typ, strings.Join(entries, ", "))
}

// instance returns one copy that starts in a block, and the block in which it ends. An input that operands lacks is a
// parameter, or lies next to that of the copy before. Results are stored side by side, except one that is carried.
func (w *writer) instance(operands map[int]string, block string) (text, last string) {
	carries := len(operands) > 0
	operands = maps.Clone(operands)
	for k, t := range w.params {
		name := "%x" + strconv.Itoa(k) + "." + own
		switch {
		case operands[k] != "" || carries && w.c.Coin() || !t.IsSized():
			continue
		case t == ir.Ptr():
			text += fmt.Sprintf("  %s = getelementptr %s, ptr %s, i64 %s\n", name, choose.Of(w.c, "i8", "i32", "i64"), parameter(k), own)
		default:
			// Each parameter has its own stretch of the input.
			const stretch = 1 << 20
			text += fmt.Sprintf("  %%p%d.%s = getelementptr %v, ptr %%in, i64 %v\n", k, own, t, pattern.Number{I: 1, C: k * stretch})
			text += fmt.Sprintf("  %s = load %v, ptr %%p%d.%s\n", name, t, k, own)
		}
		operands[k] = name
	}
	text += w.filled(operands, block)
	for k, v := range w.results {
		address := "%q" + strconv.Itoa(k) + "." + own
		if k > 0 || !carries || w.c.Intn(3) == 0 {
			text += fmt.Sprintf("  %s = getelementptr %v, ptr %%out, i64 %s\n%s", address, v.typ, own, store(v, address))
		}
	}
	return text, cmp.Or(w.last, block)
}

// condition returns the lines that define %c in a copy.
func (w *writer) condition() string {
	v, _ := w.carried()
	switch {
	case v.typ.IsInt() && !v.typ.IsVector() && v.typ.Bits() >= 16 && w.c.Coin():
		return fmt.Sprintf("  %%c.OWN = icmp %s %v %%r.PREVIOUS, OWN\n", choose.Of(w.c, "eq", "ult", "sgt"), v.typ)
	case w.c.Coin():
		return "  %c.OWN = icmp " + choose.Of(w.c, "eq", "ne", "ugt", "slt") + " i64 %n, OWN\n"
	}
	return "  %g.OWN = getelementptr i8, ptr %in, i64 OWN\n  %h.OWN = load i8, ptr %g.OWN\n  %c.OWN = icmp eq i8 %h.OWN, 0\n"
}

// joined returns the name under which a shape with branches carries a value, and the operands that take it.
func (w *writer) joined() (value, map[int]string) {
	v, _ := w.carried()
	return value{"%r." + own, v.typ}, w.chained("%r." + own)
}

func (v value) ofLast() value { return value{in(v.name, "LAST"), v.typ} }

func (w *writer) sequence(chained, looped bool) {
	v, takers := w.carried()
	operands, start := map[int]string{}, "entry"
	if chained {
		operands = w.chained(v.name)
	}
	w.open()
	if looped {
		start = "loop"
	}
	current, end := start, start
	if w.last != "" {
		current, end = in(w.last, "PREVIOUS"), in(w.last, "LAST")
		w.before(w.last, start)
	}
	if looped {
		w.once("  br label %loop\nloop:\n  %i = phi i64 [ 0, %entry ], [ %i.next, %", end, " ]\n")
	}
	if looped && len(operands) > 0 {
		w.once(phi(value{"%start", v.typ}, parameter(takers[0]), "entry", in(v.name, "LAST"), end))
		w.before(v.name, "%start")
	}
	text, _ := w.instance(operands, current)
	if looped {
		w.once("  %in.i = getelementptr i32, ptr %in, i64 %i\n  %out.i = getelementptr i32, ptr %out, i64 %i\n")
		text = strings.NewReplacer("ptr %in,", "ptr %in.i,", "ptr %out,", "ptr %out.i,").Replace(text)
	}
	w.each(text)
	if looped {
		w.once("  %i.next = add nuw i64 %i, 1\n  %more = icmp ult i64 %i.next, %n\n  br i1 %more, label %loop, label %exit\nexit:\n")
	}
	w.close(v.ofLast())
}

func (w *writer) diamonds() {
	v, _ := w.carried()
	r, operands := w.joined()
	text, last := w.instance(operands, "then.OWN")
	w.before("join.OWN", "entry")
	w.open()
	w.each(w.condition(), "  br i1 %c.OWN, label %then.OWN, label %join.OWN\nthen.OWN:\n", text,
		"  br label %join.OWN\njoin.OWN:\n", phi(r, v.name, last, "%r.PREVIOUS", "join.PREVIOUS"))
	w.close(r.ofLast())
}

func (w *writer) exits() {
	v, _ := w.carried()
	r, operands := w.joined()
	text, last := w.instance(operands, "go.OWN")
	w.before("on.OWN", "entry")
	w.open()
	w.each(w.condition(), "  br i1 %c.OWN, label %exit, label %go.OWN\ngo.OWN:\n", text, "  br label %on.OWN\non.OWN:\n", phi(r, v.name, last))
	w.once("  br label %exit\nexit:\n")
	w.wide(value{"%result", v.typ}, "[ %r.LAST, %on.LAST ]", "[ %r.PREVIOUS, %on.PREVIOUS ]")
	w.close(value{"%result", v.typ})
}

// wide writes a phi with one more entry for each copy, unless its type is void.
func (w *writer) wide(v value, first, each string) {
	if !v.typ.IsVoid() {
		w.once(fmt.Sprintf("  %s = phi %v %s", v.name, v.typ, first))
		w.each(", ", each)
		w.once("\n")
	}
}

func (w *writer) loops() {
	v, _ := w.carried()
	r, operands := w.joined()
	for k, operand := range operands {
		operands[k] = strings.Replace(operand, "%r.PREVIOUS", "%s.OWN", 1)
	}
	text, last := w.instance(operands, "loop.OWN")
	w.before("done.OWN", "entry")
	w.open()
	w.each("  br label %loop.OWN\nloop.OWN:\n  %i.OWN = phi i64 [ 0, %done.PREVIOUS ], [ %j.OWN, %", last, " ]\n",
		phi(value{"%s.OWN", v.typ}, "%r.PREVIOUS", "done.PREVIOUS", v.name, last), text,
		"  %j.OWN = add i64 %i.OWN, 1\n  %more.OWN = icmp ult i64 %j.OWN, %n\n  br i1 %more.OWN, label %loop.OWN, label %done.OWN\ndone.OWN:\n",
		phi(r, v.name, last))
	w.close(r.ofLast())
}

func (w *writer) nest() {
	v, _ := w.carried()
	text, _ := w.instance(w.chained(v.name), "loop.OWN")
	w.before("on.OWN", "entry")
	w.open()
	w.each("  br label %loop.OWN\nloop.OWN:\n  %i.OWN = phi i64 [ 0, %on.PREVIOUS ], [ %j.OWN, %latch.OWN ]\n", text, "  br label %on.OWN\non.OWN:\n")
	w.once(store(v.ofLast(), "%out"), "  br label %latch.LAST\n")
	w.each("latch.INNER:\n  %j.INNER = add i64 %i.INNER, 1\n  %more.INNER = icmp ult i64 %j.INNER, %n\n",
		"  br i1 %more.INNER, label %loop.INNER, label %latch.OUTER\n")
	w.before("latch.OWN", "exit")
	w.once("exit:\n")
	w.close(value{})
}

// cases makes an interpreter's loop of the switch now and then.
func (w *writer) cases() {
	v, takers := w.carried()
	operands, looped := map[int]string{}, w.c.Coin()
	result, state := value{"%result", v.typ}, ""
	w.open()
	w.once("  br label %top\ntop:\n")
	if len(takers) > 0 {
		state = parameter(takers[0])
	}
	if len(takers) > 0 && looped {
		w.once(phi(value{"%state", v.typ}, state, "entry", result.name, "join"))
		state, operands[takers[0]] = "%state", "%state"
	}
	text, last := w.instance(operands, "case.OWN")
	w.once("  %code = load volatile i32, ptr %in\n  switch i32 %code, label %join [\n")
	w.each(fmt.Sprintf("    i32 %v, label %%case.OWN\n", pattern.Number{I: choose.Of(w.c, 1, 1, 97)}))
	w.once("  ]\n")
	w.each("case.OWN:\n", text, "  br label %join\n")
	w.once("join:\n")
	w.wide(result, "[ "+state+", %top ]", "[ "+v.name+", %"+last+" ]")
	if looped {
		w.once("  %more = icmp ne i32 %code, -1\n  br i1 %more, label %top, label %exit\nexit:\n")
	}
	w.close(result)
}

func (w *writer) calls() {
	v, takers := w.carried()
	header := "(" + ownParameters + w.parameters(", %v %s") + ")"
	arguments := header
	if len(takers) > 0 {
		arguments = strings.Replace(header, parameter(takers[0]), v.name, 1)
	}
	text, _ := w.instance(map[int]string{}, "entry")
	w.before("f.OWN", "end")
	w.rest(w.unit.before + "declare void @end" + header + "\n")
	// Two calls make a tree of what the inliner and the analyses across functions see.
	call := strings.Repeat("  call void @f.PREVIOUS"+arguments+"\n", w.c.Between(1, 2))
	w.each("define internal void @f.OWN", header, w.attributes, " {\nentry:\n", text, call, "  ret void\n}\n")
	w.once("define void @f", header, w.attributes, " {\n  call void @f.LAST", header, "\n")
	w.close(value{})
}
