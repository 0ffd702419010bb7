package minimize

import (
	"math/bits"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// needsOf reads a reduced program. The reducer has tried it with plainer types and operands, so it needs those that it has.
func needsOf(m *ir.Module) (needs []record.Need) {
	has := map[record.Need]bool{}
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

func typesOf(op *ir.Op) (types []ir.Type) {
	if op.Result() != nil {
		types = append(types, op.Type())
	}
	for _, v := range op.Args {
		types = append(types, v.Type)
	}
	return types
}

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
	return rareIntrinsic.MatchString(irtext.OpcodeOf(op)) && !slices.ContainsFunc(typesOf(op), ir.Type.IsScalable)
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

// traitsOf names what a reduced program has that a compiler is apt to get wrong as a whole. Code that all back ends share
// handles an intrinsic or an atomic, so those are traits on any machine. A rare kind of number is one on its machine.
// A program with neither is known by its opcodes.
func traitsOf(m *ir.Module, r verdict.Result) (traits []string) {
	for f := range m.Definitions() {
		for op := range f.Ops() {
			if op.Code.Is(ir.Intrinsic) || strings.HasPrefix(op.Callee(), "llvm.") || op.Code == ir.AtomicRMW || op.Code == ir.CmpXchg {
				traits = append(traits, families.Replace(irtext.OpcodeOf(op)))
			}
			for _, t := range typesOf(op) {
				if r.Machine != "" && (t.Kind() == ir.HalfKind || t.Kind() == ir.BFloatKind) {
					traits = append(traits, r.Machine+" "+t.Scalar().String())
				}
			}
		}
	}
	opcodes := irtext.Opcodes(m)
	if len(traits) == 0 && len(opcodes) > 0 {
		return []string{strings.Join(opcodes, ",")}
	}
	slices.Sort(traits)
	return slices.Compact(traits)
}

// families gives one name to intrinsics that differ only in direction or sign, and so share their code.
var families = strings.NewReplacer("max", "min", "fshr", "fshl", "cttz", "ctlz", "fcmps", "fcmp", "fptoui", "fptosi", "uitofp", "sitofp", "ucmp", "scmp")
