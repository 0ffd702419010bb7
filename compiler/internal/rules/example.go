package rules

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// maxTypings bounds the work on a rule with many independent types.
const maxTypings = 4096

// Typing gives a width to each class of a rule's types.
type Typing []int

// Typings returns the ways to give the rule's free types one of the given widths so that all its operations exist.
func (r *Rule) Typings(widths []int) []Typing {
	all := []Typing{r.widths}
	for class, fixed := range r.widths {
		if fixed != 0 {
			continue
		}
		var next []Typing
		for _, t := range all[:min(len(all), maxTypings)] {
			for _, width := range widths {
				next = append(next, slices.Clone(t))
				next[len(next)-1][class] = width
			}
		}
		all = next
	}
	return slices.DeleteFunc(all, func(t Typing) bool {
		return slices.ContainsFunc(slices.Concat(r.slots, r.built), func(n *node) bool {
			return n.kind == operation && !n.constant && !n.wellTyped(t)
		})
	})
}

// Literals returns the numbers that are written in the rule.
func (r *Rule) Literals() (all []int64) {
	for _, term := range []*node{r.pattern, r.replacement, r.guard} {
		_ = term.walk(func(n *node) error {
			if n.kind == literal {
				all = append(all, n.n)
			}
			return nil
		})
	}
	return all
}

// Interest says what a guard or a replacement wants to know about a value.
type Interest uint8

// The interests.
const (
	InBits Interest = 1 << iota
	InSignBits
	InDefined
	InConstant
	InCompare
	InBranch
)

var interests = [len(factNames)]Interest{
	knownZeros: InBits, knownOnes: InBits, isNonNegative: InBits, signBits: InSignBits, isDefined: InDefined,
	isConstant: InConstant, compareWidth: InCompare, onlyBranchedOn: InBranch,
}

// Leaf is a name in a pattern that does not stand for an operation.
type Leaf struct {
	Name  string
	Width int
	// Number says that only a constant matches.
	Number   bool
	Interest Interest
}

// interestIn includes what is asked about the operations that a value feeds.
func (r *Rule) interestIn(slot int) (all Interest) {
	var feeds func(n *node) bool
	feeds = func(n *node) bool { return n.slot == slot || slices.ContainsFunc(n.args, feeds) }
	var visit func(n *node)
	visit = func(n *node) {
		if n.kind == fact && feeds(r.slots[n.args[0].slot]) {
			all |= interests[n.fact]
		}
		for _, arg := range n.args {
			visit(arg)
		}
	}
	visit(r.replacement)
	if r.guard != nil {
		visit(r.guard)
	}
	return all
}

// Leaves lists the names that an example of the pattern needs values for.
func (r *Rule) Leaves(t Typing) (leaves []Leaf) {
	for slot, n := range r.slots {
		if n.kind <= number {
			leaves = append(leaves, Leaf{n.name, t[n.class], n.kind == number, r.interestIn(slot)})
		}
	}
	return leaves
}

// Width returns the width of the value that the rule replaces, or of the condition if it replaces a branch.
func (r *Rule) Width(t Typing) int { return t[r.pattern.class] }

// IsBranch reports whether the rule replaces a branch.
func (r *Rule) IsBranch() bool { return r.pattern.code == ir.CondBr }

// Example inserts the pattern, with a value for each of its Leaves. It returns the value that the rule
// replaces, or the condition if it replaces a branch.
func (r *Rule) Example(b ir.Builder, t Typing, leaves []*ir.Value) *ir.Value {
	values := make([]*ir.Value, len(r.slots))
	for slot, n := range r.slots {
		typ := ir.Int(t[n.class])
		switch {
		case n.kind <= number:
			values[slot], leaves = leaves[0], leaves[1:]
		case n.kind != operation:
			values[slot] = ir.IntConst(typ, int64(n.bits(typ.Bits())))
		case n.code == ir.CondBr:
			values[slot] = values[n.args[0].slot]
		default:
			values[slot] = n.insert(b, typ, values).Result()
		}
	}
	return values[r.pattern.slot]
}
