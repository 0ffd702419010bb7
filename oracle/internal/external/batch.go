package external

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/pack"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
	"github.com/fixpoint/fixpoint/oracle/internal/machine"
	"github.com/fixpoint/fixpoint/oracle/internal/permute"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// batch is the compiling of many programs in one order.
type batch struct {
	tool     *Tool
	options  judge.Options
	programs []*ir.Module
	outcomes []judge.Outcome
	// confirmed marks the programs that have been judged alone.
	confirmed []bool
	// reach holds what each program has run, in any process.
	reach [][]judge.Block
	// ended says that the suspect has been found that Options.Until asks for.
	ended bool
}

// CheckBatch judges many small programs, as many in one process as will go.
func (t *Tool) CheckBatch(ctx context.Context, programs []*ir.Module, o judge.Options) ([]judge.Outcome, error) {
	orders, err := t.chooseOrders(o.Orders, true)
	if err != nil {
		return nil, err
	}
	if t.changesMeaning() != nil {
		o.Effort = judge.Skip
	}
	batches := make([]*batch, len(orders))
	for i, order := range orders {
		batches[i] = t.newBatch(order, programs, o)
		if i != tracedOrder(orders) {
			batches[i].options.Trace = nil
		}
		if i > 0 {
			batches[i].options.Keep = false
			batches[i].skipFailed(batches[0])
		}
		err := batches[i].compile(ctx)
		if err != nil {
			return nil, err
		}
	}
	err = compare(ctx, programs, batches)
	if err != nil {
		return nil, err
	}
	merged, each := make([]judge.Outcome, len(programs)), make([]judge.Outcome, len(orders))
	for place := range programs {
		for i, b := range batches {
			each[i] = b.outcomes[place]
			if orders[i] == judge.Permuted {
				each[i].Failing = b.programs[place]
			}
		}
		merged[place] = gravest(orders, each)
		if o.Costs && merged[place].Verdict == verdict.OK {
			merged[place], _ = t.costlier(programs[place], orders, each, merged[place])
		}
	}
	batches[tracedOrder(orders)].credit(merged)
	if o.Costs && !t.traits().MachineCode {
		err = t.compileAgain(ctx, orders[0], merged)
	}
	return merged, err
}

