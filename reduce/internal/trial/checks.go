package trial

import (
	"context"
	"errors"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// checks judges candidates by asking the oracle.
type checks struct {
	failure judge.Case
	// batched says that candidates are judged as in a campaign: by short runs that many may share. A candidate that
	// hangs or crashes then ends its batch, and machine code goes without a hint.
	batched bool
	// undefined is how many undefined operands the best program has. A miscompile must gain none.
	undefined int
	// arguments holds the witness by parameter ID, since an ID stays the same when other parameters are added or removed.
	arguments map[int32]string
}

// New returns the cheapest trial that can tell the failure of a case.
func New(ctx context.Context, failure judge.Case, jobs int) (*Trial, error) {
	c, best := &checks{failure: failure}, candidate{module: failure.Module, text: failure.Text}
	c.accept(best, failure.Result)
	kind := failure.Result.Verdict
	_, external := failure.Target.(judge.Tool)
	if !external {
		jobs = 1 // a check in this process is over before a second one could start
	}
	c.batched = external && kind.IsFailure() && (kind != verdict.Miscompile || !best.module.MLIR)
	if c.batched && kind != verdict.Hang {
		outcomes, err := c.outcomes(ctx, []candidate{best}, 0)
		if err != nil {
			return nil, err
		}
		c.batched = c.holds(outcomes[0].Result)
	}
	return newTrial(c, failure.Result, jobs), nil
}

// Suggests reports whether a case seems to fail as it says. Unlike [retest.Confirm], it does not wait out a hang.
func Suggests(ctx context.Context, c judge.Case) (bool, error) {
	if c.Result.Verdict != verdict.Hang {
		_, same, err := retest.Confirm(ctx, c)
		return same, err
	}
	t, err := New(ctx, c, 1)
	if err != nil {
		return false, err
	}
	first, err := t.First(ctx, slices.Values([]*ir.Module{c.Module}))
	return first == 0, err
}

func ignoreRejection(err error) error {
	if errors.Is(err, judge.ErrRejected) {
		return nil
	}
	return err
}

// miscompileCapacity is how many instructions take the interpreter about as long as a tool takes to start.
const miscompileCapacity = 1000

func (c *checks) capacity(slack int) int {
	switch {
	case !c.batched || slack > 1:
		return 0
	case c.failure.Result.Verdict == verdict.Miscompile:
		return miscompileCapacity
	}
	return c.failure.Target.Profile().Capacity
}

func (c *checks) examine(ctx context.Context, batch []candidate, slack int) (r answer, err error) {
	if c.failure.Result.Verdict == verdict.Miscompile {
		batch = slices.DeleteFunc(slices.Clone(batch), func(next candidate) bool { return undefinedOperands(next.module) > c.undefined })
	}
	outcomes, err := c.outcomes(ctx, batch, slack)
	for i, outcome := range outcomes {
		if c.holds(outcome.Result) {
			// A batch does not look for the guilty pass.
			r.winner, r.result = &batch[i], outcome.Result
			if c.batched {
				r.result = c.failure.Result
				r.result.Witness = outcome.Witness
			}
			break
		}
		if outcome.Verdict.IsFailure() && !retest.Repeats(outcome.Result, c.failure.Result) {
			other := c.failure
			other.Text, other.Module, other.Result = batch[i].text, batch[i].module, outcome.Result
			r.others = append(r.others, other)
		}
	}
	return r, ignoreRejection(err)
}

func (c *checks) outcomes(ctx context.Context, batch []candidate, slack int) ([]judge.Outcome, error) {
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
		o.Hints = append(o.Hints, c.hintFor(next.module))
		programs[i] = next.module
		if len(batch) > 1 {
			programs[i] = tagged(next.module, i)
		}
	}
	o.Hint, o.Slack, o.Until = nil, slack, c.holds
	// The final check confirms the last suspect, and that is enough.
	o.SkipConfirm = func(verdict.Result) bool { return true }
	return c.failure.Target.CheckBatch(ctx, programs, o)
}

func (c *checks) holds(r verdict.Result) bool {
	was := c.failure.Result
	// A program that was seen to loop is never replaced by one that is only slow.
	return retest.Repeats(was, r) && (was.Evidence != verdict.Cycle || r.Evidence == verdict.Cycle) &&
		(r.Witness == nil || was.Witness == nil || !r.Witness.Undef || was.Witness.Undef)
}

func (c *checks) accept(winner candidate, r verdict.Result) {
	c.undefined = undefinedOperands(winner.module)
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
	f := m.Func(name)
	if f != nil {
		return f
	}
	for f := range m.Definitions() {
		return f
	}
	return nil
}

// undefinedOperands counts the undef and poison operands of m, and its uses of null as an address.
func undefinedOperands(m *ir.Module) (n int) {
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
