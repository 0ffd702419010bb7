package trial

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/pack"
)

// canShare reports whether copies of m can stand side by side in one module. Debug information and comdats
// belong to one function each.
func canShare(m *ir.Module) bool {
	return !m.MLIR && len(m.Extra) == 0 && !slices.ContainsFunc(m.Funcs, func(f *ir.Func) bool { return len(f.Meta) > 0 })
}

// tagPrefix starts the name of each definition in a batch, and is followed by its candidate's number.
const tagPrefix = "candidate."

// tagged returns a copy of m whose definitions are named after candidate i of a batch.
func tagged(m *ir.Module, i int) *ir.Module {
	names := map[string]string{}
	for f := range m.Definitions() {
		names[f.Name] = fmt.Sprint(tagPrefix, i, ".", len(names))
	}
	for _, g := range m.Globals {
		if g.Init != nil {
			names[g.Name] = fmt.Sprint(tagPrefix, i, ".", len(names))
		}
	}
	m = m.Clone()
	llvm.Rename(m, func(old string) string {
		if name, ok := names[old]; ok {
			return name
		}
		return old
	})
	return m
}

// candidateOf returns the number of the candidate to which a function of a batch belongs.
func candidateOf(function string) (int, bool) {
	rest, tagged := strings.CutPrefix(function, tagPrefix)
	number, _, _ := strings.Cut(rest, ".")
	i, err := strconv.Atoi(number)
	return i, tagged && err == nil
}

// merge spells as many leading candidates as agree on what they share as one module, and says how many.
func merge(batch []candidate) (text []byte, count int) {
	programs := make([]*ir.Module, len(batch))
	for i, c := range batch {
		programs[i] = tagged(c.module, i)
	}
	if p := pack.Leading(programs); len(p.Members) > 1 {
		return llvm.Print(p.Module), len(p.Members)
	}
	return batch[0].text, 1
}