func (t *Tool) newBatch(order string, programs []*ir.Module, o judge.Options) *batch {
	b := &batch{tool: t.inOrder(order), options: o, programs: programs, reach: make([][]judge.Block, len(programs))}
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
			b.outcomes[place] = judge.Outcome{Result: unknown(o.Reason), Refused: o.Refused}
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
	for most := len(queue); len(queue) > 0 && !b.ended; {
		p, left := pack.First(b.programs, queue, most)
		culprit, r, err := b.compilePack(ctx, p)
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
			err = b.suspect(ctx, p.Members[culprit], r)
			// Those before the culprit are likely to compile. They go last, so that no later failure costs them again.
			queue, most = slices.Concat(p.Members[culprit+1:], left, b.unsettled(p.Members[:culprit], r)), max(leastPack, 2*culprit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// unsettled returns which of the programs in front of a culprit must be compiled again. A code generator takes one
// function at a time through nearly all its passes, so a second run would seldom show more.
func (b *batch) unsettled(places []int, r ending.Run) []int {
	if !b.options.Disposable || !b.tool.traits().MachineCode || r.Function == "" {
		return places
	}
	for _, place := range places {
		b.outcomes[place].Result = unknown("a later program of its batch failed")
	}
	return nil
}

// What compilePack returns when it does not return a member.
const (
	allCompiled = -1
	nobodyNamed = -2
)

func (b *batch) readsText() bool { return b.options.Costs || b.options.Keep }

// invocation returns a run that is cut short once it is far past its expected cost.
func (b *batch) invocation(input []byte, slack int) judge.Invocation {
	o := b.options
	in := judge.Invocation{Input: input, Dump: true, Fixpoint: judge.OneIteration, Discard: o.Effort == judge.Skip && !b.readsText()}
	// A suspect is confirmed later, unless an earlier one has turned out to be false.
	in.Watch = b.tool.watch(len(input)/bytesPerOp, o.Slack == 0)
	in.CPU = b.tool.pace.budget(input, o.Slack+slack)
	if o.Until != nil {
		in.Fixpoint = judge.TwoIterations
	} else {
		// Most programs of a campaign finish, so a false suspect costs it more than the wait for a true one.
		in.CPU = b.tool.pace.budget(input, o.Slack) + ending.Startup
		// Watching slows the tool, so it waits until the run has taken longer than it should.
		in.Watch.From = max(in.Watch.From, b.tool.pace.budget(input, 0)*3/5)
	}
	// A program that needs one and a half times the limit here is sure to pass the limit when it is confirmed.
	in.CPU = min(in.CPU, b.tool.driver.Limits().CPU*3/2+b.tool.driver.Startup()+b.tool.pace.work(input))
	return in
}

// stuckAfter is a hundred times what a pass takes for a generated function.
const stuckAfter = 100 * time.Millisecond

// compilePack runs the tool once, and returns the member at which it failed.
func (b *batch) compilePack(ctx context.Context, p *pack.Pack) (culprit int, r ending.Run, err error) {
	t, o, m := b.tool, b.options, p.Module
	if len(p.Members) == 1 {
		m = b.programs[p.Members[0]]
	}
	in := b.invocation(irtext.Print(m), 0)
	in.Packed = len(p.Members) >= leastPack
	if o.Generated && o.Until == nil && len(p.Members) > 1 && in.Watch.From > 3*stuckAfter {
		in.Watch.Stuck = stuckAfter
	}
	var runner *machine.Runner
	if t.traits().MachineCode {
		if o.Effort != judge.Skip {
			// Without a runner the programs are still checked for hangs and crashes.
			runner, err = t.runner(ctx, m.Triple)
			if errors.Is(err, machine.ErrSetup) {
				return 0, r, err
			}
		}
		in.Discard, in.Object = runner == nil && !b.readsText(), runner != nil && !b.readsText()
	}
	r, err = b.runTraced(ctx, p, in)
	if err != nil {
		return 0, r, err
	}
	if r.Ending != judge.Finished || !b.accept(ctx, p, r, in.Discard) {
		culprit, err = b.locate(ctx, p, in, r)
		return culprit, r, err
	}
	t.pace.learn(in.Input, r.CPU)
	if runner != nil {
		err = b.runPack(ctx, runner, p, in, r.Stdout)
	}
	if err == nil && t.traits().MachineCode && o.Effort != judge.Skip {
		err = b.checkMarkers(ctx, p.Members)
	}
	return allCompiled, r, err
}

// locate finds the member at which a run failed, by the function that the tool names.
func (b *batch) locate(ctx context.Context, p *pack.Pack, in judge.Invocation, r ending.Run) (int, error) {
	if len(p.Members) == 1 {
		return 0, nil
	}
	function, err := b.tool.driver.Culprit(ctx, in, r)
	owner, ok := p.Owners[function]
	if ok {
		return owner, err
	}
	return nobodyNamed, err
}

// accept records the output of a pack, and reports whether it could be read.
func (b *batch) accept(ctx context.Context, p *pack.Pack, r ending.Run, discarded bool) bool {
	var outputs []*ir.Module
	if b.tool.traits().MachineCode && b.readsText() {
		b.readAssembly(p, r.Stdout)
	} else if !discarded && !b.tool.traits().MachineCode {
		output, _ := b.tool.readOutput(ctx, r)
		if output == nil {
			return false
		}
		outputs = p.Unpack(b.programs, output)
	}
	for i, place := range p.Members {
		b.outcomes[place].Verdict = verdict.OK
		if outputs != nil {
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
	usual, careful := refine.New(o.Effort), refine.New(judge.Careful)
	var outputs []*ir.Module
	var from []*batch
	for place, source := range programs {
		outputs, from = outputs[:0], from[:0]
		for _, b := range batches {
			out := b.outcomes[place]
			if out.Output != nil && !b.confirmed[place] {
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
		checker := usual
		if o.IsNovel != nil && o.IsNovel(source, outputs[0]) {
			checker = careful
		}
		for i, result := range checker.Check(ctx, source, hint, outputs...) {
			err := from[i].judged(ctx, place, result)
			if err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}
