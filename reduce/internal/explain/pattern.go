package explain

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

const (
	// patternCPU lets a tool start and go round a small loop hundreds of times, or finish a program that has no loop.
	patternCPU = 300 * time.Millisecond
	// mostPatterns bounds the runs. A loop seldom tries more than a few.
	mostPatterns = 12
)

// triedPattern matches what MLIR 17 and later log before they try a pattern, and leaves out the operation that follows.
var triedPattern = regexp.MustCompile("`apply-pattern pattern: (.+?) \\((?:%|[\"\\w]+\\.)")

// patterns returns a note for each rewrite pattern without which MLIR's canonicalizer ends. A loop of folds has none.
func patterns(ctx context.Context, tool judge.Tool, program []byte) (notes []string, _ error) {
	if !tool.Profile().Tool.MLIR {
		return nil, nil
	}
	passes, err := tool.Passes(ctx)
	if err != nil || len(passes) != 1 || passes[0].Name() != toolcmd.Canonicalize {
		return nil, err
	}
	logged, err := tool.Run(ctx, judge.Invocation{Input: program, Extra: []string{"--log-actions-to=-"}, CPU: patternCPU, Discard: true})
	if err != nil {
		return nil, err
	}
	for _, name := range lastPatterns(logged.Stdout) {
		option := `disable-patterns="` + name + `"`
		without := passes[0].WithOption(option)
		r, err := tool.WithPasses([]toolcmd.Pass{without}).Run(ctx, judge.Invocation{Input: program, CPU: patternCPU, Discard: true})
		if err != nil {
			return nil, err
		}
		if r.Ending == judge.Finished {
			short := strings.ReplaceAll(name, "(anonymous namespace)::", "")
			notes = append(notes, fmt.Sprintf("The loop needs the pattern %s: with %s, the pass ends.", short, option))
		}
	}
	return notes, nil
}

// lastPatterns lists those that the second half of a log names. The others have had their turn before the loop.
func lastPatterns(log []byte) (names []string) {
	for _, match := range triedPattern.FindAllSubmatch(log[len(log)/2:], -1) {
		name := string(match[1])
		if len(names) < mostPatterns && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}
