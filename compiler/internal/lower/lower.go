// Package lower turns each block into a DAG of the operations that a machine has.
package lower

import (
	"github.com/fixpoint/fixpoint/compiler/internal/cleanup"
	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/compiler/internal/rules"
	"github.com/fixpoint/fixpoint/internal/ir"
)

// Run is the pass.
func Run(ctx *pass.Context) {
	fallThrough(ctx)
	cleanup.CSE{Local: true}.Run(ctx)
}

// fallThrough negates each branch whose first target comes next, since a brcond jumps only when it is true.
func fallThrough(ctx *pass.Context) {
	blocks := ctx.Func.Body.Blocks
	for i, next := range blocks[1:] {
		if br := blocks[i].Last(); br.Code == ir.CondBr && br.Succs[0] == next {
			br.SetArg(0, ir.Before(br).Value(ir.Xor, ir.Bool(), br.Args[0], ir.BoolConst(true)))
			rules.SwapSuccessors(br)
			ctx.Fired("fall-through")
		}
	}
}
