package external

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
)

// blame adds the first pass after which a program fails as it does, if the tool can tell, and the wrong rewrite.
func (t *Tool) blame(ctx context.Context, p judge.Program, failure verdict.Result) (_ verdict.Result, err error) {
	number := 0
	failure.Pass = t.driver.OnlyPass()
	if failure.Pass == "" || failure.Pass == toolcmd.InstCombine && failure.Verdict == verdict.Miscompile {
		p, failure, err = t.failingPart(ctx, p, failure)
	}
	if failure.Pass == "" && err == nil {
		number, failure.Pass, err = t.guiltyStep(ctx, p, failure)
	}
	if err != nil || failure.Verdict != verdict.Miscompile || failure.Pass != toolcmd.InstCombine || p.Module == nil {
		return failure, err
	}
	if number > 0 {
		input, err := t.InputOf(ctx, p.Text, number, 0)
		if input == nil {
			return failure, err
		}
		p, t = printed(input), t.using(t.driver.WithPasses([]toolcmd.Pass{{Text: failure.Pass}}))
	}
	return t.wrongRewrite(ctx, p, failure)
}

// Isolate implements judge.Tool.
func (t *Tool) Isolate(ctx context.Context, p judge.Program, failure verdict.Result) (string, *ir.Module, error) {
	number, pass, err := t.guiltyStep(ctx, p, failure)
	if err != nil || number == 0 {
		return "", nil, err
	}
	input, err := t.InputOf(ctx, p.Text, number, 0)
	return pass, input, err
}

// InputOf implements judge.Tool. With no time given, the run has the whole limit.
func (t *Tool) InputOf(ctx context.Context, program []byte, step int, cpu time.Duration) (*ir.Module, error) {
	r, err := t.driver.FirstSteps(step-1).Run(ctx, judge.Invocation{Input: program, CPU: cpu, Fixpoint: judge.TwoIterations})
	if err != nil || r.Ending != judge.Finished {
		return nil, err
	}
	input, _ := t.readOutput(ctx, r)
	return input, ctx.Err()
}

// blamed is a step that has been found guilty.
type blamed struct {
	// question is a digest of the command, the program and its verdict.
	question uint64
	number   int
	pass     string
}

// guiltyStep lets ever fewer steps run, to find the first after which the program fails. Steps count from 1.
func (t *Tool) guiltyStep(ctx context.Context, p judge.Program, failure verdict.Result) (number int, pass string, err error) {
	question := xxhash.Sum64(fmt.Append(slices.Clip(p.Text), t.driver.Command(), t.driver.ImposesOrder(), failure.Verdict))
	last := cmp.Or(t.lastBlamed.Load(), &blamed{})
	if last.question == question {
		return last.number, last.pass, nil // a reduction asks several times before its first cut
	}
	steps, cpu, err := t.steps(ctx, p, failure)
	if err != nil || len(steps) == 0 {
		return 0, "", err
	}
	start, endless := runaway(steps)
	if endless && failure.Verdict == verdict.Hang {
		return start + 1, cmp.Or(failure.Pass, steps[start]), nil
	}
	// With a limit of n, steps[n] is the last to run.
	steps = slices.Insert(steps, 0, verdict.RequiredPasses)
	good, bad := -1, len(steps)-1
	// A run that does not finish mostly stops in the guilty step.
	stops := failure.Verdict != verdict.Miscompile && !verdict.IsInvalidOutput(failure)
	for first := true; bad-good > 1; first = false {
		limit := nextLimit(steps, good, bad, last.pass)
		if first && stops {
			limit = bad - 1
		}
		fails, err := t.using(t.driver.FirstSteps(limit)).failsLike(ctx, p, failure, cpu)
		if err != nil {
			return 0, "", err
		}
		if fails {
			bad = limit
		} else {
			good = limit
		}
	}
	t.lastBlamed.Store(&blamed{question, bad, steps[bad]})
	return bad, steps[bad], nil
}

// steps lists the steps of a run, with a CPU time that is ample for those that end.
func (t *Tool) steps(ctx context.Context, p judge.Program, failure verdict.Result) (steps []string, cpu time.Duration, err error) {
	limit := t.driver.Limits().CPU
	if failure.Verdict != verdict.Hang {
		steps, err = t.driver.Steps(ctx, p.Text, limit)
		return steps, limit, err
	}
	// A hang has been reached once more time takes the run no further, or only round the same few passes.
	for cpu = min(limit, t.pace.budget(p.Text, 0)); ; cpu *= 2 {
		before := steps
		steps, err = t.driver.Steps(ctx, p.Text, cpu)
		if err != nil || len(steps) == len(before) && len(before) > 0 || cpu >= limit {
			return steps, cpu, err
		}
		then, was := runaway(before)
		now, is := runaway(steps)
		if was && is && now == then {
			return steps, cpu, nil
		}
	}
}

// runaway reports whether the steps end in a long stretch of the same few passes, as those of a loop pipeline that
// never settles do, and where that stretch starts.
func runaway(steps []string) (start int, endless bool) {
	const long, window = 600, 300
	if len(steps) < long {
		return 0, false
	}
	few := slices.Compact(slices.Sorted(slices.Values(steps[len(steps)-window:])))
	for start = len(steps); start > 0 && slices.Contains(few, steps[start-1]); {
		start--
	}
	return start, len(few) <= 8 && len(steps)-start >= long
}

// failsLike reports whether one run gives the verdict of a failure.
func (t *Tool) failsLike(ctx context.Context, p judge.Program, failure verdict.Result, cpu time.Duration) (bool, error) {
	wrong := failure.Verdict == verdict.Miscompile
	var r ending.Run
	var err error
	if !wrong || !t.traits().MachineCode {
		r, err = t.driver.Run(ctx, judge.Invocation{Input: p.Text, CPU: cpu, Discard: !wrong, Fixpoint: judge.TwoIterations})
		if err != nil {
			return false, err
		}
	}
	if !wrong || r.Ending != judge.Finished {
		return ending.Suspect(r).Verdict == failure.Verdict, nil
	}
	seen, err := t.behaviour(ctx, p, r, judge.Options{Effort: judge.Quick, Hint: failure.Witness})
	return seen.Verdict == verdict.Miscompile, err
}

// nextLimit halves what is left, but tries around the pass that was blamed last first: a reduction asks
// about one bug many times.
func nextLimit(passes []string, good, bad int, suspect string) int {
	var around []int
	for limit := good + 1; limit < bad; limit++ {
		if passes[limit] == suspect || passes[limit+1] == suspect {
			around = append(around, limit)
		}
	}
	if len(around) == 0 {
		return (good + bad) / 2
	}
	return around[len(around)/2]
}
