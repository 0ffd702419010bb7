package gen

import (
	"math/bits"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Writer writes programs for one target. It is not safe for concurrent use.
type Writer struct {
	c       *choose.Chooser
	target  judge.Abilities
	machine toolcmd.Machine
	// pipeline spells the passes that the command names.
	pipeline string
	runsCode bool
	ratios   *ratios
	style
	unwanted Constructs
	declared map[declaration]*ir.Func

	themes choose.Menu[*theme]
	// themed is the share of styles that have a theme.
	themed       choose.Percent
	generic, own *repertoire

	// The program being written.
	module *ir.Module
	palette
	function
	// picked counts the productions so far.
	picked int
	// numbers holds the integer constants so far, sign-extended, for later ones to be related to.
	numbers []int64
}

// function is the one being written.
type function struct {
	fn *ir.Func
	at ir.Builder
	// scope holds the values that may be used at the insertion point.
	scope []*ir.Value
	// focus is the value that the next leaf of its type must be, if it is set.
	focus  *ir.Value
	arrays []array
	// element, if it is set, gives most leaves. It may decline with nil.
	element func(ir.Type) *ir.Value
	// nested says that this is inside a theme that is itself inside a program.
	nested bool
}

// NewWriter returns a writer with a first style.
func NewWriter(c *choose.Chooser, target judge.Abilities) *Writer {
	w := &Writer{c: c, target: target, ratios: defaultRatios(), declared: map[declaration]*ir.Func{}, generic: &repertoire{}, own: &repertoire{}}
	w.machine, w.pipeline = toolcmd.MachineOf(target.Machine), toolcmd.SpellPipeline(target.Pipeline())
	w.runsCode = target.RunsCode != nil && target.RunsCode()
	w.themes, w.themed = w.aim()
	w.Restyle()
	return w
}

// Sibling returns a writer with styles of its own, which need not ask the target again what w has asked it.
func (w *Writer) Sibling() *Writer {
	sibling := new(*w)
	sibling.function, sibling.numbers = function{}, nil
	sibling.Restyle()
	return sibling
}

// Target returns what the writer writes for.
func (w *Writer) Target() judge.Abilities { return w.target }

// FromBytes returns the program that a fuzzer's input stands for.
func FromBytes(data []byte, target judge.Abilities) *ir.Module {
	// The first bytes seed the style, so that the hundred decisions in it do not use up a short input.
	c := choose.FromBytes(data)
	w := NewWriter(choose.Seeded(uint64(c.Intn(1<<16)), 0), target)
	w.c = c
	return w.Program("f")
}

// Program returns a module that defines a function, and names after it whatever else it defines. Its declarations are shared and must not be edited.
func (w *Writer) Program(name string) *ir.Module {
	// Styles avoid most of what is left out, and drawing again is the simplest way to avoid the rest.
	const triesPerStyle = 8
	for tries := 1; ; tries++ {
		m := w.program(name)
		if w.Allows(m) {
			return m
		}
		if tries%triesPerStyle == 0 {
			w.Restyle()
		}
	}
}

func (w *Writer) program(name string) *ir.Module {
	w.picked = 0
	w.drawPalette()
	t, write := w.resultType(), (*Writer).value
	switch {
	case w.has[threads]:
		write = (*Writer).thread
	case w.theme != nil:
		t, write = w.themedType(t), (*Writer).aroundTheme
	}
	w.fn = ir.NewFunc(name, t)
	w.module = &ir.Module{Funcs: []*ir.Func{w.fn}, NewFloats: w.target.Reads.NeedsNewFloats()}
	w.at = ir.At(w.fn.Body.NewBlock(""))
	w.scope, w.numbers, w.focus, w.arrays = w.scope[:0], w.numbers[:0], nil, nil
	result := write(w, t, w.c.Between(w.ratios.minSize, w.ratios.maxSize))
	w.at.Op(ir.Ret, ir.Void(), result)
	if w.has[realCompiler] && w.c.Chance(w.ratios.funcAttribute) {
		w.fn.Attrs.Fn = ir.Attrs{w.FuncAttribute()}
	}
	for f := range w.module.Definitions() {
		if w.theme != nil {
			sweep(f)
		}
		if w.has[realCompiler] && w.c.Chance(w.ratios.marked) {
			w.markAccesses(f)
		}
		if w.floatMode != "" {
			f.Attrs.Fn = f.Attrs.Fn.With(w.floatMode)
		}
		w.Finish(w.module, f)
	}
	return w.module
}

// value returns a value of type t that takes about size new operations.
func (w *Writer) value(t ir.Type, size int) *ir.Value {
	c := classOf(t)
	if size <= 0 || c == 0 || w.picked >= w.ratios.mostPicks {
		return w.leaf(t, nil)
	}
	w.picked++
	menu := &w.menus[bits.TrailingZeros8(uint8(c))]
	v := menu.Pick(w.c)(w, t, size)
	if v == nil {
		v = w.plain(t, size)
	}
	if w.has[extraUses] && !v.IsConst() && w.c.Chance(w.ratios.extraUse) {
		w.Use(v)
	}
	return v
}

// plain stands in for a production that does not fit.
func (w *Writer) plain(t ir.Type, size int) *ir.Value {
	switch {
	case t.IsBool():
		return w.compare(t, size)
	case t.IsInt():
		return w.arithmetic(t, size)
	case t.IsFloat():
		return w.floatArithmetic(t, size)
	}
	return w.address(t, size)
}

// leaf returns a value in scope other than except, or a new parameter.
func (w *Writer) leaf(t ir.Type, except *ir.Value) *ir.Value {
	v := w.focus
	if v != nil && v.Type == t {
		w.focus = nil
		return v
	}
	if w.element != nil && w.c.Chance(w.ratios.elementLeaf) {
		v := w.element(t)
		if v != nil {
			return v
		}
	}
	if w.has[constantExprs] && !t.IsPointer() && w.c.Chance(w.ratios.constantLeaf) {
		return w.Constant(t)
	}
	fits := func(v *ir.Value) bool { return v.Type == t && v != except }
	v, ok := choose.Where(w.c, w.scope, fits)
	if !ok || w.c.Coin() {
		param, found := choose.Where(w.c, w.fn.Params, fits)
		if found {
			v, ok = param, true
		}
	}
	if !ok && w.has[equalities] && except != nil && except.Type == t && w.c.Coin() {
		return w.Constant(t)
	}
	if !ok || !w.has[equalities] && len(w.fn.Params) < w.ratios.params && v.Kind == ir.Param && w.c.Coin() {
		return w.Param(t)
	}
	return v
}

// someParam returns a parameter of type t.
func (w *Writer) someParam(t ir.Type) *ir.Value {
	v, ok := choose.Where(w.c, w.fn.Params, func(v *ir.Value) bool { return v.Type == t })
	if !ok || len(w.fn.Params) < w.ratios.params && w.c.Coin() {
		return w.Param(t)
	}
	return v
}

// Param gives the function one more parameter.
func (w *Writer) Param(t ir.Type) *ir.Value {
	v := w.fn.AddParam(t, "")
	var attrs ir.Attrs
	switch {
	case w.has[equalities] && w.c.Intn(3) > 0:
		attrs = ir.Attrs{"noundef"} // or else equal values may not be put for each other
	case w.has[attributes] && w.c.Chance(w.ratios.attribute):
		attrs = ir.Attrs{w.Attribute(t)}
	}
	if w.has[threads] {
		attrs = append(attrs, "inreg") // the same in every thread
	}
	if attrs != nil {
		w.fn.Attrs.SetParam(len(w.fn.Params)-1, attrs)
	}
	return v
}

// pair returns two operands of type t that take size operations together.
func (w *Writer) pair(t ir.Type, size int) (x, y *ir.Value) {
	switch {
	case !t.IsBool() && w.c.Chance(w.ratios.constantOperand):
		return w.value(t, size), w.disguised(w.Constant(t))
	case size == 0 || !t.IsBool() && w.c.Chance(w.ratios.sharedOperand):
		x = w.value(t, size)
		y = w.leaf(t, x)
	default:
		first := w.c.Between(size/2, size)
		x = w.value(t, first)
		y = w.other(t, size-first, x)
	}
	if w.c.Coin() {
		return y, x
	}
	return x, y
}

// other is like value, but avoids returning x again.
func (w *Writer) other(t ir.Type, size int, x *ir.Value) *ir.Value {
	if size <= 0 {
		return w.leaf(t, x)
	}
	return w.value(t, size)
}

// operand returns a constant or a value in scope other than x.
func (w *Writer) operand(t ir.Type, x *ir.Value) *ir.Value {
	if w.c.Chance(w.ratios.constantOperand) {
		return w.Constant(t)
	}
	return w.leaf(t, x)
}

// Operand returns a constant or a value in scope.
func (w *Writer) Operand(t ir.Type) *ir.Value { return w.operand(t, nil) }

// from returns a value of the type of v that is most likely computed from it.
func (w *Writer) from(v *ir.Value, size int) *ir.Value {
	outer := w.focus
	w.focus = v
	result := w.value(v.Type, size)
	w.focus = outer
	return result
}

// op writes one operation, perhaps with flags, and puts its result in scope.
func (w *Writer) op(code ir.Opcode, t ir.Type, args ...*ir.Value) *ir.Value {
	op := w.at.Op(code, t, args...)
	if w.has[flags] && code.Flags() != 0 {
		for left := w.Flags(op); left != 0; left &= left - 1 {
			if w.c.Chance(w.ratios.flag) {
				op.Flags |= left & -left
			}
		}
	}
	w.scope = append(w.scope, op.Result())
	return op.Result()
}

// binary writes one of the given operations on a new pair of operands.
func (w *Writer) binary(t ir.Type, size int, codes ...ir.Opcode) *ir.Value {
	code := choose.From(w.c, codes)
	x, y := w.pair(t, size-1)
	if y.IsConst() && (code == ir.Sub || code == ir.FSub || code == ir.FDiv) && w.c.Coin() {
		x, y = y, x
	}
	return w.op(code, t, x, y)
}

// flagged writes an operation with flags that are known to hold.
func (w *Writer) flagged(code ir.Opcode, flags ir.Flags, x, y *ir.Value) *ir.Value {
	op := w.at.Op(code, x.Type, x, y)
	op.Flags = flags
	return op.Result()
}
