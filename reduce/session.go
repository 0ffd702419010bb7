package reduce

import (
	"bytes"
	"context"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/reduce/internal/blowup"
	"github.com/fixpoint/fixpoint/reduce/internal/narrow"
	"github.com/fixpoint/fixpoint/reduce/internal/shrink"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

const (
	// mostRetries bounds how often a reduction goes back from a result that was not confirmed, and tries again.
	mostRetries = 5
	// mostOthers bounds the other bugs that are confirmed, since a hang takes the whole limit.
	mostOthers = 4
	// repeats is how often a failure that is quick to show must show, so as not to be called flaky.
	repeats = 3
)

// A session is one reduction.
type session struct {
	options Options
	// history starts with the input, which is known to fail. The later cases only seem to.
	history []judge.Case
	// refuted holds, for each retry, the programs that seemed to fail and did not.
	refuted [][][]byte
	others  []judge.Case
	tried   int
	flaky   bool
	// blowup is set if the time of the input grows steeply, and family once a pattern has been found that shows it.
	blowup *blowup.Blowup
	family *blowup.Family
	// versions is set once the family has been timed on them.
	versions []Attempt
	// confirmed says that the last case has failed under the full limits.
	confirmed bool
	// commandStays is set once a narrower command has been refuted.
	commandStays bool
	// typedPointers says that the program must not come to hold `ptr`.
	typedPointers bool
}

func (s *session) best() judge.Case { return s.history[len(s.history)-1] }

func (s *session) advance(c judge.Case) {
	s.history = append(s.history, c)
	s.report()
}

// trusted returns the smallest case that is not likely to be merely slow.
func (s *session) trusted() judge.Case {
	if s.blowup != nil && !s.confirmed {
		return s.history[0]
	}
	return s.best()
}

func (s *session) report() { s.options.report(exported(s.trusted())) }

func (s *session) run(ctx context.Context) error {
	s.report()
	done, err := s.reduceBlowup(ctx)
	if done || err != nil {
		return err
	}
	_, err = s.narrow(ctx, narrow.ToFunction)
	if err != nil {
		return err
	}
	_, err = s.narrow(ctx, narrow.ToPass)
	if err != nil {
		return err
	}
	err = s.choosePointers(ctx)
	if err != nil {
		return err
	}
	for {
		err := s.descend(ctx)
		if err != nil {
			return err
		}
		err = s.respell(ctx)
		if err != nil {
			return err
		}
		done, err := s.endsAsBlowup(ctx)
		if done || err != nil {
			return err
		}
		retries := len(s.refuted)
		err = s.confirm(ctx)
		if err != nil {
			return err
		}
		// Where a pass's time grows with the program, a longer limit would only find the size at which it is reached.
		grows := s.blowup != nil && s.best().Target.Profile().Tool.Standard
		if len(s.refuted) == retries || len(s.refuted) > mostRetries || s.flaky || grows {
			return s.dropOrder(ctx)
		}
	}
}

// choosePointers keeps to typed pointers for a tool that needs them, and otherwise gets rid of them.
func (s *session) choosePointers(ctx context.Context) error {
	best := s.best()
	if best.Module.MLIR || llvm.HasOpaquePointers(best.Text) {
		return nil
	}
	s.typedPointers = best.Target.Profile().PointerFlag != ""
	if s.typedPointers {
		return nil
	}
	opaque, unread := llvm.ParseOpaque(s.options.name(), best.Text)
	if unread != nil || !llvm.HasOpaquePointers(llvm.Print(opaque)) {
		return nil
	}
	same, err := trial.Suggests(ctx, withModule(best, opaque))
	s.typedPointers = !same
	if same {
		s.advance(withModule(best, opaque))
	}
	return err
}

func (s *session) respell(ctx context.Context) (err error) {
	best := s.best()
	tool, ok := best.Target.(judge.Tool)
	if ok && len(s.refuted) == 0 {
		best.Text, err = tool.Respell(ctx, best.Text)
		if !bytes.Equal(best.Text, s.best().Text) {
			s.history = append(s.history, best)
		}
	}
	return err
}

// descend shrinks the program and the command by turns, since each may let the other go further.
func (s *session) descend(ctx context.Context) error {
	for {
		err := s.shrink(ctx)
		if err != nil || s.commandStays {
			return err
		}
		narrowed, err := s.narrow(ctx, narrow.Options)
		if err == nil && !narrowed {
			narrowed, err = s.narrow(ctx, narrow.ToPass)
		}
		if err != nil || !narrowed {
			return err
		}
	}
}

func (s *session) narrow(ctx context.Context, step func(context.Context, judge.Case) (judge.Case, bool, error)) (bool, error) {
	s.options.turnTo("narrowing the command")
	c, narrowed, err := step(ctx, s.best())
	if narrowed {
		s.advance(c)
	}
	return narrowed, err
}

func (s *session) shrinkOptions(c judge.Case) shrink.Options {
	o := shrinkOptions(c.Module, s.typedPointers)
	o.Suspect, o.KeepTriple = c.Result.Function, needsTriple(c.Target.Profile())
	return o
}

func (s *session) shrink(ctx context.Context) error {
	s.options.turnTo("shrinking")
	start := s.best()
	t, err := trial.New(ctx, start, s.options.Jobs)
	if err != nil {
		return err
	}
	for _, texts := range s.refuted {
		t.Distrust(texts...)
	}
	o := s.shrinkOptions(start)
	o.Accepted = func(m *ir.Module) {
		start.Result = t.Result
		s.advance(withModule(start, m))
	}
	_, err = shrink.Module(ctx, start.Module, t.First, o)
	s.tried, s.others = s.tried+t.Tried, append(s.others, t.Others...)
	return err
}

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
		refuted, s.commandStays = append(refuted, c.Text), s.commandStays || c.Target != s.history[fails].Target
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
	for _, other := range s.others[:min(len(s.others), mostOthers)] {
		if isKnown(other.Result) {
			continue
		}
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
