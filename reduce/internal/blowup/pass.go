package blowup

import (
	"cmp"
	"context"
	"slices"
	"sort"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/reduce/internal/narrow"
)

// slowSteps lists the steps of the pipeline up to a run of the slow pass, as far as it comes in that time. It returns
// none unless the target can be made to print its IR between steps.
func (b Blowup) slowSteps(ctx context.Context, cpu time.Duration) (judge.Tool, []string, error) {
	tool, ok := b.Target.(judge.Tool)
	if !ok || tool.Profile().Tool.MachineCode {
		return nil, nil, nil
	}
	steps, err := tool.Steps(ctx, b.Text, cpu)
	for len(steps) > 0 && steps[len(steps)-1] != b.hot.Pass {
		steps = steps[:len(steps)-1]
	}
	return tool, steps, err
}

// moments returns two times at which a run should be in the slow pass: soon after it has begun, and well into it.
func (b Blowup) moments() []time.Duration {
	before := healthyTime(b.Module)
	return []time.Duration{before + 2*working, before + min(time.Second, b.hot.CPU()/2)}
}

// inPass returns the blow-up as the slow pass is given it, with little more than that pass as its command.
func (b Blowup) inPass(ctx context.Context) (Blowup, bool, error) {
	for _, cpu := range b.moments() {
		tool, steps, err := b.slowSteps(ctx, cpu)
		if err != nil || tool == nil {
			return b, false, err
		}
		passes, err := tool.Passes(ctx)
		if err != nil || len(passes) < 2 {
			return b, false, err
		}
		if len(steps) == 0 {
			continue
		}
		input, err := tool.InputOf(ctx, b.Text, len(steps), 2*cpu)
		if err != nil || input == nil {
			return b, false, err
		}
		for _, pipeline := range narrow.Pipelines(b.hot.Pass, passes) {
			if slices.ContainsFunc(pipeline, checksFixpoint) && !slices.ContainsFunc(passes, checksFixpoint) {
				continue
			}
			narrowed := b.on(input, tool.WithPasses(pipeline))
			slow, err := narrowed.isSlow(ctx)
			if slow || err != nil {
				return narrowed, slow, err
			}
		}
	}
	return b, false, nil
}

// checksFixpoint recognizes InstCombine without parameters. Its check would end a plain run on many programs of a pattern.
func checksFixpoint(p toolcmd.Pass) bool { return p.Text == toolcmd.InstCombine }

// Inflater names the latest pass before the slow one across which the function doubled in size, or returns "".
func (b Blowup) Inflater(ctx context.Context) (string, error) {
	cpu := b.moments()[0]
	tool, steps, err := b.slowSteps(ctx, cpu)
	if err != nil || len(steps) < 2 {
		return b.hot.Inflater, err
	}
	// sizeAt is that of the input of a step, or 0 if it is not known.
	sizeAt := func(step int) int {
		m, failed := tool.InputOf(ctx, b.Text, step, 2*cpu)
		err = cmp.Or(err, failed)
		switch {
		case m == nil:
			return 0
		case m.Func(b.hot.Function) != nil:
			return m.Func(b.hot.Function).Size()
		}
		return m.Size()
	}
	half, large := sizeAt(len(steps))/2, len(steps)
	// The first passes shrink a function, so the search goes back in ever longer strides before it halves.
	for stride := 1; large > 1 && half > 0 && err == nil; stride *= 2 {
		small := max(1, large-stride)
		if sizeAt(small) > half {
			large = small
			continue
		}
		guilty := small + sort.Search(large-small-1, func(i int) bool { return sizeAt(small+i+1) > half })
		if steps[guilty-1] == b.hot.Pass {
			break
		}
		return steps[guilty-1], err
	}
	return "", err
}
