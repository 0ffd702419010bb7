package external

import (
	"bytes"
	"context"
	"errors"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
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
	b := &batch{tool: t.inOrder(order), alone: t.inOrder(order), options: o, programs: programs}
	b.outcomes, b.confirmed = make([]judge.Outcome, len(programs)), make([]bool, len(programs))
	if t.abilities().checksFixpoint() {
		b.tool = b.tool.withoutFixpointCheck()
	}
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
		p, left := packFirst(b.programs, queue, most)
		culprit, err := b.compilePack(ctx, p)
		if err != nil {
			return err
		}
		switch {
		case culprit == allCompiled:
			queue, most = left, 2*most
		case culprit == nobodyNamed:
			half := len(p.members) / 2
			err = errors.Join(b.compileAll(ctx, p.members[:half]), b.compileAll(ctx, p.members[half:]))
			queue = left
		default:
			err = b.suspect(ctx, p.members[culprit])
			// Those before the culprit are known to compile, so they ride along for nothing.
			queue, most = append(slices.Delete(p.members, culprit, culprit+1), left...), culprit+max(leastPack, culprit)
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
func (b *batch) compilePack(ctx context.Context, p *pack) (culprit int, err error) {
	t, o := b.tool, b.options
	in := judge.Invocation{Input: llvm.Print(p.module), CPU: t.pace.budget(p.size), Dump: true}
	in.Discard = o.Effort == judge.Skip && !o.Costs && !o.Feedback
	if t.family == judge.Llc {
		in.Discard = true
	}
	countsVisits := o.Feedback && t.family == judge.Opt && t.abilities().counter() != ""
	if countsVisits {
		in.Extra = visitOptions(t.abilities().counter())
	} else if t.onlyPass() != "" && t.silentDumps.Load() {
		in.Extra = []string{logPassesOption}
	}
	r, err := t.run(ctx, in)
	if err != nil {
		return 0, err
	}
	if r.Ending == judge.Finished && b.accept(p, r, in.Discard) {
		t.pace.learn(p.size, r.CPU)
		if countsVisits {
			b.countVisits(p, r.Stderr)
		}
		return allCompiled, nil
	}
	return b.locate(ctx, p, in, r)
}

// accept records the output of a pack, and reports whether it could be read.
func (b *batch) accept(p *pack, r run, discarded bool) bool {
	var outputs []*ir.Module
	if !discarded {
		output, _ := b.tool.readOutput(r)
		if output == nil {
			return false
		}
		outputs = p.unpack(b.programs, output)
	}
	for i, place := range p.members {
		if b.outcomes[place].Verdict = verdict.OK; outputs != nil {
			b.outcomes[place].Output = outputs[i]
		}
		if outputs != nil && b.options.Costs {
			b.outcomes[place].Cost = outputs[i].Size()
		}
	}
	return true
}

// locate finds the member at which a run failed, by the function or the line that the tool names.
func (b *batch) locate(ctx context.Context, p *pack, in judge.Invocation, r run) (int, error) {
	if len(p.members) == 1 {
		return 0, nil
	}
	function := r.Function
	switch {
	case r.message.Line > 0:
		function = functionAt(in.Input, r.message.Line)
	case function != "" || b.tool.family != judge.Opt || r.Ending == judge.Finished || r.Ending == judge.Rejected:
	case r.message.Kind == diagnose.InvalidOutput:
		in.Extra, in.CPU = []string{"-verify-each", logPassesOption}, 3*in.CPU
		fallthrough
	default:
		if len(in.Extra) == 0 {
			b.tool.silentDumps.Store(true)
			in.Extra, in.CPU = []string{logPassesOption}, 2*in.CPU
		}
		again, err := b.tool.run(ctx, in)
		if err != nil {
			return 0, err
		}
		function = again.Function
	}
	if owner, ok := p.owners[function]; ok {
		return owner, nil
	}
	return nobodyNamed, nil
}

// functionAt names the function whose definition holds a line of a printed module.
func functionAt(text []byte, line int) (name string) {
	for content := range bytes.Lines(text) {
		if bytes.HasPrefix(content, []byte("define ")) {
			_, rest, _ := bytes.Cut(content, []byte("@"))
			before, _, _ := bytes.Cut(rest, []byte("("))
			name = string(before)
		}
		if line--; line == 0 {
			return name
		}
		if bytes.HasPrefix(content, []byte("}")) {
			name = ""
		}
	}
	return ""
}

// suspect judges alone a program at which a pack failed. A short run comes first, to see if it is a known bug.
func (b *batch) suspect(ctx context.Context, place int) error {
	s := printed(b.programs[place])
	in := judge.Invocation{Input: s.text, CPU: min(b.tool.limits.CPU, b.tool.pace.budget(s.size(""))), Dump: true}
	r, err := b.tool.run(ctx, in)
	if err != nil {
		return err
	}
	glimpse := located(verdict.Crash, r)
	switch r.Ending {
	case judge.Finished:
		b.tool.pace.relax()
	case judge.Rejected, judge.Unsupported:
		b.outcomes[place] = judge.Outcome{Result: unknown(b.tool.name + " refuses it: " + r.Message), Refused: true}
		return nil
	case judge.OutOfTime, judge.OutOfMemory:
		glimpse.Verdict = verdict.Hang
		fallthrough
	case judge.Crashed:
		if glimpse = verdict.Signed(glimpse); b.options.Settled != nil && b.options.Settled(glimpse) {
			b.outcomes[place] = judge.Outcome{Result: glimpse, Unconfirmed: true}
			return nil
		}
	}
	return b.confirm(ctx, place, nil)
}

// confirm replaces a program's outcome by that of a check on its own.
func (b *batch) confirm(ctx context.Context, place int, hint *verdict.Witness) (err error) {
	o := b.options
	o.Hint = hint
	out, err := b.alone.checkAlone(ctx, printed(b.programs[place]), o)
	if errors.Is(err, judge.ErrRejected) {
		out, err = judge.Outcome{Result: unknown("program" + err.Error()), Refused: true}, nil
	}
	if out.Verdict == verdict.Order && !o.Costs {
		out.Result = verdict.Result{Verdict: verdict.OK, Judged: out.Judged}
	}
	b.outcomes[place], b.confirmed[place] = out, true
	return err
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
		for i, result := range checker.Check(ctx, source, nil, outputs...) {
			if err := from[i].judged(ctx, place, result); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// judged records a verdict on behaviour. A miscompile counts only if it shows again outside its pack.
func (b *batch) judged(ctx context.Context, place int, result verdict.Result) error {
	if b.outcomes[place].Result = result; result.Verdict != verdict.Miscompile {
		return nil
	}
	result.Pass = b.tool.onlyPass()
	if result = verdict.Signed(result); b.options.Settled != nil && b.options.Settled(result) {
		b.outcomes[place].Result, b.outcomes[place].Unconfirmed = result, true
		return nil
	}
	return b.confirm(ctx, place, result.Witness)
}

// compileAgain feeds the outputs back in, to find those that a second run still improves.
func (t *Tool) compileAgain(ctx context.Context, order string, merged []judge.Outcome) error {
	var outputs []*ir.Module
	var places []int
	for place, out := range merged {
		if out.Verdict == verdict.OK && out.Output != nil {
			outputs, places = append(outputs, out.Output), append(places, place)
		}
	}
	second := t.newBatch(judge.Written, outputs, judge.Options{Effort: judge.Skip, Costs: true, Settled: func(verdict.Result) bool { return true }})
	err := second.compile(ctx)
	for i, place := range places {
		merged[place] = t.improved(order, merged[place], second.outcomes[i])
	}
	return err
}
