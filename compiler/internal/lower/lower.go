// Package lower turns each block into a DAG of the operations that a machine has: switches become setcc and
// brcond, addresses become sums of bytes, and equal nodes become one.
package lower

import (
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/cleanup"
	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/compiler/internal/rules"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/layout"
)

// Run is the pass.
func Run(ctx *pass.Context) {
	for _, op := range slices.Collect(ctx.Func.Ops()) {
		switch {
		case op.Code == ir.Switch:
			ctx.Outdate(op.Block().Region())
			chainCases(op)
			ctx.Fired("switch-chain")
		case op.Code == ir.GEP && ctx.Layout() != nil && countBytes(op, ctx.Layout()):
			ctx.Fired("byte-offset")
		}
	}
	fallThrough(ctx)
	cleanup.CSE{Local: true}.Run(ctx)
}

// chainCases tests one case after another, each in a block of its own.
func chainCases(sw *ir.Op) {
	block, args, targets := sw.Block(), slices.Clone(sw.OwnArgs()), slices.Clone(sw.Succs)
	values := make([][]*ir.Value, len(targets))
	for i := range targets {
		values[i] = ir.Edge{Op: sw, Index: i}.Values()
	}
	sw.Erase()
	for i := 1; i < len(targets); i++ {
		next := block.Region().NewBlock("")
		br := ir.At(block).Op(ir.CondBr, ir.Void(), ir.At(block).Compare(ir.EQ, args[0], args[i]))
		br.AddSucc(targets[i], values[i]...)
		br.AddSucc(next)
		block = next
	}
	ir.At(block).Br(targets[0], values[0]...)
}

// IsByteOffset reports whether a GEP adds one i64 to a pointer.
func IsByteOffset(gep *ir.Op) bool {
	return gep.Elem == ir.Int(8) && len(gep.Args) == 2 && gep.Args[1].Type == ir.Int(64)
}

// countBytes rewrites a GEP on an opaque pointer so that IsByteOffset holds.
func countBytes(gep *ir.Op, l *layout.Layout) bool {
	if gep.Type() != ir.Ptr() || IsByteOffset(gep) || !gep.Elem.IsSized() {
		return false
	}
	b, word := ir.Before(gep), ir.Int(64)
	offset, t := ir.Zero(word), ir.Array(0, gep.Elem)
	for _, index := range gep.Args[1:] {
		var step *ir.Value
		if t.Kind() == ir.StructKind {
			field := int(index.Bits)
			step = ir.IntConst(word, int64(l.FieldOffset(t, field)))
			t = t.Member(field)
		} else {
			step = b.Value(ir.Mul, word, asWord(b, index), ir.IntConst(word, int64(stride(l, t))))
			t = t.Member(0)
		}
		offset = b.Value(ir.Add, word, step, offset)
	}
	gep.SetArgs(gep.Args[0], offset)
	gep.Elem, gep.Flags = ir.Int(8), 0
	return true
}

// asWord brings the index of a GEP to 64 bits.
func asWord(b ir.Builder, index *ir.Value) *ir.Value {
	word := ir.Int(64)
	switch {
	case index.Type == word:
		return index
	case index.Type.Bits() < word.Bits():
		return b.Value(ir.SExt, word, index)
	}
	return b.Value(ir.Trunc, word, index)
}

// stride returns the distance in bytes between the members of an array, or of a vector, whose lanes have no padding.
func stride(l *layout.Layout, t ir.Type) uint64 {
	if t.IsVector() {
		return l.StoreSize(t.Member(0))
	}
	return l.AllocSize(t.Member(0))
}

// fallThrough negates each branch whose first target comes next, since a brcond jumps only when it is true.
func fallThrough(ctx *pass.Context) {
	blocks := ctx.Func.Body.Blocks
	for i, next := range blocks[1:] {
		br := blocks[i].Last()
		if br != nil && br.Code == ir.CondBr && br.Succs[0] == next {
			br.SetArg(0, ir.Before(br).Value(ir.Xor, ir.Bool(), br.Args[0], ir.BoolConst(true)))
			rules.SwapSuccessors(br)
			ctx.Fired("fall-through")
		}
	}
}
