package gen

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// feature is something that a style may leave out.
type feature uint8

const (
	basics feature = iota
	vectors
	floats
	oddWidths
	wideInts
	flags
	attributes
	extraUses
	controlFlow
	loops
	memory
	intrinsics
	redundancy
	undefinedLanes
	constantExprs
	scalable
	exceptions
	deadCode
	threads
	// equalities are programs of one variable and tiny constants, in which many values are equal on some path.
	equalities
	// costlyNumbers are those that take a machine several instructions to build.
	costlyNumbers
	// realCompiler is any target but the built-in one, and realIntrinsics is intrinsics for such a target.
	realCompiler
	realIntrinsics
	numFeatures
)

// class is a set of kinds of type.
type class uint8

const (
	scalarInt class = 1 << iota
	vectorInt
	scalarBool
	vectorBool
	scalarFloat
	vectorFloat
	scalarPointer
	numClasses = iota

	ints    = scalarInt | vectorInt
	bools   = scalarBool | vectorBool
	reals   = scalarFloat | vectorFloat
	numbers = ints | bools | reals
	lanes   = vectorInt | vectorBool | vectorFloat
	values  = numbers | scalarPointer
)

// classOf returns the class of t, or 0 if no production gives it.
func classOf(t ir.Type) (c class) {
	switch {
	case t == ir.Ptr():
		return scalarPointer
	case t.IsBool():
		c = scalarBool
	case t.IsInt():
		c = scalarInt
	case t.IsFloat() && t.Kind() != ir.WideFloatKind:
		c = scalarFloat
	}
	if t.IsVector() {
		c <<= 1
	}
	return c
}

// Handles reports whether the writer can compute values of type t.
func Handles(t ir.Type) bool { return classOf(t) != 0 }

// emitter writes about size operations that give a value of type t. If it cannot, it writes none and returns nil.
type emitter func(w *Writer, t ir.Type, size int) *ir.Value

type production struct {
	weight int
	needs  feature
	gives  class
	emit   emitter
}

// productions lists the simplest first.
func productions(r *weights) []production {
	return []production{
		{r.logic, basics, ints | bools, (*Writer).logic},
		{r.arithmetic, basics, ints, (*Writer).arithmetic},
		{r.floatArithmetic, basics, reals, (*Writer).floatArithmetic},
		{r.address, basics, scalarPointer, (*Writer).address},
		{r.compare, basics, bools, (*Writer).compare},
		{r.shift, basics, ints, (*Writer).shift},
		{r.division, basics, ints, (*Writer).division},
		{r.negation, basics, ints | bools, (*Writer).negation},
		{r.resize, basics, numbers, (*Writer).resize},
		{r.roundTrip, basics, ints | reals, (*Writer).roundTrip},
		{r.fromBool, basics, ints, (*Writer).fromBool},
		{r.bitTest, basics, bools, (*Writer).bitTest},
		{r.shortCircuit, basics, bools, (*Writer).shortCircuit},
		{r.choice, basics, values, (*Writer).choice},
		{r.comparedChoice, basics, ints | reals, (*Writer).comparedChoice},
		{r.substitution, basics, ints | reals, (*Writer).substitution},
		{r.equality, equalities, ints, (*Writer).substitution},
		{r.freeze, basics, values, (*Writer).freeze},
		{r.twin, basics, numbers, (*Writer).twin},
		{r.minMax, basics, ints, (*Writer).minMax},
		{r.saturating, intrinsics, ints, (*Writer).saturating},
		{r.overflow, intrinsics, ints | bools, (*Writer).overflow},
		{r.bitCount, intrinsics, ints, (*Writer).bitCount},
		{r.funnel, intrinsics, ints, (*Writer).funnel},
		{r.threeWay, intrinsics, ints, (*Writer).threeWay},
		{r.assumed, intrinsics, scalarInt | scalarFloat, (*Writer).assumed},
		{r.identity, redundancy, values, (*Writer).identity},
		{r.floatSign, basics, reals, (*Writer).floatSign},
		{r.floatCall, intrinsics, reals, (*Writer).floatCall},
		{r.floatCompare, floats, bools, (*Writer).floatCompare},
		{r.floatClass, floats, bools, (*Writer).floatClass},
		{r.convert, floats, ints | reals, (*Writer).convert},
		{r.bitCast, basics, ints | reals | vectorBool, (*Writer).bitCast},
		{r.shuffle, basics, lanes, (*Writer).shuffle},
		{r.insert, basics, lanes, (*Writer).insert},
		{r.splat, basics, lanes, (*Writer).splat},
		{r.extract, vectors, numbers &^ lanes, (*Writer).extract},
		{r.reduce, vectors, numbers &^ lanes, (*Writer).reduce},
		{r.load, memory, ints | reals, (*Writer).load},
		{r.spill, memory, ints | reals, (*Writer).spill},
		{r.pointerUse, memory, scalarInt | scalarBool, (*Writer).pointerUse},
		{r.call, extraUses, numbers, (*Writer).call},
		{r.invoke, exceptions, numbers, (*Writer).invoke},
		{r.branches, controlFlow, values, (*Writer).branches},
		{r.loop, loops, values, (*Writer).loop},
		{r.thread, threads, scalarInt | scalarBool, (*Writer).thread},
		{r.idiom, realCompiler, numbers, (*Writer).nestedIdiom},
		{r.anyIntrinsic, realIntrinsics, ints | reals, (*Writer).anyIntrinsic},
	}
}

