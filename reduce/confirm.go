package reduce

import (
	"context"
	"slices"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	// mostOthers bounds the other bugs that are confirmed, since a hang takes the whole limit.
	mostOthers = 4
	// repeats is how often a failure that is quick to show must show, so as not to be called flaky.
	repeats = 3
)

// confirm goes back to the latest case that fails under the full limits. It tries the last one first, and then halves.
func (s *session) confirm(ctx context.Context) error {
	s.options.turnTo("confirming the result")
	fails, passes := 0, len(s.history)
	for next := passes - 1; fails < next || next == 0 && passes == 1; next = (fails + passes) / 2 {
		confirmed, err := s.reproduce(ctx, &s.history[next])
		if err != nil {
			return err
		}
		if next == 0 {
			s.flaky = s.flaky || !confirmed
			break
		}
		if confirmed {
			fails = next
		} else {
			passes = next
		}
	}
	var refuted [][]byte
	for _, c := range s.history[fails+1:] {
		refuted = append(refuted, c.Text)
		if c.Target != s.history[fails].Target {
			s.commandStays = true
		}
	}
	s.history, s.confirmed = s.history[:fails+1], true
	if len(refuted) > 0 {
		s.refuted = append(s.refuted, refuted)
	}
	s.report()
	return nil
}

// dropOrder does without an imposed order that only the larger programs needed.
func (s *session) dropOrder(ctx context.Context) error {
	c := s.best()
	tool, ok := c.Target.(judge.Tool)
	if ok && c.Result.Imposed {
		c.Target, c.Order = tool.InOrder(judge.Reverse), ""
		confirmed, err := s.reproduce(ctx, &c)
		if !confirmed {
			return err
		}
		s.advance(c)
	}
	return nil
}

// reproduce checks a case under the full limits, gives it the result, and notes if the answers differ.
func (s *session) reproduce(ctx context.Context, c *judge.Case) (bool, error) {
	runs, failed := 1, 0
	_, external := c.Target.(judge.Tool)
	if external && c.Result.Verdict == verdict.Crash {
		runs = repeats
	}
	for range runs {
		result, same, err := retest.Confirm(ctx, *c)
		if err != nil {
			return false, err
		}
		if same {
			c.Result, failed = result, failed+1
		}
	}
	s.flaky = s.flaky || 0 < failed && failed < runs
	return failed > 0, nil
}

// confirmOthers returns the other failures that were met, if they are confirmed and differ from all before them.
func (s *session) confirmOthers(ctx context.Context) (cases []Case, err error) {
	known := []verdict.Result{s.best().Result, s.history[0].Result}
	isKnown := func(r verdict.Result) bool {
		return slices.ContainsFunc(known, func(k verdict.Result) bool { return retest.Repeats(k, r) })
	}
	tried := 0
	for _, other := range s.others {
		if tried == mostOthers || isKnown(other.Result) {
			continue
		}
		tried++
		other.Result, _, err = retest.Confirm(ctx, other)
		if err != nil {
			return cases, err
		}
		result := other.Result
		if result.Verdict.IsFailure() && !isKnown(result) {
			known, cases = append(known, result), append(cases, exported(other))
		}
	}
	return cases, nil
}
