package external

import (
	"context"
	"fmt"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/pack"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/listing"
)

// noFixpoint gives the order verdict to a program that was otherwise compiled as r says.
func noFixpoint(pass string, r verdict.Result) verdict.Result {
	r.Verdict, r.Evidence, r.Pass, r.Reason = verdict.Order, verdict.NoFixpoint, pass, "a second run still changes the output"
	return r
}

// costlier gives the order verdict if one order left more instructions than another.
func (t *Tool) costlier(program *ir.Module, orders []string, outcomes []judge.Outcome, merged judge.Outcome) (judge.Outcome, bool) {
	best, worst := 0, 0
	for i, o := range outcomes {
		if o.Cost == 0 {
			return merged, false
		}
		if o.Cost < outcomes[best].Cost {
			best = i
		}
		if o.Cost > outcomes[worst].Cost {
			worst = i
		}
	}
	if best == worst {
		return merged, false
	}
	merged.Result = verdict.Signed(verdict.Result{
		Verdict: verdict.Order, Evidence: verdict.Costlier, Pass: t.driver.OnlyPass(), Judged: merged.Judged, Orders: orders[worst : worst+1],
		Machine: t.backEndOf(program),
		Reason: fmt.Sprintf("%d instructions in %s order, but %d in %s order",
			outcomes[worst].Cost, orders[worst], outcomes[best].Cost, orders[best]),
	})
	return merged, true
}

// improved gives the order verdict if compiling the output again made it smaller.
func (t *Tool) improved(order string, first, second judge.Outcome) judge.Outcome {
	if second.Cost > 0 && second.Cost < first.Cost {
		result := noFixpoint(t.driver.OnlyPass(), first.Result)
		result.Orders = []string{order}
		result.Reason = fmt.Sprintf("a second run shrinks the output from %d instructions to %d", first.Cost, second.Cost)
		first.Result = verdict.Signed(result)
	}
	return first
}

// judgeCosts looks for the order verdict on a program that every order compiles correctly.
func (t *Tool) judgeCosts(ctx context.Context, program *ir.Module, orders []string, outcomes []judge.Outcome, merged judge.Outcome) (judge.Outcome, error) {
	found, ok := t.costlier(program, orders, outcomes, merged)
	if ok || merged.Output == nil {
		return found, nil
	}
	second, err := t.inOrder(orders[0]).checkAlone(ctx, printed(merged.Output), judge.Options{Effort: judge.Skip, Costs: true})
	return t.improved(orders[0], merged, second), err
}

// compileAgain feeds the outputs back in, to find those that a second run still improves.
func (t *Tool) compileAgain(ctx context.Context, order string, merged []judge.Outcome) error {
	var outputs []*ir.Module
	var places []int
	for place, out := range merged {
		if out.Verdict == verdict.OK && out.Output != nil {
			outputs, places = append(outputs, out.Output), append(places, place)
		}
	}
	second := t.newBatch(judge.Written, outputs, judge.Options{Effort: judge.Skip, Costs: true, SkipConfirm: func(verdict.Result) bool { return true }})
	err := second.compile(ctx)
	for i, place := range places {
		merged[place] = t.improved(order, merged[place], second.outcomes[i])
	}
	return err
}

func countInstructions(assembly []byte) (n int) {
	for _, f := range listing.Read(assembly, false, true) {
		n += len(f.Code().Instructions)
	}
	return n
}

// readAssembly gives each member of a pack the cost and the digest of its functions.
func (b *batch) readAssembly(p *pack.Pack, assembly []byte) {
	for _, f := range listing.Read(assembly, false, true) {
		member, ok := p.Owners[f.Name]
		if ok {
			out, code := &b.outcomes[p.Members[member]], f.Code()
			out.Digest += code.Digest()
			if b.options.Costs {
				out.Cost += len(code.Instructions)
			}
		}
	}
}

// BackEnd implements judge.Tool.
func (t *Tool) BackEnd(program []byte) string { return t.driver.BackEnd(program) }

// backEndOf is BackEnd for a program that need not be printed. It may be nil.
func (t *Tool) backEndOf(program *ir.Module) string {
	header := &ir.Module{}
	if program != nil {
		header.Triple = program.Triple
	}
	return t.BackEnd(irtext.Print(header))
}

// Sibling implements judge.Tool.
func (t *Tool) Sibling(name string) (string, error) { return t.driver.Sibling(name) }

// Cycles implements judge.Tool.
func (t *Tool) Cycles(ctx context.Context, program []byte, sequences [][]string) ([]int, error) {
	return t.driver.Cycles(ctx, program, sequences)
}
