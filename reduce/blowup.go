package reduce

import (
	"cmp"
	"context"
	"math"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fixpoint/fixpoint/internal/growth"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/reduce/internal/blowup"
	"github.com/fixpoint/fixpoint/reduce/internal/shrink"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// reduceBlowup reduces a failure whose time grows steeply, and reports whether that is done. A hang in which no pattern is
// found is left to the usual search, since it may be a loop that could not be seen.
func (s *session) reduceBlowup(ctx context.Context) (done bool, err error) {
	input := s.best()
	if !verdict.IsBlowup(input.Result) {
		return false, nil
	}
	s.options.turnTo("finding where the time goes")
	b, located, err := blowup.Locate(ctx, input)
	if err != nil || !located {
		return false, err
	}
	isSlow := input.Result.Verdict == verdict.Slow
	if isSlow && b.IsOnlyLarge() {
		input.Result.Reason += "; no pass takes more than its size explains"
		return false, noFailure(input)
	}
	s.blowup, s.history[0] = &b, b.Case
	s.typedPointers = input.Target.Profile().PointerFlag != "" && !llvm.HasOpaquePointers(input.Text)
	done, err = s.takeFamily(ctx, b)
	if done || err != nil || !isSlow {
		return done, err
	}
	err = s.shrinkWhileSlow(ctx, b)
	if err != nil {
		return false, err
	}
	done, err = s.endsAsBlowup(ctx)
	if done || err != nil {
		return done, err
	}
	return true, s.confirm(ctx)
}

// shrinkWhileSlow keeps a program that is a little slower than the verdict slow takes. Each step costs that time.
func (s *session) shrinkWhileSlow(ctx context.Context, b blowup.Blowup) error {
	const least, patience = 700 * time.Millisecond, 20 * time.Second
	s.options.turnTo("shrinking")
	timed, stop := context.WithTimeout(ctx, patience)
	defer stop()
	t, o := trial.Of(b.Test(least), s.options.Jobs), s.shrinkOptions(b.Case)
	o.Accepted = func(m *ir.Module) { s.advance(withModule(b.Case, m)) }
	_, err := shrink.Module(timed, b.Module, t.First, o)
	s.tried += t.Tried
	if timed.Err() != nil {
		return ctx.Err()
	}
	return err
}

// endsAsBlowup looks for a pattern in a program that has been shrunk, which may show one that the input hid.
func (s *session) endsAsBlowup(ctx context.Context) (done bool, err error) {
	if s.blowup == nil || len(s.history) == 1 {
		return false, nil
	}
	best := s.best()
	best.Result.Profile, best.Result.Pass = nil, ""
	b, located, err := blowup.Locate(ctx, best)
	if err != nil || !located {
		return false, err
	}
	b.Result = s.history[0].Result
	return s.takeFamily(ctx, b)
}

// takeFamily ends the reduction with a program of the blow-up's pattern, if it has one. The input stays if it is smaller
// and has the same command, since the pattern and the result must both hold under the command that is reported.
func (s *session) takeFamily(ctx context.Context, b blowup.Blowup) (found bool, err error) {
	input := s.history[0]
	for _, mayNarrow := range []bool{true, false} {
		s.options.turnTo("looking for what repeats")
		family, found, err := b.Family(ctx, mayNarrow)
		if err != nil || !found {
			return false, err
		}
		s.options.turnTo("shrinking the pattern")
		family, tried, err := family.Shrunk(ctx, s.shrinkOptions(b.Case), s.options.Jobs)
		s.tried += tried
		if err != nil || !growth.IsSteep(family.Growth) {
			return false, err
		}
		most, sameCommand := math.MaxInt, family.Target().Profile().String() == input.Target.Profile().String()
		if sameCommand {
			most = input.Module.Size()
		}
		if sameCommand && family.Pattern.Repeats() {
			most += most / 4 // a program of the pattern is the easier to read
		}
		s.options.turnTo("confirming the result")
		// That takes one core for the whole time limit, so the versions are timed meanwhile.
		var timing errgroup.Group
		var versions []Attempt
		if !s.options.NoExplain && input.Target.Profile().Tool.Standard {
			timing.Go(func() (err error) {
				versions, err = tryVersions(ctx, input, &family, s.options)
				return err
			})
		}
		failing, fails, err := family.Failing(ctx, most)
		err = cmp.Or(timing.Wait(), err)
		if err != nil {
			return false, err
		}
		if fails || sameCommand {
			s.family, s.versions, s.history, s.confirmed = &family, versions, s.history[:1], true
			if fails {
				s.advance(failing)
			}
			return true, nil
		}
	}
	return false, nil
}

func (s *session) tryVersions(ctx context.Context) ([]Attempt, error) {
	if s.versions != nil {
		return s.versions, nil
	}
	return tryVersions(ctx, s.best(), nil, s.options)
}

// describeBlowup gives the best case what the session has learned of the input's growth.
func (s *session) describeBlowup(ctx context.Context) error {
	if s.blowup == nil {
		return nil
	}
	best := &s.history[len(s.history)-1]
	if len(best.Result.Profile) == 0 {
		best.Result.Profile = s.blowup.Result.Profile
	}
	var err error
	best.Result, err = withGrowth(ctx, best.Result, *s.blowup, s.family)
	return err
}

// withGrowth adds to a result the pass that inflated the IR, and the growth: that of the family if there is one.
func withGrowth(ctx context.Context, r verdict.Result, b blowup.Blowup, family *blowup.Family) (_ verdict.Result, err error) {
	if family != nil {
		r.Growth = new(family.Growth)
		r.Growth.Target = family.Target().Profile().Reading(family.Target().Profile().Command, family.Pattern.At(1)).String()
	} else {
		r.Growth, err = b.OverParts(ctx, shrinkOptions(b.Module, !llvm.HasOpaquePointers(b.Text)))
	}
	if err == nil {
		r.Inflater, err = b.Inflater(ctx)
	}
	return r, err
}

// explainBlowup returns a case with its profile and growth, and the family if it has one.
func explainBlowup(ctx context.Context, c judge.Case) (judge.Case, *blowup.Family, error) {
	b, located, err := blowup.Locate(ctx, c)
	if err != nil || !located {
		return c, nil, err
	}
	var steep *blowup.Family
	if !b.IsOnlyLarge() {
		family, found, err := b.Family(ctx, true)
		if found {
			family, err = family.Measured(ctx)
			steep = &family
		}
		if err != nil {
			return c, nil, err
		}
	}
	c.Result, err = withGrowth(ctx, b.Result, b, steep)
	return c, steep, err
}

// growthNotes says in words what a result's growth means.
func growthNotes(r verdict.Result) []string {
	switch g := r.Growth; {
	case len(r.Profile) == 0 || r.Generator() != "":
		return nil
	case g != nil && !growth.IsSteep(*g):
		return []string{"Nothing in the program repeats, and its parts take time in proportion to their size: it is merely large."}
	}
	return []string{"Nothing in the program was found to repeat, and none of its numbers sets the time."}
}
