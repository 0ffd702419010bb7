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

// shape has a byte for each of the first three operands, and one for the predicate. An operand's byte is the
// opcode that defines it, or constantHead.
type shape uint32

const (
	constantHead = shape(ir.NumOpcodes)
	headMask     = shape(0xff)
	headBits     = 8
	predShift    = 3 * headBits
)

func shapeOf(op *ir.Op) shape {
	s := shape(op.Pred) << predShift
	for i, arg := range op.Args[:min(3, len(op.Args))] {
		if arg.Kind == ir.Result {
			s |= shape(arg.Def.Code) << (i * headBits)
		} else if arg.IsConst() {
			s |= constantHead << (i * headBits)
		}
	}
	return s
}

// NewSet indexes rules.
func NewSet(rules []*Rule) *Set {
	s := new(Set)
	for _, r := range rules {
		for _, pattern := range commuted(r.pattern) {
			c := candidate{mask: headMask << predShift, want: shape(pattern.pred) << predShift, pattern: pattern, rule: r}
			for i, arg := range pattern.args {
				if arg.kind == variable {
					continue
				}
				head := constantHead
				if arg.kind == operation {
					head = shape(arg.code)
				}
				c.mask, c.want = c.mask|headMask<<(i*headBits), c.want|head<<(i*headBits)
			}
			s.byOpcode[pattern.code] = append(s.byOpcode[pattern.code], c)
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
	if n.ordered || !n.code.Is(ir.Commutative) && n.code != ir.ICmp {
		return forms
	}
	if right := n.args[1]; right.kind != variable && right.kind != operation || right.slot == n.args[0].slot {
		return forms
	}
	for _, form := range forms {
		turned := *form
		turned.args, turned.pred = []*node{form.args[1], form.args[0]}, form.pred.Swapped()
		forms = append(forms, &turned)
	}
	return forms
}
