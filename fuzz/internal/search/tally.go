package search

import (
	"cmp"
	"context"
	"errors"

	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Count adds one program to the result's counters.
func (r *Result) Count(o judge.Outcome) {
	r.Programs++
	if o.Verdict == verdict.Hang {
		r.Hangs++
	}
	if !o.Compiled() {
		r.NotCompiled = cmp.Or(r.NotCompiled, o.Reason, o.Signature)
		return
	}
	r.Compiled++
	if o.Judged {
		r.Judged++
	} else {
		r.NotJudged = cmp.Or(r.NotJudged, o.Reason)
	}
}

// diagnose finds out why no program was compared, which a batch need not say, and whether any was compiled at all.
func (r *Result) diagnose(ctx context.Context, target judge.Target, batch []candidate, outcomes []judge.Outcome) error {
	// An optimizer may delete the whole of one program.
	const samples = 5
	tried := 0
	for i := 0; i < len(batch) && tried < samples; i++ {
		if !outcomes[i].Compiled() {
			continue
		}
		tried++
		p := judge.Program{Name: "the program", Text: irtext.Print(batch[i].module)}
		prints, err := judge.PrintsOutput(ctx, target, p)
		if err != nil {
			return err
		} else if !prints {
			continue
		}
		alone, err := target.Check(ctx, p, judge.Options{Effort: judge.Quick})
		r.NotJudged = cmp.Or(r.NotJudged, alone.Reason)
		if errors.Is(err, judge.ErrRejected) {
			return nil
		}
		return err
	}
	if tried == r.Compiled || tried == samples {
		r.Compiled, r.NotCompiled = 0, "it prints no compiled program; to look only for hangs and crashes, give --only hang,crash"
	}
	return nil
}
