package search

import (
	"maps"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

// A seed takes along the bodies of the functions that it calls only while it stays below maxSeedSize operations.
const maxSeedSize = 300

// programsOf returns a module of its own for each function that m defines, with that function first.
func programsOf(m *ir.Module) []string {
	s := splitter{whole: m, funcs: map[string]*ir.Func{}, globals: map[string]*ir.Global{}}
	for _, g := range m.Globals {
		s.globals["@"+g.Name] = g
	}
	for _, f := range m.Funcs {
		// The printer declares intrinsics itself, without attributes that an older compiler would not know.
		if !strings.HasPrefix(f.Name, "llvm.") {
			s.funcs["@"+f.Name] = bare(f)
		}
	}
	var texts []string
	for f := range m.Definitions() {
		root := s.funcs["@"+f.Name]
		if root != nil {
			program := s.around(root)
			if program != nil {
				texts = append(texts, string(llvm.Print(program)))
			}
		}
	}
	return texts
}

type splitter struct {
	whole   *ir.Module
	funcs   map[string]*ir.Func
	globals map[string]*ir.Global
}

// around returns root with all that it needs, or nil if it needs numbered metadata.
func (s *splitter) around(root *ir.Func) *ir.Module {
	m := &ir.Module{DataLayout: s.whole.DataLayout, Triple: s.whole.Triple, Funcs: []*ir.Func{root}}
	taken := map[string]bool{"@" + root.Name: true}
	for added := m.ShallowClone(); len(added.Funcs)+len(added.Globals) > 0; {
		mentioned := llvm.Mentions(added)
		added = &ir.Module{}
		for _, name := range slices.Sorted(maps.Keys(mentioned)) {
			switch f, g := s.funcs[name], s.globals[name]; {
			case taken[name]:
			case name[0] == '!' && len(name) > 1 && name[1] >= '0' && name[1] <= '9':
				return nil
			case f != nil && !f.IsDeclaration() && m.Size()+added.Size()+f.Size() > maxSeedSize:
				added.Funcs = append(added.Funcs, declarationOf(f))
			case f != nil:
				added.Funcs = append(added.Funcs, f)
			case g != nil:
				g = new(*g)
				g.Meta, g.Trail = nil, g.Trail.Without("comdat")
				added.Globals = append(added.Globals, g)
			}
			taken[name] = true
		}
		m.Funcs, m.Globals = append(m.Funcs, added.Funcs...), append(m.Globals, added.Globals...)
	}
	m.Types = slices.Clone(s.whole.Types)
	if len(m.Types) > 0 {
		llvm.Prune(m)
	}
	return m
}

// bare returns a copy of f without what ties it to the rest of its module: debug information, numbered metadata
// and its comdat. Mutants that shared those would clash.
func bare(f *ir.Func) *ir.Func {
	f = f.Clone()
	f.Meta, f.UseOrders, f.Trail = nil, nil, f.Trail.Without("comdat")
	for op := range f.Ops() {
		op.Meta = slices.DeleteFunc(slices.Clone(op.Meta), func(a ir.Attachment) bool { return !a.IsKeyword() && !strings.HasPrefix(a.Node, "!{") })
		if op.Code == ir.Debug {
			op.Erase()
		}
	}
	return f
}

func declarationOf(f *ir.Func) *ir.Func {
	d := ir.NewFunc(f.Name, f.Ret)
	d.Variadic = f.Variadic
	for _, param := range f.Params {
		d.AddParam(param.Type, "")
	}
	return d
}
