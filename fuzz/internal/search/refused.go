package search

import (
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/fuzz/internal/gen"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// attempt holds the constructs of one program, and whether the compiler refused it, crashed or hung.
type attempt uint32

const (
	failedAttempt attempt = 1 << 31
	// mostAttempts is how many of the latest are kept.
	mostAttempts = 2000
	// bearable is the share of failing programs at which restarting the compiler takes as long as all other work.
	bearable      choose.Percent = 7
	leastFailures int            = 5
)

func (o *observer) noteAttempts(batch []candidate, outcomes []judge.Outcome) {
	for i, c := range batch {
		if c.module.MLIR {
			continue
		}
		a := attempt(c.constructs)
		out := outcomes[i]
		if out.Refused || out.Verdict == verdict.Crash || out.Verdict == verdict.Hang {
			a |= failedAttempt
		}
		o.attempts = append(o.attempts, a)
	}
}

// attemptsOfNote returns none for a compiler that takes nearly everything, which keeps its results small.
func (o *observer) attemptsOfNote() []attempt {
	if len(o.pool.Attempts) == 0 {
		return withAttempts(nil, o.attempts)
	}
	return o.attempts[max(0, len(o.attempts)-mostAttempts):]
}

// withAttempts returns the latest of two lists, or none if too few of them failed to matter.
func withAttempts(known, more []attempt) []attempt {
	if len(more) == 0 {
		return known
	}
	all := slices.Concat(known, more)
	all = all[max(0, len(all)-mostAttempts):]
	if countAttempts(all, 0).Failed < leastFailures {
		return nil
	}
	return all
}

// countAttempts counts those that have all of some constructs.
func countAttempts(attempts []attempt, with gen.Constructs) (s stats) {
	for _, a := range attempts {
		if gen.Constructs(a)&with == with {
			s.Tried++
			if a&failedAttempt != 0 {
				s.Failed++
			}
		}
	}
	return s
}

// refused returns the constructs to leave out of a batch. It blames the one that fails most often, sets its programs
// aside, and looks again, so that no construct is blamed only for appearing beside another. The more often one fails,
// the fewer batches have it.
func refused(c *choose.Chooser, attempts []attempt) (unwanted gen.Constructs) {
	for attempts = slices.Clone(attempts); ; {
		all := countAttempts(attempts, 0)
		culprit, worst := gen.Constructs(0), stats{Tried: 1}
		for one := gen.Constructs(1); one&gen.AllConstructs != 0; one <<= 1 {
			s := countAttempts(attempts, one)
			failsMore := s.Failed*all.Tried > all.Failed*s.Tried
			if s.Failed >= leastFailures && failsMore && s.Failed*worst.Tried > worst.Failed*s.Tried {
				culprit, worst = one, s
			}
		}
		if 100*worst.Failed <= int(bearable)*worst.Tried {
			return unwanted
		}
		if c.Intn(100*worst.Failed) >= int(bearable)*worst.Tried {
			unwanted |= culprit
		}
		attempts = slices.DeleteFunc(attempts, func(a attempt) bool { return gen.Constructs(a)&culprit != 0 })
	}
}
