package refine

import (
	"math/bits"
	"slices"

	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// search looks among the choices of the source for a behaviour that matches an output's.
type search struct {
	checker *Checker
	input   *interp.Input
	// floating is passed on to each plan.
	floating bool
	runs     int
	grade    func(source *interp.Machine) grade
	// likely holds values worth trying where there are too many to try all.
	likely []uint64
}

// all first guesses, with the help of what the output chose and returned, and then goes through the choices in order.
// If the result is impossible, the checker's other machine holds a run that shows it.
func (s *search) all(chosen []interp.Choice, returned []interp.Cell) grade {
	if len(s.checker.source.Choices) == 0 {
		return possible
	}
	s.likely = []uint64{0, ^uint64(0), 1}
	picks := make([]interp.Pick, 0, len(chosen))
	for _, choice := range chosen {
		picks = append(picks, interp.Pick{Bits: choice.Bits})
		s.suggest(choice.Bits)
	}
	for _, c := range slices.Concat(returned, s.input.Args) {
		s.suggest(c.Bits)
	}
	if s.run(picks, 0) == same {
		return same
	}
	const corners = 4
	for variant := range uint64(corners) {
		if s.runs > 0 && s.run(nil, variant+1) == same {
			return same
		}
	}
	return s.below(picks[:0])
}

func (s *search) suggest(value uint64) {
	const most = 8
	if len(s.likely) < most && !slices.Contains(s.likely, value) {
		s.likely = append(s.likely, value)
	}
}

func (s *search) run(picks []interp.Pick, variant uint64) grade {
	c := s.checker
	s.runs--
	spent := c.spent
	c.run(&c.other, c.fn, s.input, interp.Plan{
		Steps: 2*c.source.Steps() + c.budget.runSteps, Picks: picks, Variant: variant, Floating: s.floating,
	})
	// A long run counts for several.
	s.runs -= (c.spent - spent) / (c.budget.runSteps / 4)
	switch c.other.Ending {
	case interp.Undefined:
		return same
	case interp.OutOfSteps, interp.Unsupported:
		return possible
	}
	return s.grade(&c.other)
}

// below grades the output against all behaviours that begin with the given picks.
func (s *search) below(picks []interp.Pick) grade {
	if s.runs <= 0 {
		return possible
	}
	other := &s.checker.other
	g := s.run(picks, 0)
	if g != possible || len(other.Choices) <= len(picks) {
		return g
	}
	choice := other.Choices[len(picks)]
	if bits.OnesCount64(choice.Mask) > s.checker.budget.narrow {
		return s.sample(picks, choice.Mask)
	}
	worst := impossible
	if choice.Repeatable {
		worst = possible
	}
	for value := uint64(0); ; {
		g := s.below(append(picks, interp.Pick{Bits: value, Pinned: !choice.Undef}))
		if g == same || g == impossible && choice.Undef {
			return g
		}
		worst = min(worst, g)
		value = (value - choice.Mask) & choice.Mask
		if value == 0 {
			return worst
		}
	}
}

// sample tries some values of a wide choice. They stay loose, so one that is refuted stands for all.
func (s *search) sample(picks []interp.Pick, mask uint64) grade {
	for i, value := range s.likely {
		if slices.ContainsFunc(s.likely[:i], func(tried uint64) bool { return tried&mask == value&mask }) {
			continue
		}
		g := s.below(append(picks, interp.Pick{Bits: value}))
		if g != possible {
			return g
		}
	}
	return possible
}
