package reduce

import (
	"context"
	"fmt"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/internal/workaround"
)

// findWorkaround returns the narrowest words with which opt or llc gets through the program of a case, or none.
func findWorkaround(ctx context.Context, c judge.Case, o Options) ([]string, error) {
	tool, external := c.Target.(judge.Tool)
	profile, failure, program := c.Target.Profile(), c.Result, c.Text
	if !o.Workaround || !external || !profile.Tool.Standard || profile.Tool.MLIR || failure.Imposed || !failure.Verdict.StopsBuild() {
		return nil, nil
	}
	if profile.OnlyPass() != "" && !verdict.IsBlowup(failure) {
		return nil, nil // whoever runs one pass is testing it, and has no build to get through
	}
	o.turnTo("looking for a workaround")
	search := workaround.For(failure, profile.Limits.CPU)
	search.Compiler, search.Jobs = workaround.Tool, o.Jobs
	search.Ask = func(ctx context.Context, words []string) string {
		// The options of a tool do not depend on the program, and a tool that cannot run has none to offer.
		r, _ := tool.Run(ctx, judge.Invocation{Input: []byte("\n"), Extra: words, Discard: true})
		return string(r.Stdout)
	}
	search.Try = func(ctx context.Context, words []string, cpu time.Duration) (time.Duration, bool, error) {
		r, err := tool.Run(ctx, judge.Invocation{Input: program, Extra: words, CPU: cpu, Discard: true})
		return r.CPU, err == nil && r.Ending == judge.Finished, err
	}
	return search.Find(ctx)
}

func advice(words []string, command string) string {
	if words == nil {
		return ""
	}
	return fmt.Sprintf("Workaround: add %s to %s.\n", toolcmd.Quote(words...), command)
}
