// Package lab builds programs from the patterns of rules, for an oracle to judge.
package lab

import (
	"iter"
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/cleanup"
	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/compiler/internal/rules"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// A typing is tried in full if it has no more instances, and no more inputs over all of them, than this.
const (
	maxInstances = 1 << 12
	maxInputs    = 1 << 15
)

// Instances yields each function that one of the rules, which share a name, applies to at widths of up to four
// bits, before and after the rewrite. If there is none, as for bswap, it goes on to the usual widths.
func Instances(variants []*rules.Rule) iter.Seq2[*ir.Module, *ir.Module] {
	return func(yield func(before, after *ir.Module) bool) {
		for _, r := range variants {
			set, found := rules.NewSet([]*rules.Rule{r}), false
			for _, widths := range [][]int{{1, 2, 3, 4}, {1, 8, 16, 32, 64}} {
				for before := range examples(r, widths) {
					if after := rewritten(before, set); after != nil {
						if found = true; !yield(moduleOf(before), moduleOf(after)) {
							return
						}
					}
				}
				if found {
					break
				}
			}
		}
	}
}

func moduleOf(f *ir.Func) *ir.Module { return &ir.Module{Funcs: []*ir.Func{f}} }

// examples yields the pattern with each choice of form for each leaf. A typing with too many is left out if
// a smaller one has been tried, and otherwise sampled evenly.
func examples(r *rules.Rule, widths []int) iter.Seq[*ir.Func] {
	return func(yield func(*ir.Func) bool) {
		for tried, t := range r.Typings(widths) {
			leaves := r.Leaves(t)
			forms, instances, inputs := make([][]form, len(leaves)), 1, 1
			for i, leaf := range leaves {
				forms[i] = formsOf(leaf, t)
				instances = min(instances*len(forms[i]), 1<<40)
				if !leaf.Number {
					inputs = min(inputs<<min(leaf.Width, 4), 1<<20)
				}
			}
			if tried > 0 && widths[len(widths)-1] <= 4 && (instances > maxInstances || instances*inputs > maxInputs) {
				continue
			}
			branched := slices.ContainsFunc(leaves, func(l rules.Leaf) bool { return l.Interest&rules.InBranch != 0 })
			for n := 0; n < instances; n += 1 + instances/(maxInstances+1) {
				p, values, rest := newProgram(), make([]*ir.Value, len(leaves)), n
				for i, leaf := range leaves {
					values[i], rest = forms[i][rest%len(forms[i])](p, leaf), rest/len(forms[i])
				}
				root := r.Example(p.Builder, t, values)
				if branched && !r.IsBranch() && root.Type == ir.Bool() {
					f := p.fn.Clone()
					if !yield(program{f, ir.At(f.Entry())}.finish(f.Entry().Last().Result(), true)) {
						return
					}
				}
				if !yield(p.finish(root, r.IsBranch())) {
					return
				}
			}
		}
	}
}

// rewritten returns a copy of f in which the set's rule has been applied to the last operation that it fits, or nil.
func rewritten(f *ir.Func, set *rules.Set) *ir.Func {
	var m rules.Matcher
	root := func(f *ir.Func) *ir.Op {
		if last := f.Entry().Last(); m.Find(set, last) != nil {
			return last
		} else if last.Prev() != nil && m.Find(set, last.Prev()) != nil {
			return last.Prev()
		}
		return nil
	}
	if root(f) == nil {
		return nil
	}
	f = f.Clone()
	op := root(f)
	if v := m.Apply(); v != nil {
		op.Result().ReplaceWith(v)
	}
	cleanup.DCE(&pass.Context{Func: f})
	return f
}
