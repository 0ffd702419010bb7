package external

import (
	"cmp"
	"context"
	"sort"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
	"github.com/fixpoint/fixpoint/oracle/internal/profile"
)

// Measure implements judge.Meter.
func (t *Tool) Measure(ctx context.Context, program []byte, cpu time.Duration, profiled bool) (judge.Cost, error) {
	r, err := t.driver.Run(ctx, judge.Invocation{Input: program, CPU: cpu, Discard: true, Fixpoint: judge.OneIteration, Profile: profiled})
	cost := judge.Cost{Ending: r.Ending, CPU: r.CPU, PeakMemory: r.PeakMemory}
	if err != nil || !profiled || !cost.Ran() {
		return cost, err
	}
	pass := t.driver.OnlyPass()
	if pass == "" && t.traits().MLIR {
		pass, err = t.passAtHalfTime(ctx, program, r.CPU)
	}
	cost.Profile = profile.Of(r.Samples, string(r.Stderr), cmp.Or(pass, t.name()))
	return cost, err
}

// passAtHalfTime finds the slow pass of a tool that keeps no log: the first that does not end in half of the time.
func (t *Tool) passAtHalfTime(ctx context.Context, program []byte, cpu time.Duration) (string, error) {
	steps, err := t.driver.Steps(ctx, program, cpu)
	if err != nil || len(steps) == 0 {
		return "", err
	}
	last := sort.Search(len(steps)-1, func(i int) bool {
		r, failed := t.driver.FirstSteps(i+1).Run(ctx, judge.Invocation{Input: program, CPU: (cpu + t.driver.Startup()) / 2, Discard: true})
		err = cmp.Or(err, failed)
		return r.Ending != judge.Finished
	})
	return steps[last], err
}

// Steps implements judge.Tool.
func (t *Tool) Steps(ctx context.Context, program []byte, cpu time.Duration) ([]string, error) {
	return t.driver.Steps(ctx, program, cpu)
}

// orSlow returns the verdict on a run that finished, or slow in its place. The profiled run confirms the first.
func (t *Tool) orSlow(ctx context.Context, p judge.Program, r ending.Run, result verdict.Result) (verdict.Result, error) {
	sizeOf := func(function string) ending.Size { return ending.Instructions(size(p, function)) }
	work := r.CPU - t.driver.Startup()
	if result.Verdict.IsFailure() || !ending.MayBeSlow(work, sizeOf(""), sizeOf(largestFunction(p))) {
		return result, nil
	}
	cost, err := t.Measure(ctx, p.Text, 2*r.CPU, true)
	cost.CPU = min(cost.CPU-t.driver.Startup(), work)
	slow, isSlow := ending.Slow(cost, sizeOf)
	if err != nil || !isSlow || !cost.Ran() {
		return result, err
	}
	slow.Judged, slow.Functions, slow.Compared = result.Judged, result.Functions, result.Compared
	return slow, nil
}

func largestFunction(p judge.Program) (name string) {
	if p.Module == nil {
		return ""
	}
	most := 0
	for f := range p.Module.Definitions() {
		n := f.Size()
		if n > most {
			name, most = f.Name, n
		}
	}
	return name
}
