package external

import (
	"context"
	"slices"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/pack"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
)

// Coverage implements judge.Tool.
func (t *Tool) Coverage() (judge.Coverage, error) {
	blocks, err := t.driver.Coverage()
	if err != nil {
		return nil, err
	}
	return blocks, nil
}

// tracedOrder returns the place of the one order whose batch is traced: that of the tool left to itself, if it is there.
func tracedOrder(orders []string) int {
	return max(0, slices.IndexFunc(orders, func(order string) bool { return order == judge.Written || order == judge.Reverse }))
}

// runTraced runs a pack, and credits what it reached to its members if the batch asks for that.
func (b *batch) runTraced(ctx context.Context, p *pack.Pack, in judge.Invocation) (ending.Run, error) {
	trace := b.options.Trace
	if trace == nil {
		return b.tool.driver.Run(ctx, in)
	}
	blocks, err := b.tool.driver.Coverage()
	if err != nil {
		return ending.Run{}, err
	}
	recording := blocks.Record()
	in.Setups = append(in.Setups, recording.Setup)
	r, err := b.tool.driver.Run(ctx, in)
	for function, reach := range recording.Functions {
		owner, ok := p.Owners[llvm.SpellName(function)]
		if ok && function != "" {
			// A program is compiled again after a later one has failed.
			place := p.Members[owner]
			b.reach[place] = append(b.reach[place], reach...)
		} else {
			trace.Uncredited = append(trace.Uncredited, reach...)
		}
	}
	if r.Ending == judge.Finished {
		trace.Uncredited = append(trace.Uncredited, recording.Tail()...)
	} else {
		b.retry(recording.Tail())
	}
	trace.Command = r.Command.WithoutFiles().Without("debug-pass-manager", "filetype").String()
	return r, err
}

// credit gives the programs that compiled what they reached. The blocks of the others are left for later ones.
func (b *batch) credit(outcomes []judge.Outcome) {
	for place, reach := range b.reach {
		slices.Sort(reach)
		reach = slices.Compact(reach)
		o := &outcomes[place]
		if o.Compiled() {
			o.Reach = reach
		} else {
			b.retry(reach)
		}
	}
}

func (b *batch) retry(blocks []judge.Block) {
	if len(blocks) == 0 {
		return
	}
	trace := b.options.Trace
	all, _ := b.tool.driver.Coverage() // it has found the blocks
	trace.Uncredited = append(trace.Uncredited, all.Retry(blocks)...)
}
