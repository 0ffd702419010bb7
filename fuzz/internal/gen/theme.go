package gen

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// theme is a production too large or too particular to turn up by chance. Every program of a style that has a theme
// is built around it.
type theme struct {
	weight int
	// passes lists parts of the names of the passes that wait for it.
	passes string
	needs  Constructs
	gives  class
	emit   emitter
	// prepare fits a style to the theme, or reports false if the target has no use for it. It may be nil.
	prepare func(*Writer) bool
}

const scalars = scalarInt | scalarFloat

func themes(r *themeWeights) []theme {
	return []theme{
		{r.arrayLoop, "loop licm indvars irce unswitch lcssa guard", 0, scalars, (*Writer).arrayLoop, nil},
		{r.scan, "idiom indvars deletion dfa", 0, scalarInt, (*Writer).scan, nil},
		{r.run, "slp store-vec vector-combine aggressive reassoc slsr gep", 0, scalars | vectorInt | vectorFloat, (*Writer).run, nil},
		{r.bytes, "store-vec aggressive dse memcpy icmps memcmp", 0, scalarInt, (*Writer).bytes, nil},
		{r.stack, "sroa mem2reg memcpy dse gvn cse mldst alignment", Allocas | RareIntrinsics, ints | reals, (*Writer).stack, nil},
		{r.aggregate, "sroa sccp", Aggregates, ints | reals, (*Writer).aggregate, nil},
		{r.atomic, "atomic", Atomics, scalars, (*Writer).atomic, nil},
		{r.cases, "cfg switch threading sccp correlated", 0, scalars | scalarBool, (*Writer).cases, nil},
		{r.guards, "cfg threading constraint correlated sccp gvn sink hoist mldst specul chr guard", 0, ints | reals, (*Writer).guards, nil},
		{r.calls, "inline ipsccp argprom attr tailcall deadarg callsite global merge", Calls, ints | reals, (*Writer).calls, nil},
		{r.globals, "global constmerge sccp consthoist", Globals, ints | reals, (*Writer).globals, nil},
		{r.library, "libcalls", Calls, numbers, (*Writer).listed, (*Writer).useLibrary},
		{r.generic, "masked expand matrix lower- scalariz vector-combine", RareIntrinsics, numbers, (*Writer).listed, (*Writer).useGeneric},
		{r.own, "", RareIntrinsics, numbers, (*Writer).listed, (*Writer).useOwn},
		{r.widened, "vector-combine aggressive", Vectors, ints, (*Writer).widened, (*Writer).useVectors},
		{r.lanes, "vector-combine scalariz interleave", Vectors, lanes, (*Writer).regroup, (*Writer).useVectors},
		{r.wideFloat, "float2int", Floats | WideFloats, scalars | scalarBool, (*Writer).wideFloat, nil},
		{r.strict, "", Floats | RareIntrinsics, reals, (*Writer).value, (*Writer).useStrict},
		{r.soft, "", Floats, reals | scalarBool | scalarInt, (*Writer).value, (*Writer).useSoftFloat},
		{r.illegal, "", OddWidths, numbers, (*Writer).value, (*Writer).useIllegalTypes},
		{r.pointers, "gep slsr nary alignment", 0, scalars | scalarBool, (*Writer).pointers, nil},
		{r.collected, "statepoint safepoint", Calls, scalars, (*Writer).collected, func(w *Writer) bool { return w.runs("point") }},
		{r.idiom, "", 0, numbers, (*Writer).idiom, nil},
		{r.pressure, "", 0, ints | reals, (*Writer).pressure, nil},
	}
}

// runs reports whether the command names a pass that has one of some words in its name.
func (w *Writer) runs(words string) bool {
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return strings.Contains(w.pipeline, word) })
}

// aim weighs the themes for the target's command, and says how many of its styles have one.
func (w *Writer) aim() (menu choose.Menu[*theme], share choose.Percent) {
	command, r := w.target.Command, w.ratios
	share = r.themed
	for _, t := range themes(&r.themes) {
		if w.runs(t.passes) {
			t.weight, share = t.weight*r.awaited, r.themedForPass
		}
		if w.target.OnlyJudged && t.needs&(RareIntrinsics|Calls) != 0 && t.needs&Allocas == 0 {
			t.weight = (t.weight + 7) / 8 // the interpreter knows few of these callees
		}
		menu.Add(t.weight, &t)
	}
	switch only := command.OnlyPass(); {
	case command.Tool.InProcess:
		share = 0 // the built-in compiler has no pass for any of them
	case command.Tool.MachineCode: // a back end is more than its combiner, though it names no pipeline
	case only == "instcombine" || only == "instsimplify" || command.Tool.IsFilter() || w.pipeline == "" && !command.HasDefaultPipeline():
		share = r.themedForCombiner
	}
	return menu, share
}

