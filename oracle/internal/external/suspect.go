package external

import (
	"cmp"
	"context"
	"errors"

	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
)

// suspect judges a program at which a pack failed. A short run of it alone comes first, to see if it is a known bug.
func (b *batch) suspect(ctx context.Context, place int, inPack ending.Run) error {
	if b.ends(place, ending.Suspect(inPack)) {
		return nil
	}
	// A campaign meets the same refusals, crashes and cycles over and over, and the pack's own run has said all about them.
	if b.options.SkipConfirm != nil && inPack.Ending == judge.Unsupported {
		b.refuse(place, inPack)
		return nil
	}
	if b.options.SkipConfirm != nil && (inPack.Ending == judge.Crashed || inPack.Seen.Cycle) {
		if b.skipsConfirming(place, ending.Suspect(inPack)) {
			return nil
		}
		return b.confirm(ctx, place, nil)
	}
	t, in := b.tool, b.invocation(irtext.Print(b.programs[place]), 1)
	r, err := t.driver.Run(ctx, in)
	switch {
	case err != nil:
		return err
	case r.Ending == judge.Rejected || r.Ending == judge.Unsupported:
		b.refuse(place, r)
		return nil
	case r.Ending == judge.Finished:
		t.pace.learn(in.Input, r.CPU)
		t.pace.relax()
	case r.Ending.IsFailure() && (b.ends(place, ending.Suspect(r)) || b.skipsConfirming(place, ending.Suspect(r))):
		return nil
	}
	return b.confirm(ctx, place, nil)
}

func (b *batch) refuse(place int, r ending.Run) {
	b.outcomes[place] = judge.Outcome{Result: unknown(r.Why(b.tool.name())), Refused: true}
}

// placed signs a suspect with what the command says of where it failed.
func (b *batch) placed(place int, suspect verdict.Result) verdict.Result {
	suspect.Pass = cmp.Or(suspect.Pass, b.tool.driver.OnlyPass())
	suspect.Machine = b.tool.backEndOf(b.programs[place])
	suspect.Imposed = b.tool.driver.ImposesOrder()
	return verdict.Signed(suspect)
}

// ends reports whether a suspect is the one that the batch was looking for.
func (b *batch) ends(place int, suspect verdict.Result) bool {
	suspect = b.placed(place, suspect)
	if b.options.Until != nil && b.options.Until(suspect) {
		b.outcomes[place].Result, b.outcomes[place].Unconfirmed, b.ended = suspect, true, true
	}
	return b.ended
}

func (b *batch) skipsConfirming(place int, suspect verdict.Result) bool {
	suspect = b.placed(place, suspect)
	if b.options.SkipConfirm == nil || !b.options.SkipConfirm(suspect) {
		return false
	}
	b.outcomes[place].Result, b.outcomes[place].Unconfirmed = suspect, true
	return true
}

// confirm replaces a program's outcome by that of a check on its own.
func (b *batch) confirm(ctx context.Context, place int, hint *verdict.Witness) (err error) {
	o := b.options
	o.Hint = hint
	out, err := b.tool.checkAlone(ctx, printed(b.programs[place]), o)
	if errors.Is(err, judge.ErrRejected) {
		out, err = judge.Outcome{Result: unknown("program" + err.Error()), Refused: true}, nil
	}
	if out.Verdict == verdict.Order && !o.Costs {
		out.Result = verdict.Result{Verdict: verdict.OK, Judged: out.Judged}
	}
	b.outcomes[place], b.confirmed[place] = out, true
	return err
}

// judged records a verdict on behaviour. A miscompile counts only if it shows again outside its pack.
func (b *batch) judged(ctx context.Context, place int, result verdict.Result) error {
	result = b.tool.doubted(b.programs[place], result)
	b.outcomes[place].Result = result
	if result.Verdict != verdict.Miscompile || b.skipsConfirming(place, result) {
		return nil
	}
	return b.confirm(ctx, place, result.Witness)
}
