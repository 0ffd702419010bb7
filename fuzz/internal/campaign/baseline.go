package campaign

import (
	"context"

	"github.com/fixpoint/fixpoint/fuzz/internal/minimize"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

// askBaseline reports whether the baseline fails on a case's smallest program as the target does. Only that
// shows a failure to be old. If the baseline neither does that nor gets the program right, doubt says why.
func (c *campaign) askBaseline(ctx context.Context, bug record.Case) (failsToo bool, doubt string) {
	if c.Baseline == nil {
		return false, ""
	}
	program, spec := bug.Smallest()
	baseline := c.Baseline
	if c.Lit {
		// The options are those of the seed's test, and only the program is the baseline's.
		command, err := toolcmd.Split(spec)
		command.Program = profile(baseline).Program
		if err == nil {
			err = command.LoadsCode()
		}
		limits := oracle.Limits(profile(baseline).Limits)
		limits.Confined = true
		if err == nil {
			baseline, err = oracle.NewTarget(ctx, command.String(), limits)
		}
		if err != nil {
			return false, err.Error()
		}
		defer baseline.Close()
	}
	r, err := minimize.Retest(ctx, baseline, program, bug)
	switch {
	case err != nil:
		return false, err.Error()
	case r.Answer == verdict.Fails || r.Answer == verdict.Passes:
		return r.Answer == verdict.Fails, ""
	}
	return false, r.Why()
}

// noteBaseline adds to an explanation what the baseline makes of the reduced program, unless it gets that right.
func (c *campaign) noteBaseline(ctx context.Context, bug *record.Case) error {
	var note string
	failsToo, doubt := c.askBaseline(ctx, *bug)
	if failsToo {
		note = "The baseline fails on the reduced program too, but not in this way on the original."
	} else if doubt != "" {
		note = "The baseline cannot tell whether this failure is new: " + doubt
	}
	if note != "" {
		bug.Explanation, bug.Notes = bug.Explanation+"\n"+note+"\n", append(bug.Notes, note)
	}
	return ctx.Err()
}