// drawTheme may give the style a theme.
func (w *Writer) drawTheme() {
	if w.themed == 0 || w.has[threads] || !w.c.Chance(w.themed) {
		return
	}
	t := w.themes.Pick(w.c)
	if t.needs&w.avoided() != 0 || t.prepare != nil && !t.prepare(w) {
		return
	}
	w.theme = t
	// These would keep most passes from recognizing the shape.
	w.has[constantExprs], w.has[exceptions], w.has[equalities] = false, w.has[exceptions] && w.c.Coin(), false
	w.has[oddWidths] = w.illegal || w.has[oddWidths] && w.c.Coin()
}

func (w *Writer) useVectors() bool {
	w.has[vectors] = true
	return true
}

// useIllegalTypes gives a code generator types that it must promote, expand, widen, split or scalarize.
func (w *Writer) useIllegalTypes() bool {
	if !w.target.Tool.MachineCode {
		return false
	}
	w.illegal, w.has[intrinsics], w.has[scalable] = true, true, false
	if w.avoided()&RareIntrinsics == 0 && !w.machine.GPU && !w.target.OnlyJudged && w.c.Intn(4) == 3 {
		w.floatMode = choose.Of(w.c, "strictfp", softFloat)
	}
	w.has[vectors], w.has[floats], w.has[wideInts], w.has[memory] = w.c.Intn(3) > 0, w.c.Coin(), w.c.Coin(), w.c.Coin()
	return true
}

// themedType returns a result type that the theme gives, like t if it can.
func (w *Writer) themedType(t ir.Type) ir.Type {
	if len(w.callees) > 0 {
		callee := choose.From(w.c, w.callees)
		for _, p := range callee.params {
			w.adopt(p.t)
		}
		w.adopt(callee.result)
		if classOf(callee.result)&numbers != 0 {
			return callee.result
		}
	}
	for _, u := range []ir.Type{t, t.Scalar(), w.ints[0], w.floats[0]} {
		if classOf(u)&w.theme.gives != 0 {
			return u
		}
	}
	return w.vector
}

// aroundTheme computes a little more from what the theme gives.
func (w *Writer) aroundTheme(t ir.Type, size int) *ir.Value {
	x := w.theme.emit(w, t, size)
	if x == nil {
		return w.value(t, size)
	}
	result := w.from(x, w.c.Intn(3))
	if result != x && !x.IsConst() && len(x.Uses()) == 0 {
		return w.join(x, result)
	}
	return result
}

// sweep erases what a theme prepared and then had no use for.
func sweep(f *ir.Func) {
	for _, op := range slices.Backward(slices.Collect(f.Ops())) {
		if op.Unused() && op.Removable() {
			op.Erase()
		}
	}
}

// nestedTheme is the theme as a production among the others. One program has room for only a few.
func (w *Writer) nestedTheme(t ir.Type, size int) *ir.Value {
	if w.fn.NumOps() > w.ratios.crowded || w.nested {
		return nil
	}
	w.nested = true
	v := w.theme.emit(w, t, size)
	w.nested = false
	return v
}

// nestedIdiom is an idiom as a production among the others.
func (w *Writer) nestedIdiom(t ir.Type, size int) *ir.Value {
	if w.fn.NumOps() > w.ratios.crowded || w.element != nil || w.has[threads] {
		return nil
	}
	return w.idiom(t, size)
}

// straight runs write with only the productions that compute on numbers without a branch, a call or an effect.
// If element is set, it gives most of the leaves.
func (w *Writer) straight(element func(ir.Type) *ir.Value, write func() *ir.Value) *ir.Value {
	outer, outerElement := w.mix, w.element
	w.mix, w.element = w.straightMix, element
	v := write()
	w.mix, w.element = outer, outerElement
	return v
}
