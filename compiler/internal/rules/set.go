package rules

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// Set is a list of rules, indexed for matching. Of two rules that apply, the earlier wins.
type Set struct {
	byOpcode [ir.NumOpcodes][]candidate
}

// candidate is one operand order of a rule. An operation can match only if its shape, under mask, is want.
type candidate struct {
	mask, want shape
	pattern    *node
	rule       *Rule
}

// NewSet indexes rules.
func NewSet(rules []*Rule) *Set {
	s := new(Set)
	for _, r := range rules {
		for _, pattern := range commuted(r.pattern) {
			mask, want := r.shapeFor(pattern)
			s.byOpcode[pattern.code] = append(s.byOpcode[pattern.code], candidate{mask, want, pattern, r})
		}
	}
	return s
}

// commuted returns a pattern in every operand order. A constant on the right stays there, since the combiner
// moves constants to the right.
func commuted(n *node) []*node {
	forms := []*node{n}
	for i, arg := range n.args {
		before := forms
		for _, other := range commuted(arg)[1:] {
			for _, form := range before {
				changed := *form
				changed.args = slices.Clone(form.args)
				changed.args[i] = other
				forms = append(forms, &changed)
			}
		}
	}
	if !n.commutes() {
		return forms
	}
	right := n.args[1]
	if right.kind != variable && right.kind != operation || right.slot == n.args[0].slot {
		return forms
	}
	for _, form := range forms {
		turned := *form
		turned.args, turned.pred = []*node{form.args[1], form.args[0]}, form.pred.Swapped()
		forms = append(forms, &turned)
	}
	return forms
}
