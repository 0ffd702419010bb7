// Package rulegen builds programs from the patterns of rules, for an oracle to judge.
package rulegen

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
// bits, before and after the rewrite. A typing with too many is left out if a smaller one has been tried, and
// otherwise sampled evenly.
func Instances(variants []*rules.Rule) iter.Seq2[*ir.Module, *ir.Module] {
	return func(yield func(before, after *ir.Module) bool) {
		for _, r := range variants {
			set := rules.NewSet([]*rules.Rule{r})
			for tried, t := range r.Typings([]int{1, 2, 3, 4}) {
				s := newSpace(r, set, t, numbers)
				if tried > 0 && (s.size > maxInstances || s.size*s.inputs > maxInputs) {
					continue
				}
				for n := 0; n < s.size; n += 1 + s.size/(maxInstances+1) {
					if !s.try(n, yield) {
						return
					}
				}
			}
		}
	}
}

// Samples is Instances for the widths that programs have. It takes the typings in turn, so that the first few
// samples cover them all, and builds at most so many functions to find those that the rules apply to.
func Samples(variants []*rules.Rule, attempts int) iter.Seq2[*ir.Module, *ir.Module] {
	return func(yield func(before, after *ir.Module) bool) {
		var spaces []space
		for _, r := range variants {
			set, constants := rules.NewSet([]*rules.Rule{r}), boundaryNumbers(r.Literals())
			for _, t := range r.Typings([]int{1, 8, 16, 32, 64}) {
				if slices.Max(t) > 1 {
					spaces = append(spaces, newSpace(r, set, t, constants))
				}
			}
		}
		// A prime that is larger than any list of forms visits each function of a space once, in a scattered order.
		const stride = 2654435761
		for round, left := 0, attempts; len(spaces) > 0 && left > 0; round++ {
			for _, s := range spaces {
				if !s.try(round*stride%s.size, yield) {
					return
				}
			}
			left -= len(spaces)
			spaces = slices.DeleteFunc(spaces, func(s space) bool { return s.size == round+1 })
		}
	}
}

func moduleOf(f *ir.Func) *ir.Module { return &ir.Module{Funcs: []*ir.Func{f}} }

// space numbers the functions that a pattern gives at one typing, with each choice of form for each leaf.
type space struct {
	typed
	set    *rules.Set
	leaves []rules.Leaf
	forms  [][]form
	// size counts the functions, and inputs those of one function at small widths.
	size, inputs int
}

func newSpace(r *rules.Rule, set *rules.Set, t rules.Typing, constants func(width int) []int64) space {
	s := space{typed: typed{r, t}, set: set, leaves: r.Leaves(t), size: 1, inputs: 1}
	for _, leaf := range s.leaves {
		forms := formsOf(leaf, t, constants)
		s.forms, s.size = append(s.forms, forms), min(s.size*len(forms), 1<<40)
		if !leaf.Number {
			s.inputs = min(s.inputs<<min(leaf.Width, 4), 1<<20)
		}
	}
	return s
}

// try yields function n before and after the rule, if the rule applies. It returns false once yield does.
func (s space) try(n int, yield func(before, after *ir.Module) bool) bool {
	offer := func(before *ir.Func) bool {
		after := rewritten(before, s.set)
		return after == nil || yield(moduleOf(before), moduleOf(after))
	}
	p, values := newProgram(), make([]*ir.Value, len(s.leaves))
	for i, leaf := range s.leaves {
		forms := s.forms[i]
		values[i] = forms[n%len(forms)](p, leaf)
		n /= len(forms)
	}
	root := s.rule.Example(p.Builder, s.typing, values)
	branched := slices.ContainsFunc(s.leaves, func(l rules.Leaf) bool { return l.Interest&rules.InBranch != 0 })
	if branched && !s.rule.IsBranch() && root.Type == ir.Bool() {
		f := p.fn.Clone()
		if !offer(program{f, ir.At(f.Entry())}.finish(f.Entry().Last().Result(), true)) {
			return false
		}
	}
	return offer(p.finish(root, s.rule.IsBranch()))
}

// rewritten returns a copy of f in which the set's rule has been applied to the last operation that it fits, or nil.
func rewritten(f *ir.Func, set *rules.Set) *ir.Func {
	var m rules.Matcher
	root := func(f *ir.Func) *ir.Op {
		last := f.Entry().Last()
		if m.Find(set, last) != nil {
			return last
		}
		if last.Prev() != nil && m.Find(set, last.Prev()) != nil {
			return last.Prev()
		}
		return nil
	}
	if root(f) == nil {
		return nil
	}
	f = f.Clone()
	op := root(f)
	v := m.Apply()
	if v != nil {
		op.Result().ReplaceWith(v)
	}
	cleanup.DCE(&pass.Context{Func: f})
	return f
}
