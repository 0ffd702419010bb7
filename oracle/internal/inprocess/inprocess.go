// Package inprocess makes a target of a Go function.
package inprocess

import (
	"context"
	"fmt"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// Target implements judge.Target.
type Target struct {
	name     string
	optimize func(context.Context, []byte) ([]byte, error)
	limit    time.Duration
}

// New returns a target on which a run that outlasts limit is a hang.
func New(name string, optimize func(context.Context, []byte) ([]byte, error), limit time.Duration) Target {
	return Target{name, optimize, limit}
}

// Within returns the target with another limit.
func (t Target) Within(limit time.Duration) judge.Target { return New(t.name, t.optimize, limit) }

// Abilities asks for none of LLVM's newer syntax.
func (t Target) Abilities() judge.Abilities { return judge.Abilities{Profile: t.Profile()} }

// Profile makes it a command of unknown kind.
func (t Target) Profile() judge.Profile {
	return judge.Profile{Command: toolcmd.Command{Program: t.name}, ShardSize: 400, Version: "in process", Orders: []string{judge.Written}, Limits: judge.Limits{CPU: t.limit}}
}

// Check judges one program.
func (t Target) Check(ctx context.Context, p judge.Program, o judge.Options) (_ judge.Outcome, err error) {
	if p.Text == nil {
		p.Text = llvm.Print(p.Module)
	} else if p.Module == nil {
		p.Module, err = llvm.Parse(p.Name, p.Text)
		if err != nil {
			return judge.Outcome{}, judge.Reject(err)
		}
	}
	var out judge.Outcome
	switch r := t.run(ctx, p.Text); {
	case r.failure.Verdict != "":
		out.Result = r.failure
	case r.refusal != nil:
		out.Refused = true
		out.Result = verdict.Result{Verdict: verdict.Unknown, Reason: fmt.Sprintf("%s refuses it: %v", t.name, r.refusal)}
	default:
		out.Output, err = llvm.Parse("output", r.output)
		switch {
		case err != nil:
			out.Result = verdict.Result{Verdict: verdict.Crash, Reason: verdict.InvalidOutput + err.Error()}
		case o.Effort == judge.Skip:
			out.Verdict = verdict.OK
		default:
			out.Result = refine.New(o.Effort).Check(ctx, p.Module, o.Hint, out.Output)[0]
		}
	}
	out.Pass = t.name
	out.Result = verdict.Signed(out.Result)
	return out, ctx.Err()
}

// CheckBatch judges the programs one by one, since there is no process to share.
func (t Target) CheckBatch(ctx context.Context, programs []*ir.Module, o judge.Options) (_ []judge.Outcome, err error) {
	outcomes := make([]judge.Outcome, len(programs))
	for i, m := range programs {
		outcomes[i], err = t.Check(ctx, judge.Program{Module: m}, o)
		if err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}
