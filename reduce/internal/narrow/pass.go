// Package narrow reduces the command of a failure: to the guilty pass, and to the options that matter.
package narrow

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// mostTried bounds the passes that are tried in the place of one logged name.
const mostTried = 6

// ToPass replaces a pipeline of opt by its guilty pass, and the program by what that pass was given.
// It returns a nil module if there is only one pass, or if the pass does not fail alone.
func ToPass(ctx context.Context, f trial.Failure, text []byte) (trial.Failure, *ir.Module, error) {
	tool, leaves, err := pipelineOf(ctx, f)
	if err != nil || len(leaves) < 2 {
		return f, nil, err
	}
	guilty, err := guiltyStep(ctx, f, tool, text)
	if err != nil || guilty.number == 0 {
		return f, nil, err
	}
	run, err := tool.Run(ctx, judge.Invocation{Input: text, Extra: []string{limitTo(guilty.number - 1)}})
	if err != nil || run.Ending != judge.Finished {
		return f, nil, err
	}
	before, unread := llvm.Parse("the input of "+guilty.pass, run.Stdout)
	if unread != nil {
		return f, nil, nil
	}
	for _, pipeline := range pipelinesFor(guilty.pass, leaves) {
		alone := withPipeline(f, tool, pipeline)
		if same, err := alone.Suggests(ctx, before); err != nil {
			return f, nil, err
		} else if same {
			return alone, before, nil
		}
	}
	return f, nil, nil
}

func pipelinesFor(logged string, leaves []leaf) (pipelines []string) {
	leaves = slices.Clone(leaves)
	slices.SortStableFunc(leaves, func(a, b leaf) int { return cmp.Compare(b.resemblance(logged), a.resemblance(logged)) })
	names := map[string]bool{}
	for _, l := range leaves {
		if names[l.name()] = true; len(names) > mostTried {
			break
		}
		for _, pipeline := range l.spellings() {
			if !slices.Contains(pipelines, pipeline) {
				pipelines = append(pipelines, pipeline)
			}
		}
	}
	return pipelines
}

var (
	levelOption = regexp.MustCompile(`^--?O[0-3sz]$`)
	// A lone pass with no parameters needs no question to the tool.
	lonePass = regexp.MustCompile(`^--?passes=[-\w]+$`)
	stepLine = regexp.MustCompile(`(?m)^BISECT: running pass \((\d+)\) (\S+) on `)
)

// pipelineOf returns the passes of an opt target, or none for any other.
func pipelineOf(ctx context.Context, f trial.Failure) (judge.Tool, []leaf, error) {
	tool, ok := f.Target.(judge.Tool)
	if !ok || tool.Profile().Family != judge.Opt || !f.Result.Verdict.IsFailure() ||
		slices.ContainsFunc(tool.Profile().Words, lonePass.MatchString) {
		return nil, nil, nil
	}
	run, err := tool.Run(ctx, judge.Invocation{Input: []byte("\n"), Extra: []string{"-print-pipeline-passes"}})
	printed, _, _ := strings.Cut(string(run.Stdout), "\n")
	if strings.HasPrefix(printed, ";") {
		printed = "" // the legacy pass manager ignores the option
	}
	return tool, parsePipeline(printed), err
}

func withPipeline(f trial.Failure, tool judge.Tool, pipeline string) trial.Failure {
	options := slices.DeleteFunc(optionsOf(tool), func(o option) bool {
		return o.name() == "passes" || o.name() == "p" || levelOption.MatchString(o[0])
	})
	f.Target = tool.With(append(slices.Concat(options...), "-passes="+pipeline))
	f.Result.Pass = "" // an old opt spells it one way in a pipeline and another way alone
	return f
}

// A step is one run of one pass, as -opt-bisect-limit counts them from 1.
type step struct {
	number int
	pass   string
}

const everyStep = 1 << 30

func limitTo(steps int) string { return "-opt-bisect-limit=" + strconv.Itoa(steps) }

// lastStep runs the tool, and returns the last step that it began.
func lastStep(ctx context.Context, tool judge.Tool, text []byte, limit int, cpu time.Duration) (step, judge.Ending, error) {
	run, err := tool.Run(ctx, judge.Invocation{Input: text, Extra: []string{limitTo(limit)}, CPU: cpu, Discard: true})
	lines := stepLine.FindAllSubmatch(run.Stderr, -1)
	if err != nil || len(lines) == 0 {
		return step{}, run.Ending, err
	}
	number, err := strconv.Atoi(string(lines[len(lines)-1][1]))
	return step{number, string(lines[len(lines)-1][2])}, run.Ending, err
}

// guiltyStep returns the step in which a run stops or, if the run finishes, the first after which its output is wrong.
func guiltyStep(ctx context.Context, f trial.Failure, tool judge.Tool, text []byte) (step, error) {
	var earlier step
	// A hang has been reached once more time takes the run no further.
	for cpu := tool.Profile().Limits.CPU / 32; ; cpu *= 2 {
		last, ending, err := lastStep(ctx, tool, text, everyStep, cpu)
		switch {
		case err == nil && ending == judge.Finished:
			return firstWrongStep(ctx, f, tool, text, last)
		case err != nil || ending != judge.OutOfTime || last == earlier && last.number > 0 || cpu >= tool.Profile().Limits.CPU:
			return last, err
		}
		earlier = last
	}
}

func firstWrongStep(ctx context.Context, f trial.Failure, tool judge.Tool, text []byte, last step) (step, error) {
	right, wrong := 0, last.number
	for wrong-right > 1 {
		middle, limited := (right+wrong)/2, f
		limited.Target = tool.With(append(slices.Concat(optionsOf(tool)...), limitTo(middle)))
		seen, _, err := limited.Confirm(ctx, text)
		if err != nil {
			return step{}, err
		}
		if seen.Verdict == f.Result.Verdict {
			wrong = middle
		} else {
			right = middle
		}
	}
	guilty, _, err := lastStep(ctx, tool, text, wrong, 0)
	guilty.number = wrong
	return guilty, err
}
