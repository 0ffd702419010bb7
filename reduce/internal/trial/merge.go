package trial

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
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
	all := batch[0].module.ShallowClone()
	all.Funcs, all.Globals = nil, nil
	declared := map[string]string{}
	for _, c := range batch {
		m := tagged(c.module, count)
		if !agree(all, m, declared) {
			break
		}
		count++
		all.Globals = appendNew(all.Globals, m.Globals, func(g *ir.Global) string { return g.Name })
		all.Funcs = appendNew(all.Funcs, m.Funcs, func(f *ir.Func) string { return f.Name })
		all.Types = appendNew(all.Types, m.Types, ir.Type.Name)
		all.Metadata = appendNew(all.Metadata, m.Metadata, func(node ir.Metadata) string { return node.Name })
	}
	if count == 1 {
		return batch[0].text, 1
	}
	return llvm.Print(all), count
}

// agree reports whether m means the same as a part of all, and notes its declarations.
func agree(all, m *ir.Module, declared map[string]string) bool {
	if m.Triple != all.Triple || m.DataLayout != all.DataLayout || !slices.Equal(namedMetadata(m), namedMetadata(all)) {
		return false
	}
	same := true
	note := func(name, spelling string) {
		earlier, known := declared[name]
		declared[name], same = spelling, same && (!known || earlier == spelling)
	}
	for _, f := range m.Funcs {
		if f.IsDeclaration() {
			note(f.Name, llvm.PrintFunc(f))
		}
	}
	for _, g := range m.Globals {
		note(g.Name, fmt.Sprint(g.Lead, g.Keyword, g.Type, g.Trail, g.Attrs, g.Meta))
	}
	return same
}

func namedMetadata(m *ir.Module) []ir.Metadata {
	return slices.DeleteFunc(slices.Clone(m.Metadata), func(node ir.Metadata) bool {
		return strings.TrimLeft(node.Name, "!0123456789") == ""
	})
}

func appendNew[T any](list, more []T, name func(T) string) []T {
	for _, item := range more {
		wanted := name(item)
		if strings.HasPrefix(wanted, tagPrefix) || !slices.ContainsFunc(list, func(old T) bool { return name(old) == wanted }) {
			list = append(list, item)
		}
	}
	return list
}
