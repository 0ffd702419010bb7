// Package rules is the language of rewrite rules: its parser, its type checker and its matcher.
//
// A rule reads `name: pattern => replacement if guard for X in a, b`; docs/rules.md is the manual.
// Parsing expands each `for` clause into one [Rule] per choice, and a [Set] expands each commutative
// operation into both operand orders, so matching never backtracks.
package rules

import "github.com/fixpoint/fixpoint/internal/ir"

// Limits on one rule, which let the matcher work in fixed arrays.
const (
	maxSlots   = 16
	maxClasses = 64
	maxOrders  = 64
)

// Rule is one rewrite. The rules that a `for` clause gives share their name.
type Rule struct {
	Name string
	// Pass is the pass that the file's last `pass` line named, or empty if it had none.
	Pass string
	At   Position

	pattern, replacement, guard *node
	// slots holds a pattern node for each value that a match binds.
	slots []*node
	// widths holds the width of each class of types, or 0 where a match decides it.
	widths []int
	// built lists the replacement's operations and its outermost constants, operands first.
	built []*node
}

type nodeKind uint8

const (
	variable  nodeKind = iota // any value
	number                    // a name for an integer constant
	literal                   // n
	signedMin                 // INT_MIN
	signedMax                 // INT_MAX
	operation
	fact   // something known about a matched value
	both   // &&
	either // ||
)

// node is a term of a pattern, a replacement or a guard.
type node struct {
	kind  nodeKind
	code  ir.Opcode
	pred  ir.Predicate
	flags ir.Flags
	fact  factKind
	// ordered turns commutative matching off; swapped exchanges the successors of a branch.
	ordered, swapped bool
	// constant says that the term can be computed while the rule is applied.
	constant bool
	n        int64
	args     []*node
	// slot is where a match keeps the value, and class is shared by the nodes that have one width.
	slot, class int

	name string
	// typed is the annotation after a colon: "i8", or the name of a value.
	typed string
	at    Position
}

func (n *node) commutes() bool { return !n.ordered && (n.code.Is(ir.Commutative) || n.code == ir.ICmp) }

// walk calls visit on the operands of n and then on n, until one call fails.
func (n *node) walk(visit func(*node) error) error {
	if n == nil {
		return nil
	}
	for _, arg := range n.args {
		err := arg.walk(visit)
		if err != nil {
			return err
		}
	}
	return visit(n)
}

type factKind uint8

const (
	widthOf factKind = iota
	knownZeros
	knownOnes
	signBits
	compareWidth
	// The rest are true or false.
	oneUse
	isConstant
	isDefined
	isNonNegative
	onlyBranchedOn
)

var factNames = [...]string{
	widthOf: "width", knownZeros: "zeros", knownOnes: "ones", signBits: "signbits", oneUse: "oneuse",
	isConstant: "const", isDefined: "defined", isNonNegative: "nonneg", onlyBranchedOn: "branched",
	compareWidth: "cmpwidth",
}

// arity returns how many operands a rule writes for an opcode, or 0 if rules cannot use it.
// The flag of abs, ctlz and cttz is left out: any matches, and a new operation gets false.
func arity(code ir.Opcode) int {
	switch code.Form() {
	case ir.IntUnary, ir.IntWithFlag:
		return 1
	case ir.IntBinary, ir.ThreeWay:
		return 2
	case ir.IntTernary:
		return 3
	}
	switch code {
	case ir.Trunc, ir.ZExt, ir.SExt, ir.Freeze, ir.CondBr:
		return 1
	case ir.ICmp:
		return 2
	case ir.Select:
		return 3
	}
	return 0
}
