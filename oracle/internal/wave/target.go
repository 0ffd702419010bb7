package wave

import (
	"context"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Printer is the pass of opt that prints LLVM's uniformity analysis.
const Printer = "print<uniformity>"

// target judges what an opt prints of its uniformity analysis. Hangs and crashes are left to the tool.
type target struct{ judge.Tool }

// Wrap returns a tool as it is, unless its command runs only the Printer, and for a GPU.
func Wrap(tool judge.Tool, c toolcmd.Command) judge.Tool {
	if toolcmd.MachineOf(c.Triple()).GPU && toolcmd.SpellPipeline(c.Pipeline()) == Printer {
		return target{tool}
	}
	return tool
}

func (t target) Profile() judge.Profile {
	p := t.Tool.Profile()
	p.Orders = []string{judge.Written}
	return p
}

func (t target) Abilities() judge.Abilities {
	a := t.Tool.Abilities()
	a.Profile = t.Profile()
	return a
}

func (t target) With(c toolcmd.Command) judge.Tool { return Wrap(t.Tool.With(c), c) }

func (t target) InOrder(string) judge.Tool { return t }

func onlyFailures(o judge.Options) judge.Options {
	o.Effort = judge.Skip
	return o
}

func (t target) Check(ctx context.Context, p judge.Program, o judge.Options) (judge.Outcome, error) {
	out, err := t.Tool.Check(ctx, p, onlyFailures(o))
	if err != nil || out.Verdict != verdict.OK || o.Effort == judge.Skip {
		return out, err
	}
	if p.Module == nil {
		p.Module, err = llvm.Parse(p.Name, p.Text)
		if err != nil {
			return judge.Outcome{Result: verdict.Result{Verdict: verdict.Unknown, Reason: err.Error()}}, nil
		}
	}
	outcomes, err := t.judge(ctx, []*ir.Module{p.Module}, o)
	if outcomes == nil {
		return judge.Outcome{Result: verdict.Result{Verdict: verdict.Unknown, Reason: "the analysis was not printed in full"}}, err
	}
	return outcomes[0], nil
}

// mostPerRun is small because opt walks the whole module for each instruction that it prints.
const mostPerRun = 160

func (t target) CheckBatch(ctx context.Context, programs []*ir.Module, o judge.Options) ([]judge.Outcome, error) {
	if o.Effort == judge.Skip {
		return t.Tool.CheckBatch(ctx, programs, o)
	}
	var outcomes []judge.Outcome
	if len(programs) <= mostPerRun {
		var err error
		outcomes, err = t.judge(ctx, programs, o)
		if outcomes != nil || err != nil || len(programs) == 0 {
			return outcomes, err
		}
	}
	if len(programs) == 1 {
		return t.Tool.CheckBatch(ctx, programs, onlyFailures(o))
	}
	// They are too many, or one of them stopped the tool.
	for part := range slices.Chunk(programs, (len(programs)+1)/2) {
		some, err := t.CheckBatch(ctx, part, o)
		if err != nil {
			return nil, err
		}
		outcomes = append(outcomes, some...)
	}
	return outcomes, nil
}

// judge has the tool analyse all the functions that can be run, in one process. It returns nil if that failed.
func (t target) judge(ctx context.Context, programs []*ir.Module, o judge.Options) ([]judge.Outcome, error) {
	var batch ir.Module
	for _, m := range programs {
		for f := range m.Definitions() {
			if Obstacle(f) == "" {
				batch.Funcs = append(batch.Funcs, labelled(f, len(batch.Funcs)))
			}
		}
	}
	run, err := t.Run(ctx, judge.Invocation{Input: llvm.Print(&batch), Discard: true})
	claims := parseClaims(run.Stderr)
	if err != nil || run.Ending != judge.Finished || !complete(claims, batch.Funcs) {
		return nil, err
	}
	checker, outcomes := New(o.Effort), make([]judge.Outcome, len(programs))
	for i, m := range programs {
		worst := verdict.Result{Verdict: verdict.OK}
		for f := range m.Definitions() {
			r := verdict.Result{Verdict: verdict.Unknown, Function: f.Name, Reason: Obstacle(f)}
			if r.Reason == "" {
				r, claims = checker.Check(m, f, claims[0].uniform, o.Hint), claims[1:]
			}
			judged := worst.Judged || r.Judged
			if verdict.Graver(r.Verdict, worst.Verdict) {
				worst = r
			}
			worst.Judged = judged
		}
		outcomes[i].Result = worst
	}
	return outcomes, ctx.Err()
}
