package flatten

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
)

// inline lowers the block of a region with values for its parameters, and returns what it passes on.
func (b *builder) inline(r *ir.Region, params []*ir.Value) []*ir.Value {
	if len(r.Blocks) == 0 {
		return nil
	}
	b.bind(r.Blocks[0].Params, params)
	return b.flat(b.straight(r.Blocks[0]).Args)
}

func (b *builder) conditional(op *ir.Op, condition *ir.Value) []*ir.Value {
	arms, join := []*ir.Block{b.newBlock(nil), b.newBlock(nil)}, b.newBlock(op.Results)
	b.CondBr(condition, arms[0], arms[1])
	for i, arm := range arms {
		b.Block = arm
		yielded := b.inline(op.Regions[i], nil)
		b.Br(join, yielded...)
	}
	b.Block = join
	return join.Params
}

// repeat ends the test of a loop, and moves on to its body.
func (b *builder) repeat(again *ir.Value, exit *ir.Block, results []*ir.Value) {
	body, branch := b.newBlock(nil), b.Op(ir.CondBr, ir.Void(), again)
	branch.AddSucc(body)
	branch.AddSucc(exit, results...)
	b.Block = body
}

func (b *builder) forLoop(op *ir.Op, args []*ir.Value) []*ir.Value {
	head, exit := b.newBlock(op.Args[2:]), b.newBlock(op.Results)
	limit, step := args[1], args[2]
	if b.source {
		b.require(b.Compare(ir.SGT, step, ir.Zero(step.Type)), "a loop's step is not positive")
	}
	b.Br(head, slices.Concat(args[:1], args[3:])...)
	b.Block = head
	b.repeat(b.Compare(ir.SLT, head.Params[0], limit), exit, head.Params[1:])
	yielded := b.inline(op.Regions[0], head.Params)
	next := b.binary(ir.SAddSat, head.Params[0], step)
	if b.source {
		b.require(b.Compare(ir.EQ, next, b.binary(ir.Add, head.Params[0], step)), "a loop's counter overflows")
	}
	b.Br(head, append([]*ir.Value{next}, yielded...)...)
	b.Block = exit
	return exit.Params
}

func (b *builder) while(op *ir.Op, args []*ir.Value) []*ir.Value {
	head, exit := b.newBlock(op.Args), b.newBlock(op.Results)
	b.Br(head, args...)
	b.Block = head
	tested := b.inline(op.Regions[0], head.Params)
	b.repeat(tested[0], exit, tested[1:])
	yielded := b.inline(op.Regions[1], tested[1:])
	b.Br(head, yielded...)
	b.Block = exit
	return exit.Params
}
