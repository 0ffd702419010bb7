package shrink

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// shortenChains bypasses the links of each long chain, in which every operation takes the one before it. Compile time
// may grow steeply with its length, and taking out many links at once finds the shortest chain that fails by halving.
func shortenChains(s *subject) (edits []edit) {
	const long = 12
	for f := range s.Definitions() {
		length := map[*ir.Op]int{}
		for op := range f.Ops() {
			from := linkOf(op)
			if from != nil {
				length[op] = length[from.Def] + 1
			}
			if length[op] < long {
				continue
			}
			edits = append(edits, onOp(op, func(f *body, op *ir.Op) {
				from := linkOf(op)
				if from != nil {
					op.Result().ReplaceWith(from)
					f.remove(op)
					f.rewired = true // a phi's operand may not reach every use
				}
			}))
		}
	}
	return edits
}

// linkOf returns the first operand that is another operation's result and could stand for op's own, or nil.
func linkOf(op *ir.Op) *ir.Value {
	i := slices.IndexFunc(op.Args, func(v *ir.Value) bool { return v.Kind == ir.Result && v.Type == op.Type() })
	if i < 0 || len(op.Results) != 1 || !deletable(op) {
		return nil
	}
	return op.Args[i]
}
