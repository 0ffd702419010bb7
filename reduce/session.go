package reduce

import (
	"bytes"
	"context"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/reduce/internal/blowup"
	"github.com/fixpoint/fixpoint/reduce/internal/narrow"
	"github.com/fixpoint/fixpoint/reduce/internal/shrink"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// mostRetries bounds how often a reduction goes back from a result that was not confirmed, and tries again.
const mostRetries = 5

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
	s.tried += t.Tried
	s.others = append(s.others, t.Others...)
	return err
}
