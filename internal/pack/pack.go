// Package pack puts many small programs into one module, and takes the compiled module apart again.
package pack

import (
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
)

// Pack is several programs in one module, which saves starting the tool for each.
type Pack struct {
	Module *ir.Module
	// Members holds the places of the programs in their batch.
	Members []int
	// Owners gives, for each defined function, the place of its program among the members.
	Owners map[string]int
	// shared spells whatever programs may have in common, by name.
	shared map[string]string
}

func newPack(first *ir.Module) *Pack {
	module := &ir.Module{DataLayout: first.DataLayout, Triple: first.Triple, MLIR: first.MLIR, Meta: first.Meta}
	return &Pack{Module: module, Owners: map[string]int{}, shared: map[string]string{}}
}

// part is something of a program, other than a function body, that another program may have too.
type part struct {
	name, text string
	addTo      func(*ir.Module)
}

func partsOf(m *ir.Module) (parts []part) {
	for _, f := range m.Funcs {
		if f.IsDeclaration() {
			parts = append(parts, part{f.Name, string(f.AppendKey(nil)), func(to *ir.Module) { to.Funcs = append(to.Funcs, f) }})
		}
	}
	for _, g := range m.Globals {
		parts = append(parts, part{g.Name, llvm.PrintGlobal(g), func(to *ir.Module) { to.Globals = append(to.Globals, g) }})
	}
	for _, t := range m.Types {
		parts = append(parts, part{t.Name(), string(t.AppendBody(nil)), func(to *ir.Module) { to.Types = append(to.Types, t) }})
	}
	for _, node := range m.Metadata {
		parts = append(parts, part{node.Name, node.Text, func(to *ir.Module) { to.Metadata = append(to.Metadata, node) }})
	}
	for _, line := range m.Extra {
		name, _, _ := strings.Cut(line, " = ")
		parts = append(parts, part{name, line, func(to *ir.Module) { to.Extra = append(to.Extra, line) }})
	}
	return parts
}

// add takes a program in, unless it disagrees with one that is already there.
func (p *Pack) add(m *ir.Module, place int) bool {
	if m.DataLayout != p.Module.DataLayout || m.Triple != p.Module.Triple || m.MLIR != p.Module.MLIR || !slices.Equal(m.Meta, p.Module.Meta) {
		return false
	}
	parts := partsOf(m)
	for _, part := range parts {
		_, defined := p.Owners[part.name]
		text, seen := p.shared[part.name]
		if defined || seen && text != part.text {
			return false
		}
	}
	for f := range m.Definitions() {
		_, defined := p.Owners[f.Name]
		_, declared := p.shared[f.Name]
		if defined || declared {
			return false
		}
	}
	// What is new is settled first, since a program may repeat a line of its module-level assembly.
	fresh := slices.DeleteFunc(parts, func(part part) bool {
		_, seen := p.shared[part.name]
		return seen
	})
	for _, part := range fresh {
		p.shared[part.name] = part.text
		part.addTo(p.Module)
	}
	for f := range m.Definitions() {
		p.Owners[f.Name] = len(p.Members)
		p.Module.Funcs = append(p.Module.Funcs, f)
	}
	p.Module.NewFloats = p.Module.NewFloats || m.NewFloats
	p.Members = append(p.Members, place)
	return true
}

// First packs up to most of the queued programs, and returns those that are left.
func First(programs []*ir.Module, queue []int, most int) (*Pack, []int) {
	p := newPack(programs[queue[0]])
	var left []int
	for i, place := range queue {
		if len(p.Members) == most {
			return p, append(left, queue[i:]...)
		}
		if !p.add(programs[place], place) {
			left = append(left, place)
		}
	}
	return p, left
}

// Unpack splits the compiled pack into a module for each member, with all that its functions refer to.
func (p *Pack) Unpack(programs []*ir.Module, output *ir.Module) []*ir.Module {
	funcs, globals := make(map[string]*ir.Func, len(output.Funcs)), make(map[string]*ir.Global, len(output.Globals))
	for _, f := range output.Funcs {
		funcs[f.Name] = f
	}
	for _, g := range output.Globals {
		globals[g.Name] = g
	}
	modules := make([]*ir.Module, len(p.Members))
	for i, place := range p.Members {
		m := &ir.Module{DataLayout: output.DataLayout, Triple: output.Triple, Types: output.Types, Metadata: output.Metadata, Extra: output.Extra}
		m.MLIR, m.RefCounted = output.MLIR, output.RefCounted
		e := extractor{m, funcs, globals}
		for f := range programs[place].Definitions() {
			e.take(f.Name)
		}
		for _, g := range programs[place].Globals {
			e.take(g.Name)
		}
		modules[i] = m
	}
	return modules
}

// extractor copies symbols into a small module.
type extractor struct {
	into    *ir.Module
	funcs   map[string]*ir.Func
	globals map[string]*ir.Global
}

func (e extractor) take(name string) {
	f := e.funcs[name]
	if f != nil && !slices.Contains(e.into.Funcs, f) {
		e.into.Funcs = append(e.into.Funcs, f)
		e.follow(f.Personality)
		for op := range f.Ops() {
			for _, arg := range op.Args {
				e.follow(arg)
			}
		}
	}
	g := e.globals[name]
	if g != nil && !slices.Contains(e.into.Globals, g) {
		e.into.Globals = append(e.into.Globals, g)
		e.follow(g.Init)
	}
}

func (e extractor) follow(v *ir.Value) {
	if v == nil || v.Kind < ir.ConstSplat {
		return
	}
	v.Walk(func(c *ir.Value) {
		if c.Kind == ir.ConstGlobal {
			e.take(c.Name)
		}
	})
}
