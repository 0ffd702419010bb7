package minimize

import (
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// needsOf reads a reduced program. The reducer has tried it with plainer types and operands, so it needs those that it has.
func needsOf(m *ir.Module, machine toolcmd.Machine) (needs []record.Need) {
	has := map[record.Need]bool{record.RareOperations: machine.NoRuntime && needsRuntime(m)}
	for f := range m.Definitions() {
		has[record.Options] = has[record.Options] || slices.ContainsFunc(f.Attrs.Fn, standsForOption)
		has[record.UnusualTypes] = has[record.UnusualTypes] || slices.ContainsFunc(ir.TypesOf(f.Params), isUnusual)
		for op := range f.Ops() {
			has[record.UnusualTypes] = has[record.UnusualTypes] || slices.ContainsFunc(typesOf(op), isUnusual)
			has[record.RareOperations] = has[record.RareOperations] || isRare(op)
			has[record.Undefined] = has[record.Undefined] || usesUndefined(op)
		}
	}
	all := []record.Need{record.Options, record.UnusualTypes, record.RareOperations, record.Undefined}
	return slices.DeleteFunc(all, func(need record.Need) bool { return !has[need] })
}

func typesOf(op *ir.Op) []ir.Type { return append(ir.TypesOf(op.Results), ir.TypesOf(op.Args)...) }

// standsForOption reports whether a front end sets an attribute only when it is given an option that few give.
func standsForOption(a ir.Attr) bool {
	if !strings.HasPrefix(string(a), `"`) {
		return a == "strictfp" || a == "noimplicitfloat" || a == "speculative_load_hardening"
	}
	return !slices.Contains([]string{`"target-cpu"`, `"target-features"`, `"tune-cpu"`, `"frame-pointer"`, `"min-legal-vector-width"`}, a.Name())
}

// rareIntrinsic matches those that C, C++ and Rust reach only through a builtin that few call, or not at all.
var rareIntrinsic = regexp.MustCompile(`^(experimental\.|vp\.|vector\.(partial\.|(de)?interleave|splice)|loop\.dependence\.|matrix\.|[gs]et\.|reset\.|` +
	`clmul$|canonicalize$|fptrunc\.round$|[su](mul|div)\.fix|[su]shl\.sat$)`)

// isRare spares scalable vectors, for which the vectorizer itself writes such intrinsics.
func isRare(op *ir.Op) bool {
	// Real code has constant expressions for addresses, but does not make vectors or floats of them.
	if slices.ContainsFunc(op.Args, func(v *ir.Value) bool { return v.Kind == ir.ConstExpr && (v.Type.IsVector() || v.Type.IsFloat()) }) {
		return true
	}
	// The exponent of C's ldexp is an int.
	if op.Code == ir.Ldexp && op.Args[1].Type.Bits() != 32 {
		return true
	}
	return rareIntrinsic.MatchString(irtext.OpcodeOf(op)) && !slices.ContainsFunc(typesOf(op), ir.Type.IsScalable)
}

// runtimeIntrinsic matches those that a back end leaves to the C library or to a conventional stack.
var runtimeIntrinsic = regexp.MustCompile(`^(a?(sin|cos|tan)|pow|exp(2|10)?$|log|ll?r(int|ound)|modf|frexp|stack(save|restore)|(frame|return)address)`)

// needsRuntime reports whether a program has what the front ends for a GPU do not write, since they have a library of their own.
func needsRuntime(m *ir.Module) bool {
	isThreadLocal := func(g *ir.Global) bool { return g.Lead.Has("thread_local") }
	return slices.ContainsFunc(m.Globals, isThreadLocal) || slices.ContainsFunc(irtext.Opcodes(m), runtimeIntrinsic.MatchString)
}

func usesUndefined(op *ir.Op) bool {
	// Vectors and aggregates are built up from poison in all code.
	if op.Code == ir.InsertElement || op.Code == ir.ShuffleVector || op.Code == ir.InsertValue {
		return false
	}
	return slices.ContainsFunc(op.Args, func(v *ir.Value) bool { return v.Kind == ir.ConstUndef || v.Kind == ir.ConstPoison })
}

// isUnusual reports whether C, C++ and Rust seldom give a type, even after optimization.
func isUnusual(t ir.Type) bool {
	const widestInteger, widestLane, widestVector = 128, 64, 2048
	isPowerOfTwo := func(n int) bool { return bits.OnesCount(uint(n)) == 1 }
	switch {
	case t.Kind() == ir.BFloatKind:
		return true
	case t.IsVector() && (t.Lanes() == 1 && !t.IsScalable() || !isPowerOfTwo(t.Lanes())):
		return true
	case t.IsVector() && !t.IsPointer() && (t.Bits() > widestLane || t.Bits()*t.Lanes() > widestVector):
		return true
	}
	return t.IsInt() && !t.IsBool() && (t.Bits() < 8 || t.Bits() > widestInteger || !isPowerOfTwo(t.Bits()))
}
