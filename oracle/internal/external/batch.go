package external

import (
	"context"
	"errors"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/pack"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/machine"
	"github.com/fixpoint/fixpoint/oracle/internal/permute"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// batch is the compiling of many programs in one order.
type batch struct {
	// tool runs packs, and alone runs single programs exactly as the user would.
	tool, alone *Tool
	options     judge.Options
	programs    []*ir.Module
	outcomes    []judge.Outcome
	// confirmed marks the programs that have been judged alone.
	confirmed []bool
}

// CheckBatch judges many small programs, as many in one process as will go.
func (t *Tool) CheckBatch(ctx context.Context, programs []*ir.Module, o judge.Options) ([]judge.Outcome, error) {
	orders, err := t.chooseOrders(o.Orders, true)
	if err != nil {
		return nil, err
	}
	if t.changesMeaning() != "" {
		o.Effort = judge.Skip
	}
	batches := make([]*batch, len(orders))
	for i, order := range orders {
		batches[i] = t.newBatch(order, programs, o)
		if i > 0 {
			batches[i].skipFailed(batches[0])
		}
		if err := batches[i].compile(ctx); err != nil {
			return nil, err
		}
		o.Feedback = false
	}
	if err := compare(ctx, programs, batches); err != nil {
		return nil, err
	}
	merged, each := make([]judge.Outcome, len(programs)), make([]judge.Outcome, len(orders))
	for place := range programs {
		for i, b := range batches {
			if each[i] = b.outcomes[place]; orders[i] == judge.Permuted {
				each[i].Failing = b.programs[place]
			}
		}
		if merged[place] = gravest(orders, each); o.Costs && merged[place].Verdict == verdict.OK {
			merged[place], _ = t.costlier(orders, each, merged[place])
		}
	}
	if o.Costs && t.family != judge.Llc {
		err = t.compileAgain(ctx, orders[0], merged)
	}
	return merged, err
}

func (t *Tool) newBatch(order string, programs []*ir.Module, o judge.Options) *batch {
	b := &batch{tool: t.inOrder(order).withoutFixpointCheck(), alone: t.inOrder(order), options: o, programs: programs}
	b.outcomes, b.confirmed = make([]judge.Outcome, len(programs)), make([]bool, len(programs))
	if order == judge.Permuted {
		b.programs = make([]*ir.Module, len(programs))
		for i, m := range programs {
			b.programs[i] = permute.Module(m)
		}
	}
	return b
}

// skipFailed leaves out what has already cost an earlier batch a restart without becoming a finding.
func (b *batch) skipFailed(earlier *batch) {
	for place, o := range earlier.outcomes {
		if o.Refused || o.Unconfirmed {
			b.outcomes[place].Result = unknown(o.Reason)
		}
	}
}

// compile gives every program an outcome that says whether it compiled, and to what.
func (b *batch) compile(ctx context.Context) error {
	var queue []int
	for place, o := range b.outcomes {
		if o.Verdict == "" {
			queue = append(queue, place)
		}
	}
	return b.compileAll(ctx, queue)
}

// leastPack keeps a run of failures from shrinking packs to where starting the tool costs the most.
const leastPack = 64

// compileAll sizes packs by how far the last one got, since a restart reads the whole pack again.
func (b *batch) compileAll(ctx context.Context, queue []int) error {
	for most := len(queue); len(queue) > 0; {
		p, left := pack.First(b.programs, queue, most)
		culprit, err := b.compilePack(ctx, p)
		if err != nil {
			return err
		}
		switch culprit {
		case allCompiled:
			queue, most = left, 2*most
		case nobodyNamed:
			half := len(p.Members) / 2
			err = errors.Join(b.compileAll(ctx, p.Members[:half]), b.compileAll(ctx, p.Members[half:]))
			queue = left
		default:
			err = b.suspect(ctx, p.Members[culprit])
			// Those before the culprit are known to compile, so they ride along for nothing.
			queue, most = append(slices.Delete(p.Members, culprit, culprit+1), left...), culprit+max(leastPack, culprit)
			if culprit >= leastPack && err == nil {
				err, queue, most = b.compileAll(ctx, queue[:culprit:culprit]), queue[culprit:], 2*culprit
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// What compilePack returns when it does not return a member.
const (
	allCompiled = -1
	nobodyNamed = -2
)

// compilePack runs the tool once, and returns the member at which it failed.
func (b *batch) compilePack(ctx context.Context, p *pack.Pack) (culprit int, err error) {
	t, o := b.tool, b.options
	in := judge.Invocation{Input: irtext.Print(p.Module), CPU: t.pace.budget(p.Size), Dump: true}
	in.Discard = o.Effort == judge.Skip && !o.Costs && !o.Feedback
	var runner *machine.Runner
	if t.family == judge.Llc {
		if o.Effort != judge.Skip {
			// Without a runner the programs are still checked for hangs and crashes.
			runner, _ = t.machineFor(ctx, p.Module.Triple)
		}
		in.Discard = runner == nil && !o.Costs
	}
	if runner != nil && !o.Costs {
		t = t.forObjects()
	}
	// The log of a whole pipeline takes several times as long as the pipeline.
	countsVisits := o.Feedback && t.onlyPass() == "instcombine" && t.abilities().counter() != ""
	if countsVisits {
		in.Extra = visitOptions(t.abilities().counter())
	} else if t.family == judge.Opt && t.onlyPass() != "" && t.silentDumps.Load() {
		in.Extra = []string{logPassesOption}
	}
	r, err := t.run(ctx, in)
	if err != nil {
		return 0, err
	}
	if r.Ending == judge.Finished && b.accept(ctx, p, r, in.Discard) {
		t.pace.learn(p.Size, r.CPU)
		if countsVisits {
			b.countVisits(p, r.Stderr)
		}
		if runner != nil && o.Costs {
			// Costs are counted in assembly, so the object takes a second run.
			if r.Stdout, err = t.compileObject(ctx, in.Input, 2*in.CPU); err != nil {
				return allCompiled, ctx.Err()
			}
		}
		if runner != nil {
			err = b.runPack(ctx, runner, p, r.Stdout)
		}
		return allCompiled, err
	}
	return b.locate(ctx, p, in, r)
}

// accept records the output of a pack, and reports whether it could be read.
func (b *batch) accept(ctx context.Context, p *pack.Pack, r run, discarded bool) bool {
	var outputs []*ir.Module
	if b.tool.family == judge.Llc && b.options.Costs {
		b.countAssembly(p, r.Stdout)
	} else if !discarded && b.tool.family != judge.Llc {
		output, _ := b.tool.readOutput(ctx, r)
		if output == nil {
			return false
		}
		outputs = p.Unpack(b.programs, output)
	}
	for i, place := range p.Members {
		if b.outcomes[place].Verdict = verdict.OK; outputs != nil {
			b.outcomes[place].Output = outputs[i]
		}
		if outputs != nil && b.options.Costs {
			b.outcomes[place].Cost = outputs[i].Size()
		}
	}
	return true
}

// compare checks the outputs of all orders against their source, which is then run only once.
func compare(ctx context.Context, programs []*ir.Module, batches []*batch) error {
	o := batches[0].options
	if o.Effort == judge.Skip {
		return nil
	}
	checker := refine.New(o.Effort)
	var outputs []*ir.Module
	var from []*batch
	for place, source := range programs {
		outputs, from = outputs[:0], from[:0]
		for _, b := range batches {
			if out := b.outcomes[place]; out.Output != nil && !b.confirmed[place] {
				outputs, from = append(outputs, out.Output), append(from, b)
			}
		}
		if len(outputs) == 0 {
			continue
		}
		var hint *verdict.Witness
		if o.Hints != nil {
			hint = o.Hints[place]
		}
		for i, result := range checker.Check(ctx, source, hint, outputs...) {
			if err := from[i].judged(ctx, place, result); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}
