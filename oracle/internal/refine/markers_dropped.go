package refine

import (
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/oracle/internal/listing"
)

// absentAccess is a volatile access of the source for which the machine IR has no memory operand.
type absentAccess struct {
	fn     *ir.Func
	access staticAccess
	// twin is an earlier load whose value could take the place of this one's, or nil.
	twin *ir.Op
}

// mostAbsent bounds how many accesses are tried for a module, since each takes a copy of its function.
const mostAbsent = 64

// absentAmong returns the volatile loads and stores that always run, and for which there are too few memory operands.
func absentAmong(f *ir.Func, sources, operands []staticAccess) (absent []absentAccess) {
	always := slices.DeleteFunc(slices.Clone(sources), func(a staticAccess) bool {
		return !a.Volatile || a.Reads == a.Writes || a.Size == 0 || !a.exact || a.op.Block() != f.Entry()
	})
	for _, a := range always {
		alike := slices.DeleteFunc(slices.Clone(always), func(b staticAccess) bool { return b.location != a.location || b.Reads != a.Reads })
		found := 0
		for i := range operands {
			if mayGive(&a, &operands[i]) && (operands[i].Reads == a.Reads || operands[i].Writes == a.Writes) {
				found++
			}
		}
		switch first := alike[0].op; {
		case found >= len(alike):
		case a.op.Unused():
			absent = append(absent, absentAccess{f, a, nil})
		case first != a.op && first.Type() == a.op.Type():
			absent = append(absent, absentAccess{f, a, first})
		}
	}
	return absent
}

// droppedAmong returns the accesses that are really gone. An instruction need not have a memory operand, so each
// is deleted from a copy of its function: it is gone if that compiles to the same instructions.
func droppedAmong(m *ir.Module, absent []absentAccess, lowered listing.MIR, lower Lower) []absentAccess {
	absent = absent[:min(len(absent), mostAbsent)]
	if len(absent) == 0 {
		return nil
	}
	trial := m.ShallowClone()
	for i, a := range absent {
		trial.Funcs = append(trial.Funcs, a.without("without."+strconv.Itoa(i)))
	}
	without, ok := lower(trial)
	var dropped []absentAccess
	for i, a := range absent {
		code := without.Funcs["without."+strconv.Itoa(i)]
		if ok && code != nil && code.Instructions == lowered.Funcs[a.fn.Name].Instructions {
			dropped = append(dropped, a)
		}
	}
	return dropped
}

// without returns a copy of the function that lacks the access.
func (a absentAccess) without(name string) *ir.Func {
	g := a.fn.Clone()
	g.Name, g.Meta = name, nil
	before, after := slices.Collect(a.fn.Ops()), slices.Collect(g.Ops())
	op := after[slices.Index(before, a.access.op)]
	if a.twin != nil {
		op.Result().ReplaceWith(after[slices.Index(before, a.twin)].Result())
	}
	op.Erase()
	return g
}
