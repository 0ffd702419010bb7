// Package repeat makes a pattern of ever larger programs out of one small function, for the search for blow-ups.
package repeat

import (
	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/pattern"
)

// largestUnit is the most instructions that are repeated. A steep growth needs many copies in a program that is still small.
const largestUnit = 40

// A shape lays out the copies of a unit. It has a weight, which is how often it is drawn.
type shape struct {
	name   string
	weight int
	write  func(*writer)
}

// Pattern repeats a function of the module in a shape that it draws, or scales one of its numbers. It reports false if
// that gives no valid programs. The module is left as it is.
func Pattern(c *choose.Chooser, m *ir.Module) (pattern.Pattern, bool) {
	// Most numbers are no sizes, but those that are need no copies at all.
	const scaledShare choose.Percent = 12
	if c.Chance(scaledShare) {
		return scaled(c, m)
	}
	shapes := llvmShapes()
	if m.MLIR {
		shapes = mlirShapes()
	}
	var menu choose.Menu[shape]
	for _, s := range shapes {
		menu.Add(s.weight, s)
	}
	return menu.Pick(c).pattern(c, m)
}

func (s shape) pattern(c *choose.Chooser, m *ir.Module) (pattern.Pattern, bool) {
	extract := llvmUnit
	if m.MLIR {
		extract = mlirUnit
	}
	u, ok := extract(c, m)
	if !ok {
		return pattern.Pattern{}, false
	}
	w := newWriter(c, u)
	s.write(w)
	p := pattern.Pattern{Parts: w.parts, First: w.first, Counts: "the number of copies " + s.name}
	return p, p.IsValid()
}

func scaled(c *choose.Chooser, m *ir.Module) (pattern.Pattern, bool) {
	all := pattern.Numbers(m, true)
	if len(all) == 0 || m.Size() > largestUnit {
		return pattern.Pattern{}, false
	}
	p := choose.From(c, all)
	// That is 8,192 bits or 1,024 lanes, which programs do have.
	const largest = 128
	p.Found = largest
	return p, p.IsValid()
}
