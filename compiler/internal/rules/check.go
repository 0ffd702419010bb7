package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/compiler/internal/fold"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// checker binds the names of a rule and infers its types by union-find over classes of equal width.
type checker struct {
	*Rule
	named  map[string]*node
	parent []int
	fixed  []int
	// orders bounds how many ways there are to commute the pattern.
	orders int
}

func (r *Rule) check() error {
	if r.pattern.kind != operation {
		return r.pattern.at.errorf("a pattern must be an operation")
	}
	if (r.pattern.code == ir.CondBr) != (r.replacement.kind == operation && r.replacement.code == ir.CondBr) {
		return r.replacement.at.errorf("only a branch can replace a branch")
	}
	c := checker{Rule: r, named: map[string]*node{}, orders: 1}
	steps := []struct {
		root  *node
		visit func(*node) error
	}{
		{r.pattern, c.bind}, {r.replacement, c.resolve}, {r.guard, c.resolve},
		{r.pattern, c.infer}, {r.replacement, c.infer}, {r.guard, c.infer},
	}
	for _, step := range steps {
		err := step.root.walk(step.visit)
		if err != nil {
			return err
		}
	}
	err := c.unify(r.replacement, r.pattern.class)
	if err != nil {
		return err
	}
	if r.guard != nil {
		if !r.guard.constant {
			return r.guard.at.errorf("a guard can only compute with constants and facts such as zeros(x)")
		}
		err := c.unify(r.guard, c.newClass(1))
		if err != nil {
			return err
		}
	}
	if c.orders > maxOrders {
		return r.At.errorf("a pattern may have at most %d operand orders: mark some operations .ordered", maxOrders)
	}
	err = c.numberClasses()
	if err != nil {
		return err
	}
	return c.plan(r.replacement)
}

func (c *checker) newClass(width int) int {
	c.parent, c.fixed = append(c.parent, len(c.parent)), append(c.fixed, width)
	return len(c.parent) - 1
}

func (c *checker) find(class int) int {
	for c.parent[class] != class {
		class = c.parent[class]
	}
	return class
}

func (c *checker) unify(n *node, class int) error {
	a, b := c.find(n.class), c.find(class)
	if c.fixed[a] != 0 && c.fixed[b] != 0 && c.fixed[a] != c.fixed[b] {
		return n.at.errorf("this is an i%d where an i%d is needed", c.fixed[a], c.fixed[b])
	}
	c.parent[a], c.fixed[b] = b, max(c.fixed[a], c.fixed[b])
	return nil
}

// bind gives a node of the pattern its slot.
func (c *checker) bind(n *node) error {
	if n.kind > operation || n.swapped {
		return n.at.errorf("a pattern holds only operations, names and numbers")
	}
	first := c.named[n.name]
	if first != nil {
		if n.kind == operation {
			return n.at.errorf("%s already names another value", n.name)
		}
		n.slot, n.class = first.slot, first.class
		return nil
	}
	if n.commutes() {
		c.orders *= 2
	}
	if len(c.slots) == maxSlots {
		return n.at.errorf("a pattern may have at most %d values", maxSlots)
	}
	n.slot, n.class, c.slots = len(c.slots), c.newClass(0), append(c.slots, n)
	if n.name != "" {
		c.named[n.name] = n
	}
	return nil
}

// resolve looks up the names in a node of the replacement or the guard.
func (c *checker) resolve(n *node) error {
	n.class = c.newClass(0)
	n.constant = n.kind == fact || n.kind != variable && n.code != ir.CondBr &&
		!slices.ContainsFunc(n.args, func(arg *node) bool { return !arg.constant })
	switch {
	case n.kind == fact && n.args[0].kind > number:
		return n.at.errorf("%s takes a name from the pattern", factNames[n.fact])
	case n.kind >= both && !n.constant:
		return n.at.errorf("&& and || join only constants and facts")
	case n.name == "":
		return nil
	case n.kind == operation:
		return n.at.errorf("only a pattern can name an operation")
	}
	bound := c.named[n.name]
	if bound == nil || bound.code == ir.CondBr {
		return n.at.errorf("%s is not a value of the pattern", n.name)
	}
	n.slot, n.class = bound.slot, bound.class
	return nil
}

// infer records which widths around n must agree.
func (c *checker) infer(n *node) error {
	if n.code == ir.CondBr && n != c.pattern && n != c.replacement {
		return n.at.errorf("a branch has no value")
	}
	same, boolean := n.args, []*node(nil)
	class := n.class
	switch {
	case n.kind == fact && (n.fact == widthOf || n.fact == signBits || n.fact == compareWidth), n.code.Form() == ir.Cast:
		same = nil
	case n.kind == fact && n.fact >= oneUse:
		same, boolean = nil, []*node{n}
	case n.kind >= both, n.code == ir.CondBr:
		boolean = []*node{n}
	case n.code == ir.ICmp:
		class, boolean = n.args[0].class, []*node{n}
	case n.code.Form() == ir.ThreeWay:
		class = n.args[0].class
	case n.code == ir.Select:
		same, boolean = n.args[1:], n.args[:1]
	}
	for _, b := range boolean {
		err := c.unify(b, c.newClass(1))
		if err != nil {
			return err
		}
	}
	for _, arg := range same {
		err := c.unify(arg, class)
		if err != nil {
			return err
		}
	}
	return c.annotate(n)
}

func (c *checker) annotate(n *node) error {
	if n.typed == "" {
		return nil
	}
	like := c.named[n.typed]
	if like != nil {
		return c.unify(n, like.class)
	}
	digits, ok := strings.CutPrefix(n.typed, "i")
	width, err := strconv.Atoi(digits)
	if !ok || err != nil || width < 1 || width > fold.MaxBits {
		return n.at.errorf("%s is neither a type from i1 to i64 nor a value of the pattern", n.typed)
	}
	return c.unify(n, c.newClass(width))
}

// numberClasses makes the classes dense. A constant that nothing gives a width is computed in 64 bits.
func (c *checker) numberClasses() error {
	dense := map[int]int{}
	for _, root := range []*node{c.pattern, c.replacement, c.guard} {
		err := root.walk(func(n *node) error {
			class := c.find(n.class)
			_, seen := dense[class]
			if !seen {
				width := c.fixed[class]
				if width == 0 && root != c.pattern {
					width = -1
				}
				dense[class], c.widths = len(c.widths), append(c.widths, width)
			}
			n.class = dense[class]
			if c.widths[n.class] < 0 && (!n.constant || n.code.Form() == ir.Cast) {
				return n.at.errorf("the type of this is not known: write :x after it for the type of x, or :i8")
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	if len(c.widths) > maxClasses {
		return c.At.errorf("a rule may have at most %d types", maxClasses)
	}
	for class, width := range c.widths {
		if width < 0 {
			c.widths[class] = fold.MaxBits
		}
	}
	return nil
}

// plan lists what applying the rule has to make, and gives each a slot after those of the pattern.
func (c *checker) plan(n *node) error {
	if n.kind <= number {
		if n.slot == c.pattern.slot {
			return n.at.errorf("the replacement cannot use the value that it replaces")
		}
		return nil
	}
	if !n.constant {
		for _, arg := range n.args {
			err := c.plan(arg)
			if err != nil {
				return err
			}
		}
	}
	if len(c.built) == maxSlots {
		return n.at.errorf("a replacement may have at most %d values", maxSlots)
	}
	n.slot, c.built = len(c.slots)+len(c.built), append(c.built, n)
	return nil
}
