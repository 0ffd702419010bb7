// Package explain runs a failing tool some more, to learn what its verdict does not say.
package explain

import (
	"context"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/reduce/internal/narrow"
)

// Failure returns the result with what was learned added, and notes on the rest. The built-in compiler has
// already told all that there is.
func Failure(ctx context.Context, f judge.Case) (verdict.Result, []string, error) {
	tool, external := f.Target.(judge.Tool)
	switch {
	case external && f.Result.Verdict == verdict.Hang && f.Result.Growth == nil:
		return hang(ctx, f, tool)
	case external && f.Result.Verdict == verdict.Miscompile && f.Result.Pass == verdict.RequiredPasses && tool.Profile().Tool.MachineCode:
		notes, err := requiredPass(ctx, tool, f.Text)
		return f.Result, notes, err
	case external && f.Result.Verdict == verdict.Miscompile:
		alone, found, err := narrow.ToPass(ctx, f)
		if !found {
			return f.Result, nil, err
		}
		words := alone.Target.Profile().Arguments()
		return f.Result, []string{fmt.Sprintf("The first pass that breaks refinement does so alone too: %s.", words[len(words)-1])}, nil
	}
	return f.Result, nil, nil
}

// hang names the patterns of a loop, and says whether memory grows unless steps say more.
// A result from before tracing is checked again for those.
func hang(ctx context.Context, f judge.Case, tool judge.Tool) (verdict.Result, []string, error) {
	r := f.Result
	if len(r.Repeats) == 0 {
		again, same, err := retest.Confirm(ctx, f)
		if err != nil {
			return r, nil, err
		}
		if same {
			again.Profile, again.Inflater = r.Profile, r.Inflater
			r = again
		}
	}
	notes, err := patterns(ctx, tool, f.Text)
	if err != nil || r.Evidence == verdict.Cycle {
		return r, notes, err
	}
	note, err := memory(ctx, tool, f.Text)
	return r, append(notes, note), err
}

// memory compares the peak of a short run with that of a longer one.
func memory(ctx context.Context, tool judge.Tool, text []byte) (string, error) {
	const noise = 2 << 20
	long := min(time.Second, tool.Profile().Limits.CPU)
	var peaks [2]uint64
	for i, cpu := range []time.Duration{long / 2, long} {
		run, err := tool.Run(ctx, judge.Invocation{Input: text, CPU: cpu, Discard: true})
		peaks[i] = run.PeakMemory
		if err != nil {
			return "", err
		}
		if run.Ending == judge.OutOfMemory {
			return fmt.Sprintf("Memory grows: it reaches the limit within %v of CPU time.", cpu), nil
		}
	}
	if peaks[1] < peaks[0]+noise {
		return fmt.Sprintf("Memory stays at %s between %v and %v of CPU time.", humanize.IBytes(peaks[1]), long/2, long), nil
	}
	return fmt.Sprintf("Memory grows: %s after %v of CPU time, %s after %v.",
		humanize.IBytes(peaks[0]), long/2, humanize.IBytes(peaks[1]), long), nil
}
