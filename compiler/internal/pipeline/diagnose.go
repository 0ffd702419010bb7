package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/internal/engine"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// maxSteps is how many states of a loop are printed.
const maxSteps = 24

// diagnose explains the loop that ended a compilation of src. The passes are deterministic, so it can
// compile again as often as it likes: once with tracing, and once without each rule.
func (p *Pipeline) diagnose(src *ir.Func, hung *pass.Context) *verdict.Result {
	names := p.essentialRules(src, hung)
	reason := map[verdict.Evidence]string{
		verdict.Cycle:   "the function and the worklist return to an earlier state",
		verdict.Growth:  fmt.Sprintf("the function grew from %d to %d instructions", src.Size(), hung.Func.Size()),
		verdict.Timeout: fmt.Sprintf("no fixpoint after %d rewrites", hung.Rewrites),
	}[hung.Loop.Evidence]
	return &verdict.Result{
		Verdict: verdict.Hang, Evidence: hung.Loop.Evidence, Rules: names, Steps: p.trace(src, hung),
		Reason: reason + ": " + strings.Join(names, ", "),
	}
}

func again(src *ir.Func, hung *pass.Context) *pass.Context {
	return &pass.Context{Run: engine.Run{Order: hung.Order}, Module: hung.Module, Func: src.Clone()}
}

// essentialRules drops each rule without which the loop goes on, so that bystanders and a second loop
// running alongside do not give one bug many names.
func (p *Pipeline) essentialRules(src *ir.Func, hung *pass.Context) []string {
	names := distinct(hung.Loop.Rules)
	for _, suspect := range slices.Backward(slices.Sorted(slices.Values(names))) {
		if len(names) == 1 || !slices.Contains(names, suspect) {
			continue
		}
		c := again(src, hung)
		c.Barred = func(rule string) bool {
			// By half time the rules that only lead to the loop have done their work.
			return c.Rewrites >= hung.Rewrites/2 && c.Pass == hung.Pass && (rule == suspect || !slices.Contains(names, rule))
		}
		p.run(c, nil)
		if c.Loop != nil && c.Pass == hung.Pass {
			fewer := distinct(c.Loop.Rules)
			if len(fewer) < len(names) {
				names = fewer
			}
		}
	}
	return names
}

// distinct lists each rule of a loop once, in the order of firing from the one that sorts first.
func distinct(fired []string) (names []string) {
	start := slices.Index(fired, slices.Min(fired))
	for _, name := range slices.Concat(fired[start:], fired[:start]) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// trace returns the states of one round of a cycle, or the first states of any other loop.
func (p *Pipeline) trace(src *ir.Func, hung *pass.Context) (steps []verdict.Step) {
	cycle := hung.Loop.Evidence == verdict.Cycle
	first, limit := hung.Rewrites-len(hung.Loop.Rules), maxSteps
	if !cycle {
		first, limit = p.loopStart(src, hung), min(maxSteps, 2*len(distinct(hung.Loop.Rules))+1)
	}
	c, closed := again(src, hung), false
	if first == 0 {
		steps = []verdict.Step{{IR: printState(hung.Module, src)}}
	}
	c.Observe = func(f *ir.Func, _, rule string) {
		switch {
		case c.Rewrites == first:
			steps = []verdict.Step{{IR: printState(hung.Module, f)}}
		case c.Rewrites < first || closed:
		case len(steps) < limit || cycle && c.Rewrites == hung.Rewrites:
			steps = append(steps, verdict.Step{Rule: rule, IR: printState(hung.Module, f)})
			closed = steps[len(steps)-1].IR == steps[0].IR
		}
	}
	p.run(c, nil)
	return steps
}

// loopStart returns how many rewrites come before the first by a rule of the loop.
func (p *Pipeline) loopStart(src *ir.Func, hung *pass.Context) int {
	c, start := again(src, hung), hung.Rewrites
	c.Observe = func(_ *ir.Func, pass, rule string) {
		if pass == hung.Pass && slices.Contains(hung.Loop.Rules, rule) {
			start = min(start, c.Rewrites-1)
		}
	}
	p.run(c, nil)
	return start
}

// printState numbers all results, because rewrites pass names around and equal states should read the same.
func printState(m *ir.Module, f *ir.Func) string {
	f = f.Clone()
	for op := range f.Ops() {
		for _, v := range op.Results {
			v.Name = ""
		}
	}
	return irtext.PrintFunc(m, f)
}
