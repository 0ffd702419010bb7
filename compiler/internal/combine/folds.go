package combine

import (
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/fold"
	"github.com/fixpoint/fixpoint/compiler/internal/known"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// Fold is a rewrite that the rule language cannot say, because it holds for any opcode or any type.
type Fold struct {
	Name string
	On   func(ir.Opcode) bool
	// Apply returns what replaces the result of op, or that result if it changed op in place, or nil.
	// It may insert operations right in front of op.
	Apply func(op *ir.Op, bits *known.Cache) *ir.Value
}

// Folds returns the built-in folds, in the order in which they are tried.
func Folds() []Fold {
	return []Fold{
		{"inline-constant", OneOf(ir.Constant), inlineConstant},
		{"fold-constant", isLanewise, func(op *ir.Op, _ *known.Cache) *ir.Value { return fold.Op(op) }},
		{"fold-poison", isLanewise, foldPoison},
		{"constant-right", func(c ir.Opcode) bool { return c == ir.ICmp || c.Form() == ir.IntBinary && c.Is(ir.Commutative) }, constantRight},
		{"known-constant", OneOf(ir.And, ir.Or, ir.Shl, ir.LShr, ir.AShr, ir.Trunc, ir.Mul, ir.UDiv), knownConstant},
		{"select-decided", OneOf(ir.Select), selectDecided},
		{"phi-same", OneOf(ir.Phi), phiSame},
		{"freeze-defined", OneOf(ir.Freeze), freezeDefined},
		{"extract-inserted", OneOf(ir.ExtractElement), extractInserted},
		{"field-inserted", OneOf(ir.ExtractValue), fieldInserted},
		{"fneg-fneg", OneOf(ir.FNeg), fnegFNeg},
	}
}

// OneOf returns a test for the given opcodes.
func OneOf(codes ...ir.Opcode) func(ir.Opcode) bool {
	return func(c ir.Opcode) bool { return slices.Contains(codes, c) }
}

// isLanewise reports whether an opcode works on integer lanes, and gives poison if any operand is.
func isLanewise(c ir.Opcode) bool {
	switch c.Form() {
	case ir.IntUnary, ir.IntBinary, ir.IntTernary, ir.IntWithFlag, ir.ThreeWay:
		return true
	}
	return c == ir.ICmp || c == ir.Trunc || c == ir.ZExt || c == ir.SExt
}

// inlineConstant makes MLIR's constant operations operands, which is where rules look for constants.
func inlineConstant(op *ir.Op, _ *known.Cache) *ir.Value {
	v := op.Args[0]
	if v.Type.IsInt() && v.Kind <= ir.ConstList {
		return v
	}
	return nil
}

func foldPoison(op *ir.Op, _ *known.Cache) *ir.Value {
	for _, arg := range op.Args {
		if arg.Kind == ir.ConstPoison {
			return ir.Poison(op.Type())
		}
	}
	return nil
}

func constantRight(op *ir.Op, _ *known.Cache) *ir.Value {
	x, y := op.Args[0], op.Args[1]
	// Attributes of a call belong to one operand each.
	if !x.IsConst() || y.IsConst() || op.Call != nil && len(op.Call.Params) > 0 {
		return nil
	}
	op.SetArg(0, y)
	op.SetArg(1, x)
	op.Pred = op.Pred.Swapped()
	return op.Result()
}

func knownConstant(op *ir.Op, bits *known.Cache) *ir.Value {
	t := op.Type()
	if !fold.Fits(t) {
		return nil
	}
	b := bits.Of(op.Result())
	if !b.Constant(t.Bits()) {
		return nil
	}
	return ir.IntConst(t, int64(b.One))
}

func selectDecided(op *ir.Op, _ *known.Cache) *ir.Value {
	cond, yes, no := op.Args[0], op.Args[1], op.Args[2]
	switch {
	case fold.IsNumber(cond) && cond.SplatLane() != nil:
		return op.Args[2-fold.Lane(cond, 0)]
	case ir.Same(yes, no), no.Kind == ir.ConstPoison:
		return yes
	case yes.Kind == ir.ConstPoison:
		return no
	}
	return nil
}

// phiSame replaces a phi that only ever takes one value. That value reaches the block on its first entry,
// so it dominates the phi.
func phiSame(op *ir.Op, _ *known.Cache) (only *ir.Value) {
	for _, arg := range op.Args {
		if arg == op.Result() {
			continue
		}
		if only != nil && !ir.Same(only, arg) {
			return nil
		}
		only = arg
	}
	return only
}

func freezeDefined(op *ir.Op, _ *known.Cache) *ir.Value {
	x := op.Args[0]
	switch {
	case known.Defined(op.Block().Func(), x):
		return x
	case (x.Kind == ir.ConstPoison || x.Kind == ir.ConstUndef) && x.Type.IsInt():
		return ir.Zero(x.Type)
	}
	return nil
}

// extractInserted finds a lane in a constant, or in the chain of insertions that made the vector.
func extractInserted(op *ir.Op, _ *known.Cache) *ir.Value {
	const maxChain = 64
	vector := op.Args[0]
	inRange := func(index *ir.Value) bool {
		return fold.IsNumber(index) && index.Bits < uint64(op.Args[0].Type.Lanes())
	}
	if !inRange(op.Args[1]) {
		return nil
	}
	for range maxChain {
		insert := vector.DefinedBy(ir.InsertElement)
		switch {
		case vector.IsConst():
			return vector.Elem(int(op.Args[1].Bits))
		case insert == nil || !inRange(insert.Args[2]):
			return nil
		case insert.Args[2].Bits == op.Args[1].Bits:
			return insert.Args[1]
		}
		vector = insert.Args[0]
	}
	return nil
}

// fieldInserted finds a field of a pair in the insertions that made it.
func fieldInserted(op *ir.Op, _ *known.Cache) *ir.Value {
	whole := op.Args[0]
	for range 2 {
		insert := whole.DefinedBy(ir.InsertValue)
		switch {
		case insert != nil && slices.Equal(insert.Indices, op.Indices):
			return insert.Args[1]
		case insert == nil || insert.Indices[0] == op.Indices[0]:
			return nil
		}
		whole = insert.Args[0]
	}
	return nil
}

func fnegFNeg(op *ir.Op, _ *known.Cache) *ir.Value {
	inner := op.Args[0].DefinedBy(ir.FNeg)
	if inner != nil {
		return inner.Args[0]
	}
	return nil
}
