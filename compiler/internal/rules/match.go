package rules

import (
	"math/big"

	"github.com/fixpoint/fixpoint/compiler/internal/fold"
	"github.com/fixpoint/fixpoint/compiler/internal/known"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// Matcher finds and applies rules. It is scratch space for one goroutine; a failed match allocates nothing.
type Matcher struct {
	// Local keeps patterns within one block, as in a DAG.
	Local bool
	// MLIR passes over the rules whose replacement MLIR cannot spell, and drops the flags that it cannot.
	MLIR bool
	// Barred, if set, says which rules to pass over.
	Barred func(rule string) bool
	// Known must be reset by whoever edits the function.
	Known known.Cache

	rule *Rule
	root *ir.Op
	// like has the lanes that all values of the match have; lanes is how many of them differ in a constant.
	like   ir.Type
	lanes  int
	values [2 * maxSlots]*ir.Value
	widths [maxClasses]int
	// indices has a bit for each class that is MLIR's index type, and not the integer of its width.
	indices uint64
}

// Find returns the first rule of a set that applies to op, or nil. Apply may follow.
func (m *Matcher) Find(s *Set, op *ir.Op) *Rule {
	candidates := s.byOpcode[op.Code]
	if len(candidates) == 0 {
		return nil
	}
	have := shapeOf(op)
	m.root = op
	for i := range candidates {
		c := &candidates[i]
		if have&c.mask == c.want && m.try(c) {
			return c.rule
		}
	}
	return nil
}

func (m *Matcher) try(c *candidate) bool {
	m.rule, m.lanes = c.rule, 1
	clear(m.values[:len(c.rule.slots)])
	if !m.operands(c.pattern, m.root) {
		return false
	}
	result := m.root.Result()
	if result == nil {
		result = m.root.Args[0]
	}
	m.values[c.pattern.slot], m.like = result, result.Type
	return m.typesAgree() && m.guardHolds() && (m.Barred == nil || !m.Barred(c.rule.Name)) && m.prepare()
}

func (m *Matcher) operands(n *node, op *ir.Op) bool {
	if op.Pred != n.pred || op.Flags&n.flags != n.flags {
		return false
	}
	for i, arg := range n.args {
		if !m.value(arg, op.Args[i]) {
			return false
		}
	}
	return true
}

func (m *Matcher) value(n *node, v *ir.Value) bool {
	bound := m.values[n.slot]
	if bound != nil && !ir.Same(bound, v) {
		return false
	}
	m.values[n.slot] = v
	switch n.kind {
	case variable:
		return true
	case operation:
		def := v.DefinedBy(n.code)
		return def != nil && (!m.Local || def.Block() == m.root.Block()) && m.operands(n, def)
	case number:
		m.lanes = max(m.lanes, fold.DistinctLanes(v))
		return fold.IsNumber(v)
	}
	return n.isSpelledBy(v)
}

// isSpelledBy reports whether every lane of v is the literal n.
func (n *node) isSpelledBy(v *ir.Value) bool {
	if !fold.IsNumber(v) {
		return n.kind == literal && v.Big != nil && v.BigSigned().Cmp(big.NewInt(n.n)) == 0
	}
	want := n.bits(v.Type.Bits())
	if n.kind == literal && want != uint64(n.n) && fold.Signed(want, v.Type.Bits()) != n.n {
		return false // 4 is not a way to write an i2 zero
	}
	for i := range fold.DistinctLanes(v) {
		if fold.Lane(v, i) != want {
			return false
		}
	}
	return true
}

// bits returns a literal, wrapped to a width.
func (n *node) bits(width int) uint64 {
	switch n.kind {
	case signedMin:
		return fold.SignBit(width)
	case signedMax:
		return fold.SignBit(width) - 1
	}
	return uint64(n.n) & fold.Mask(width)
}

// typesAgree gives each class its width, and checks that the matched values are integers that fit their classes.
func (m *Matcher) typesAgree() bool {
	copy(m.widths[:], m.rule.widths)
	var integers uint64
	m.indices = 0
	for slot, n := range m.rule.slots {
		t := m.values[slot].Type
		if t.IsIndex() {
			m.indices |= 1 << n.class
		} else {
			integers |= 1 << n.class
		}
		if m.widths[n.class] == 0 {
			m.widths[n.class] = t.Bits()
		}
		if !t.IsInt() || !t.SameLanes(m.like) || t.Bits() != m.widths[n.class] {
			return false
		}
	}
	return m.indices&integers == 0
}
