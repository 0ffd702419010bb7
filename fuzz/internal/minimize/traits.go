package minimize

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
)

// traitsOf names what a reduced program has that a compiler is apt to get wrong as a whole. An operation that shared
// code expands is a trait on any machine, and a call or a kind of type that few use is one on its machine. A program with neither
// is known by its opcodes.
func traitsOf(m *ir.Module, machine string) (traits []string) {
	for f := range m.Definitions() {
		for op := range f.Ops() {
			if op.Flags.Has(ir.Atomic) {
				traits = append(traits, ir.AtomicRMW.String()) // one pass expands them all
			}
			if isExpanded(op) {
				traits = append(traits, families.Replace(irtext.OpcodeOf(op)))
			}
			if machine != "" {
				traits = append(traits, machineTraits(op, machine)...)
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

// machineTraits names what an operation has that each back end handles in its own way.
func machineTraits(op *ir.Op, machine string) (traits []string) {
	if op.Code == ir.Call && !isExpanded(op) {
		traits = append(traits, machine+" call")
	}
	for _, t := range typesOf(op) {
		if t.Kind() == ir.HalfKind || t.Kind() == ir.BFloatKind {
			traits = append(traits, machine+" "+t.Scalar().String())
		}
		if t.IsScalable() {
			traits = append(traits, machine+" vscale")
		}
	}
	return traits
}

// isExpanded reports whether many machines have no one instruction for an operation.
func isExpanded(op *ir.Op) bool {
	return op.Code.Is(ir.Intrinsic) || strings.HasPrefix(op.Callee(), "llvm.") || op.Code == ir.AtomicRMW || op.Code == ir.CmpXchg || op.Code == ir.FRem
}

// families gives one name to operations that share their code, such as those that differ only in direction or sign.
var families = strings.NewReplacer(
	"max", "min", "fshr", "fshl", "cttz", "ctlz", "fcmps", "fcmp", "fptoui", "fptosi", "uitofp", "sitofp", "ucmp", "scmp", "cmpxchg", "atomicrmw",
)
