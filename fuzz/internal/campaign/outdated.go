package campaign

import (
	"context"

	"github.com/fixpoint/fixpoint/fuzz/internal/minimize"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// signOutdated checks again each stored hang that was signed before loops could be seen, if one of the targets can
// run it. Otherwise the campaign would take it for a new bug.
func (c *campaign) signOutdated(ctx context.Context) {
	findings, err := c.store.Findings()
	c.fail(err)
	for _, f := range findings {
		if f.Verdict != verdict.Hang || f.Status == record.Fixed {
			continue
		}
		_, bug, err := c.store.Finding(f.ID)
		c.fail(err)
		if !bug.Outdated {
			continue
		}
		now, ok := c.recheck(ctx, bug)
		if ok {
			bug.Outdated = false
			if now.Verdict == verdict.Hang && now.Pass == bug.Result.Pass {
				now.Opcodes = bug.Result.Opcodes
				bug.Result = verdict.Signed(now)
			}
			c.update(func(tx record.Tx) { tx.Revise(f.ID, bug) })
		}
	}
}

// recheck judges a stored case on the first target of which its command is a form.
func (c *campaign) recheck(ctx context.Context, bug record.Case) (verdict.Result, bool) {
	program, spec := bug.Smallest()
	for _, l := range c.targets {
		target, err := l.form(ctx, spec)
		if err != nil {
			continue
		}
		r, err := minimize.Retest(ctx, target, program, bug)
		if target != l.target {
			target.Close()
		}
		return r.Result, err == nil && r.Result.Verdict != verdict.Unknown
	}
	return verdict.Result{}, false
}
