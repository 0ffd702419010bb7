package trial

import (
	"context"
	"errors"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// checks judges candidates by the oracle's whole verdict.
type checks struct {
	failure Failure
	// batched says that candidates share a process. Machine code then goes without a hint.
	batched bool
	// vague is how many undefined operands the best program has. A miscompile must gain none.
	vague int
	// arguments holds the witness by parameter ID, which lasts while parameters come and go.
	arguments map[int32]string
}

func newChecks(ctx context.Context, f Failure, best candidate) (*checks, error) {
	c := &checks{failure: f}
	c.accept(best, f.Result)
	if _, external := f.Target.(judge.Tool); !external || best.module.MLIR || f.Result.Verdict != verdict.Miscompile {
		return c, nil
	}
	c.batched = true
	outcomes, err := c.outcomes(ctx, []candidate{best})
	c.batched = err == nil && c.holds(outcomes[0].Result)
	return c, err
}

func ignoreRejection(err error) error {
	if errors.Is(err, judge.ErrRejected) {
		return nil
	}
	return err
}

func (c *checks) capacity() int {
	if c.batched {
		return 1000
	}
	return 0
}

func (c *checks) examine(ctx context.Context, batch []candidate, _ int) (r ruling, err error) {
	if c.failure.Result.Verdict == verdict.Miscompile {
		batch = slices.DeleteFunc(slices.Clone(batch), func(next candidate) bool { return vagueness(next.module) > c.vague })
	}
	outcomes, err := c.outcomes(ctx, batch)
	for i, outcome := range outcomes {
		if c.holds(outcome.Result) {
			// A batch does not look for the guilty pass.
			if r.winner, r.result = &batch[i], outcome.Result; c.batched {
				r.result = c.failure.Result
				r.result.Witness = outcome.Witness
			}
			break
		}
		if outcome.Verdict.IsFailure() && !SameBug(outcome.Result, c.failure.Result) {
			r.others = append(r.others, Sighting{batch[i].text, outcome.Result})
		}
	}
	return r, ignoreRejection(err)
}

func (c *checks) outcomes(ctx context.Context, batch []candidate) ([]judge.Outcome, error) {
	o := c.failure.Options(judge.Quick)
	if len(batch) == 0 {
		return nil, nil
	}
	if !c.batched {
		o.Hint = c.hintFor(batch[0].module)
		outcome, err := c.failure.Target.Check(ctx, judge.Program{Text: batch[0].text}, o)
		return []judge.Outcome{outcome}, err
	}
	programs := make([]*ir.Module, len(batch))
	for i, next := range batch {
		programs[i], o.Hints = tagged(next.module, i), append(o.Hints, c.hintFor(next.module))
	}
	// The final check confirms the last suspect, and that is enough.
	o.Hint, o.Settled = nil, func(verdict.Result) bool { return true }
	return c.failure.Target.CheckBatch(ctx, programs, o)
}

func (c *checks) holds(r verdict.Result) bool {
	was := c.failure.Result
	return SameBug(r, was) && (r.Witness == nil || was.Witness == nil || !r.Witness.Undef || was.Witness.Undef)
}

func (c *checks) accept(winner candidate, r verdict.Result) {
	c.vague = vagueness(winner.module)
	f := witnessed(winner.module, r.Function)
	if r.Witness == nil || r.Witness == c.failure.Result.Witness && c.arguments != nil || f == nil {
		return
	}
	c.failure.Result, c.arguments = r, map[int32]string{}
	for i, arg := range r.Witness.Args[:min(len(f.Params), len(r.Witness.Args))] {
		c.arguments[f.Params[i].ID] = arg
	}
}

// hintFor fits the latest witness to the parameters that a candidate has.
func (c *checks) hintFor(m *ir.Module) *verdict.Witness {
	f := witnessed(m, c.failure.Result.Function)
	if c.failure.Result.Witness == nil || f == nil {
		return nil
	}
	hint := *c.failure.Result.Witness
	hint.Args = make([]string, len(f.Params))
	for i, p := range f.Params {
		hint.Args[i] = c.arguments[p.ID]
	}
	return &hint
}

// witnessed returns the function of that name or, once it has been renamed, the first one.
func witnessed(m *ir.Module, name string) *ir.Func {
	if f := m.Func(name); f != nil {
		return f
	}
	for f := range m.Definitions() {
		return f
	}
	return nil
}

// vagueness counts the undef and poison operands of m, and its uses of null as an address.
func vagueness(m *ir.Module) (n int) {
	for _, f := range m.Funcs {
		for op := range f.Ops() {
			for _, arg := range op.Args {
				null := arg.Kind == ir.ConstZero && arg.Type.IsPointer() && op.Code != ir.ICmp && op.Code != ir.Ret
				if null || arg.Kind == ir.ConstUndef || arg.Kind == ir.ConstPoison {
					n++
				}
			}
		}
	}
	return n
}
