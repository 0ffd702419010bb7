package external

import (
	"context"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// largestRewritten is the most instructions that are printed again after each visit.
const largestRewritten = 400

// wrongRewrite adds InstCombine's first wrong rewrite to a miscompile, if that can be seen. p is what the pass was given.
func (t *Tool) wrongRewrite(ctx context.Context, p judge.Program, r verdict.Result) (verdict.Result, error) {
	if p.Module.Size() > largestRewritten {
		return r, nil
	}
	var seen observe.Visits
	run, err := t.driver.Run(ctx, judge.Invocation{Input: p.Text, Fixpoint: judge.TwoIterations, Setups: []func(*ptrace.Tracee) error{seen.Setup}})
	if err != nil || run.Untraced != nil || run.Ending != judge.Finished {
		return r, err
	}
	visits, checker := append(seen.All(), observe.Visit{Module: string(run.Stdout)}), refine.New(judge.Quick)
	for i, visit := range visits {
		if i > 0 && visit.Module == visits[i-1].Module {
			continue
		}
		state, unread := t.Read(ctx, judge.Program{Text: []byte(visit.Module)})
		if unread != nil {
			break
		}
		if checker.Check(ctx, p.Module, r.Witness, state)[0].Verdict != verdict.Miscompile {
			continue
		}
		if i > 0 {
			var name string
			name, r.Steps = visits[i-1].Rewrite(visit.Module)
			if name != "" {
				r.Rules = []string{name}
			}
		}
		break
	}
	return r, ctx.Err()
}
