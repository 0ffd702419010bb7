package builtin

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/engine"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
)

// perStep turns the compiler's counted work into time, so that the rules for real compilers apply. An instruction is one step.
const perStep = time.Microsecond

// Measure implements judge.Meter.
func (t *target) Measure(ctx context.Context, program []byte, cpu time.Duration, _ bool) (judge.Cost, error) {
	m, unreadable := irtext.Parse("", program)
	if unreadable != nil {
		return judge.Cost{Ending: judge.Rejected}, nil //nolint:nilerr // that is how the run ends
	}
	order, err := engine.ParseOrder(judge.Topological)
	if err != nil {
		return judge.Cost{}, err
	}
	out, err := t.compiler.Compile(ctx, m, engine.Run{Order: order, MostWork: int(cpu / perStep)})
	if err != nil || out.Failure != nil {
		return judge.Cost{Ending: judge.Crashed}, err
	}
	cost := costOf(m, out)
	if cost.CPU > cpu {
		cost.Ending, cost.CPU = judge.OutOfTime, cpu
	}
	return cost, nil
}

func costOf(m *ir.Module, out engine.Compiled) judge.Cost {
	cost := judge.Cost{CPU: time.Duration(m.Size()) * perStep}
	for _, w := range out.Work {
		cpu := time.Duration(w.Steps) * perStep
		cost.CPU += cpu
		cost.Profile = append(cost.Profile, verdict.PassCost{Pass: w.Pass, Function: w.Function, Seconds: cpu.Seconds()})
	}
	slices.SortStableFunc(cost.Profile, func(a, b verdict.PassCost) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return cost
}

// slow returns that verdict, if a compilation has earned it.
func slow(m *ir.Module, out engine.Compiled) (verdict.Result, bool) {
	if len(out.Work) == 0 {
		return verdict.Result{}, false
	}
	cost := costOf(m, out)
	result, isSlow := ending.Slow(cost, func(function string) ending.Size {
		f := m.Func(function)
		if f != nil {
			return ending.Instructions(f.Size())
		}
		return ending.Instructions(m.Size())
	})
	result.Reason = fmt.Sprintf("took %d steps for %d instructions", cost.CPU/perStep, m.Size())
	return verdict.Signed(result), isSlow
}