// style is what a run of programs has in common.
type style struct {
	mix
	// theme may be nil. If it is not, straightMix is for [Writer.straight].
	theme       *theme
	straightMix mix
	// callees are those of the catalogue that programs call.
	callees []callee
	// floatMode, if it is set, is an attribute of every function that changes how it computes with floats.
	floatMode ir.Attr
	// illegal programs have types that few machines have registers for.
	illegal bool
}

// mix is some features, and the productions that they allow for each class.
type mix struct {
	has   [numFeatures]bool
	menus [numClasses]choose.Menu[emitter]
}

func (m *mix) add(p production) {
	for i := range m.menus {
		if m.has[p.needs] && p.gives&(1<<i) != 0 {
			m.menus[i].Add(p.weight, p.emit)
		}
	}
}

// Restyle draws the features and the mix of productions for the programs that follow.
func (w *Writer) Restyle() {
	w.style = style{}
	for f, chance := range w.ratios.features {
		w.has[f] = chance > 0 && w.c.Chance(chance)
	}
	w.fitFeatures()
	w.drawTheme()
	for f, needed := range needs {
		w.has[f] = w.has[f] && needed&w.avoided() == 0
	}
	w.has[realCompiler] = !w.target.Tool.InProcess
	w.has[realIntrinsics] = w.has[realCompiler] && w.has[intrinsics]
	if w.theme != nil {
		for _, f := range []feature{basics, floats, oddWidths, wideInts, flags, attributes, intrinsics, realIntrinsics, costlyNumbers} {
			w.straightMix.has[f] = w.has[f]
		}
	}
	narrow := w.has[realCompiler] && w.theme == nil && w.c.Chance(w.ratios.narrow)
	for _, p := range productions(&w.ratios.weights) {
		switch {
		case !w.has[p.needs]:
			continue
		case narrow && p.gives != values && w.c.Chance(w.ratios.stressed):
			p.weight = w.ratios.narrowStress * (p.weight + w.ratios.stress)
		case w.c.Chance(w.ratios.stressed):
			p.weight *= w.ratios.stress
		case p.needs == basics && w.c.Chance(w.ratios.dropped):
			p.weight = 1
		}
		w.add(p)
		w.straightMix.add(p)
	}
	switch {
	case len(w.callees) > 0:
		w.add(production{w.ratios.weights.listed, basics, numbers, (*Writer).listed})
	case w.illegal || w.floatMode != "":
		w.add(production{w.ratios.weights.listed, basics, ints | reals, (*Writer).anyIntrinsic})
		w.add(production{w.ratios.weights.listed / 2, floats, ints | reals, (*Writer).convert})
	case w.theme != nil:
		w.add(production{w.ratios.weights.nestedTheme, basics, w.theme.gives, (*Writer).nestedTheme})
	}
}

// fitFeatures leaves out what the target cannot compile, and adds what it is about.
func (w *Writer) fitFeatures() {
	backEnd := w.target.Tool.MachineCode
	w.has[basics] = true
	w.has[threads] = w.machine.GPU && (!backEnd || w.c.Coin()) || w.has[threads] && w.target.Tool.InProcess
	w.has[scalable] = w.has[scalable] && w.hasScalable() && !w.target.Tool.InProcess
	w.has[exceptions] = w.has[exceptions] && !w.machine.GPU
	w.has[loops] = w.has[loops] || w.has[exceptions] && w.c.Coin()
	if w.has[threads] {
		// What differs between threads is decided by branches alone.
		w.has[controlFlow], w.has[loops] = true, w.c.Coin()
		w.has[vectors], w.has[floats], w.has[memory], w.has[scalable], w.has[constantExprs] = false, false, false, false, false
		return
	}
	// Much of a back end is about vectors, and about constants that do not fit an instruction.
	w.has[vectors] = w.has[vectors] || w.has[scalable] || backEnd && w.c.Coin()
	w.has[costlyNumbers] = w.has[costlyNumbers] || backEnd && w.c.Intn(4) == 3
}
