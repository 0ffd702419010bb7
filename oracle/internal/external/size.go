package external

import (
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
)

const (
	// quadraticFrom is the number of pieces of one value from which a scheduler's quadratic work on them dominates.
	quadraticFrom = 50
	// bytesPerOp sizes text that has not been read.
	bytesPerOp = 60
)

// size counts the instructions of the named function, or of the whole program if there is no such function.
func size(p judge.Program, function string) (size int) {
	if p.Module == nil {
		return len(p.Text) / bytesPerOp
	}
	funcs := p.Module.Funcs
	f := p.Module.Func(function)
	if f != nil {
		funcs = []*ir.Func{f}
	}
	for _, f := range funcs {
		for op := range f.Ops() {
			n := members(op.Type())
			size += n + n*n/quadraticFrom
		}
	}
	return size
}

// members counts the scalars in a type, since compilers take an aggregate or a long vector apart.
func members(t ir.Type) int {
	const most, lanesAtOnce = 1 << 16, 16
	return max(1, min(most, t.Leaves()), t.Lanes()/lanesAtOnce)
}
