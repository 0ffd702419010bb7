package rulegen

import (
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/rules"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// form makes a value for a leaf of a pattern.
type form func(p program, leaf rules.Leaf) *ir.Value

func plain(p program, leaf rules.Leaf) *ir.Value { return p.param(leaf.Name, leaf.Width) }

// numbers returns every number of a small width, and the likely ones of a larger.
func numbers(width int) (all []int64) {
	if width <= 4 {
		for n := range int64(1) << width {
			all = append(all, n)
		}
		return all
	}
	w, sign := int64(width), int64(1)<<(width-1)
	return []int64{0, 1, 2, 3, 4, 5, 7, 8, 15, 16, -1, -2, -8, w / 2, w - 1, w, 1<<(w/2) - 1, sign, sign - 1, 0x55}
}

// boundaryNumbers adds to numbers those at which a rule is most likely to go wrong: around the ones that it
// names, and around the limits of the narrower types.
func boundaryNumbers(literals []int64) func(width int) []int64 {
	return func(width int) []int64 {
		all := numbers(width)
		for _, n := range slices.Concat(literals, []int64{1 << 7, 1 << 8, 1 << 15, 1 << 16, 1 << 31, 1 << 32}) {
			all = append(all, n-1, n, n+1, -n)
		}
		spare := max(0, 64-width)
		for i, n := range all {
			all[i] = n << spare >> spare
		}
		slices.Sort(all)
		return slices.Compact(all)
	}
}

// formsOf lists the values to try for a leaf: a parameter, and whatever can make the guard's facts true of it.
func formsOf(leaf rules.Leaf, t rules.Typing, constants func(width int) []int64) (forms []form) {
	if !leaf.Number {
		forms = append(forms, plain)
	}
	if leaf.Number || leaf.Interest&rules.InConstant != 0 {
		for _, n := range constants(leaf.Width) {
			forms = append(forms, func(program, rules.Leaf) *ir.Value { return ir.IntConst(ir.Int(leaf.Width), n) })
		}
	}
	if leaf.Number {
		return forms
	}
	if leaf.Interest&rules.InBits != 0 {
		forms = append(forms, maskedForms(leaf.Width)...)
	}
	for by := 1; by < leaf.Width && leaf.Interest&rules.InSignBits != 0; by++ {
		forms = append(forms, func(p program, leaf rules.Leaf) *ir.Value { return p.withConst(ir.AShr, plain(p, leaf), int64(by), 0) })
	}
	if leaf.Interest&rules.InDefined != 0 {
		forms = append(forms, func(p program, leaf rules.Leaf) *ir.Value {
			p.fn.Attrs.SetParam(len(p.fn.Params), ir.Attrs{"noundef"})
			return plain(p, leaf)
		})
	}
	if leaf.Interest&rules.InCompare != 0 && leaf.Width == 1 {
		for _, width := range slices.Compact(slices.Sorted(slices.Values(t))) {
			forms = append(forms, func(p program, leaf rules.Leaf) *ir.Value {
				return p.Compare(ir.SLT, p.param(leaf.Name, width), ir.Zero(ir.Int(width)))
			})
		}
	}
	return forms
}

// maskedForms gives a parameter each mix of bits that are known to be zero and known to be one.
func maskedForms(width int) (forms []form) {
	for _, zeros := range numbers(width) {
		for _, ones := range numbers(width) {
			if zeros&ones == 0 && zeros|ones != 0 {
				forms = append(forms, func(p program, leaf rules.Leaf) *ir.Value {
					return p.withConst(ir.Or, p.withConst(ir.And, plain(p, leaf), ^zeros, -1), ones, 0)
				})
			}
		}
	}
	return forms
}
