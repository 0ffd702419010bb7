package retest

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Bug is a failure that is known, with the program that shows it.
type Bug struct {
	Program judge.Program
	// Result names the orders that fail.
	Result verdict.Result
	// Thorough also looks for a miscompile where a hang or a crash is gone.
	Thorough bool
}

// Retest is what one compiler makes of a bug's program.
type Retest struct {
	Answer verdict.Answer
	// Result is unknown, with the reason, if the compiler gave no verdict.
	Result verdict.Result
}

// Why says what stood in the way of an answer, or which other bug showed.
func (r Retest) Why() string {
	return cmp.Or(r.Result.Signature, r.Result.Reason, string(r.Result.Verdict))
}

// Of returns the bug of a case, to be looked for on other compilers.
func Of(c judge.Case) Bug {
	b := Bug{Program: c.Program, Result: c.Result}
	b.Result.Orders = c.Options(judge.Skip).Orders
	return b
}

// On answers whether the bug shows on a target. A target that refuses the program cannot tell; an error is the set-up's.
func (b Bug) On(ctx context.Context, target judge.Target) (Retest, error) {
	profile := target.Profile()
	options, inItsOrder := b.options(profile)
	outcome, err := judge.CheckOrRefuse(ctx, target, b.Program, options)
	if err != nil {
		return Retest{}, err
	}
	seen := outcome.Result
	if seen.Verdict == verdict.Unknown && !outcome.Refused && b.Result.Verdict.StopsBuild() {
		seen = verdict.Result{Verdict: verdict.OK} // it is enough that the compiler finishes
	}
	r := Retest{Compare(b.Result, seen, OtherBuild), seen}
	switch {
	case r.Answer == verdict.Passes && !inItsOrder:
		return cannotTell(profile.Program + " has no topological order, which the failure needs"), nil
	case r.Answer == verdict.Passes && !seen.Judged && b.Result.Verdict == verdict.Miscompile:
		return cannotTell(cmp.Or(seen.Reason, "its behaviour was not compared")), nil
	case r.Answer == verdict.Passes:
		name, err := b.unknownIntrinsic(ctx, target)
		if name != "" || err != nil {
			return cannotTell(profile.Program + " has no " + name), err
		}
		return passing(ctx, target, b.Program, seen)
	case seen.Verdict.IsFailure() && !Repeats(b.Result, seen) && seen.Function == "":
		return b.unlessBroken(ctx, target, options, r)
	}
	return r, nil
}

func cannotTell(reason string) Retest {
	return Retest{verdict.CannotTell, verdict.Result{Verdict: verdict.Unknown, Reason: reason}}
}

// options returns those of a check that looks for the bug, and reports whether the target has an order that fails.
func (b Bug) options(p judge.Profile) (_ judge.Options, inItsOrder bool) {
	o := judge.Options{Hint: b.Result.Witness, Costs: !b.Result.Verdict.IsFailure()}
	if b.Result.Verdict.StopsBuild() && !b.Thorough {
		o.Effort = judge.Skip
	}
	if b.Result.Verdict == verdict.Order {
		o.Orders = p.Orders // it shows only between them
		return o, true
	}
	for _, order := range b.Result.Orders {
		switch {
		case slices.Contains(p.Orders, order) && order != judge.Permuted, p.Tool.InProcess && strings.HasPrefix(order, "random:"):
			o.Orders = append(o.Orders, order)
		case !p.Tool.InProcess && (order == judge.Written || order == judge.Permuted):
			// The program is the one that failed, so it has been permuted already.
			o.Orders = append(o.Orders, judge.Written)
		}
	}
	o.Orders = slices.Compact(o.Orders)
	needsTopological := b.Result.Machine != "" && slices.Equal(b.Result.Orders, []string{judge.Topological})
	return o, len(o.Orders) > 0 || !needsTopological || p.Has(verdict.OrderFlag)
}

// unlessBroken keeps a compiler that fails on anything from seeming to share a bug.
func (b Bug) unlessBroken(ctx context.Context, target judge.Target, o judge.Options, r Retest) (Retest, error) {
	empty := judge.Program{Name: "an empty function", Text: []byte("define void @f() {\n  ret void\n}\n")}
	if irfile.FormatOf("", b.Program.Text).IsMLIR() {
		empty.Text = []byte("func.func @f() {\n  return\n}\n")
	}
	o.Hint = nil
	outcome, err := judge.CheckOrRefuse(ctx, target, empty, o)
	if outcome.Verdict == r.Result.Verdict {
		return cannotTell("it fails even on an empty function: " + r.Result.Signature), err
	}
	return r, err
}

// Confirm checks a case on its own target under the full limits, and reports whether it shows the same bug.
func Confirm(ctx context.Context, c judge.Case) (verdict.Result, bool, error) {
	outcome, err := judge.CheckOrRefuse(ctx, c.Target, c.Program, c.Options(judge.Thorough))
	return outcome.Result, err == nil && Repeats(c.Result, outcome.Result), err
}

// Any answers for a program whose bug is not known: any failure counts, and so does the wanted verdict. A compiler that
// finishes passes even if behaviour was not compared, or no hang on a machine whose code cannot be run would ever be gone.
func Any(ctx context.Context, target judge.Target, p judge.Program, o judge.Options, wanted verdict.Kind) (Retest, error) {
	outcome, err := judge.CheckOrRefuse(ctx, target, p, o)
	switch {
	case err != nil:
		return Retest{}, err
	case outcome.Verdict.IsFailure() || outcome.Verdict == wanted:
		return Retest{verdict.Fails, outcome.Result}, nil
	case outcome.Refused || outcome.Verdict == verdict.Slow:
		return Retest{verdict.CannotTell, outcome.Result}, nil
	}
	return passing(ctx, target, p, outcome.Result)
}

// passing keeps a command that only exits from seeming to have fixed a bug.
func passing(ctx context.Context, target judge.Target, p judge.Program, seen verdict.Result) (Retest, error) {
	if !seen.Judged {
		prints, err := judge.PrintsOutput(ctx, target, p)
		if !prints {
			return cannotTell(target.Profile().Program + " prints no compiled program"), err
		}
	}
	return Retest{verdict.Passes, seen}, nil
}
