package reduce

import (
	"bytes"
	"context"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/reduce/internal/narrow"
	"github.com/fixpoint/fixpoint/reduce/internal/shrink"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

const (
	// mostRetreats bounds how often a reduction goes back from a result that was not confirmed, and tries again.
	mostRetreats = 5
	// mostOthers bounds the other bugs that are confirmed, since a hang takes the whole limit.
	mostOthers = 4
	// repeats is how often a failure that is quick to show must show, so as not to be called flaky.
	repeats = 3
)

// A session is one reduction.
type session struct {
	options Options
	// jobs may grow while the session runs.
	jobs atomic.Int32
	// history starts with the input, which is known to fail. The later states only seem to.
	history []state
	// refuted holds, for each retreat, the programs that seemed to fail and did not.
	refuted [][][]byte
	others  []state
	tried   int
	flaky   bool
	// commandStays is set once a narrower command has been refuted.
	commandStays bool
	// typedPointers says that the program must not come to hold `ptr`.
	typedPointers bool
}

func newSession(input state, o Options) *session {
	s := &session{options: o, history: []state{input}}
	s.jobs.Store(int32(min(max(1, o.Jobs), math.MaxInt32)))
	return s
}

func (s *session) best() state { return s.history[len(s.history)-1] }

func (s *session) advance(failure trial.Failure, m *ir.Module) {
	s.history = append(s.history, state{failure, m, irtext.Print(m)})
	s.report()
}

func (s *session) report() { s.options.report(s.best().asCase()) }

func (s *session) run(ctx context.Context) error {
	s.report()
	if _, err := s.narrowToPass(ctx); err != nil {
		return err
	}
	if err := s.choosePointers(ctx); err != nil {
		return err
	}
	for {
		if err := s.descend(ctx); err != nil {
			return err
		}
		if err := s.respell(ctx); err != nil {
			return err
		}
		retreats := len(s.refuted)
		if err := s.confirm(ctx); err != nil || len(s.refuted) == retreats || len(s.refuted) > mostRetreats || s.flaky {
			return err
		}
	}
}

// choosePointers keeps to typed pointers for a tool that needs them, and otherwise gets rid of them.
func (s *session) choosePointers(ctx context.Context) error {
	best := s.best()
	if best.module.MLIR || llvm.HasOpaquePointers(best.text) {
		return nil
	}
	if s.typedPointers = best.failure.Target.Profile().PointerFlag != ""; s.typedPointers {
		return nil
	}
	opaque, unread := llvm.ParseOpaque(s.options.name(), best.text)
	if unread != nil || !llvm.HasOpaquePointers(llvm.Print(opaque)) {
		return nil
	}
	same, err := best.failure.Suggests(ctx, opaque)
	if s.typedPointers = !same; same {
		s.advance(best.failure, opaque)
	}
	return err
}

// respell has mlir-opt print in custom form the operations that Fixpoint can only print in generic form.
func (s *session) respell(ctx context.Context) error {
	best := s.best()
	tool, ok := best.failure.Target.(judge.Tool)
	if !ok || tool.Profile().Family != judge.MLIROpt || !genericOp.Match(best.text) || len(s.refuted) > 0 {
		return nil
	}
	reading := slices.DeleteFunc(slices.Clone(tool.Profile().Words[1:]), func(option string) bool {
		return !strings.Contains(option, "-allow-unregistered") && !strings.Contains(option, "-load-dialect")
	})
	run, err := tool.With(reading).Run(ctx, judge.Invocation{Input: best.text})
	if err == nil && run.Ending == judge.Finished {
		best.text = append(bytes.TrimSpace(run.Stdout), '\n')
		s.history = append(s.history, best)
	}
	return err
}

var genericOp = regexp.MustCompile(`"\w+\.[\w.]+"\(`)

// descend shrinks the program and the command by turns, since each may let the other go further.
func (s *session) descend(ctx context.Context) error {
	for {
		if err := s.shrink(ctx); err != nil || s.commandStays {
			return err
		}
		narrowed, err := s.narrowOptions(ctx)
		if err == nil && !narrowed {
			narrowed, err = s.narrowToPass(ctx)
		}
		if err != nil || !narrowed {
			return err
		}
	}
}

func (s *session) narrowToPass(ctx context.Context) (bool, error) {
	failure, before, err := narrow.ToPass(ctx, s.best().failure, s.best().text)
	if before != nil {
		s.advance(failure, before)
	}
	return before != nil, err
}

func (s *session) narrowOptions(ctx context.Context) (bool, error) {
	failure, narrowed, err := narrow.Options(ctx, s.best().failure, s.best().module)
	if narrowed {
		s.advance(failure, s.best().module)
	}
	return narrowed, err
}

func (s *session) shrink(ctx context.Context) error {
	start := s.best()
	t, err := trial.New(ctx, start.failure, start.module, start.text, func() int { return int(s.jobs.Load()) })
	if err != nil {
		return err
	}
	for _, texts := range s.refuted {
		t.Distrust(texts...)
	}
	o := shrinkOptions(start.module, s.typedPointers)
	o.Suspect, o.KeepTriple = start.failure.Result.Function, needsTriple(start.failure.Target.Profile())
	o.Accepted = func(m *ir.Module) {
		start.failure.Result = t.Result
		s.advance(start.failure, m)
	}
	_, err = shrink.Module(ctx, start.module, t.First, o)
	s.tried += t.Tried
	for _, other := range t.Others {
		start.failure.Result = other.Result
		s.others = append(s.others, state{failure: start.failure, text: other.Text})
	}
	return err
}

// confirm goes back to the latest state that fails under the full limits. It starts from the end because states
// that pass are the quick ones to check.
func (s *session) confirm(ctx context.Context) error {
	var refuted [][]byte
	for {
		last := &s.history[len(s.history)-1]
		confirmed, err := s.reproduce(ctx, last)
		if err != nil {
			return err
		}
		if confirmed || len(s.history) == 1 {
			s.flaky = s.flaky || !confirmed
			break
		}
		refuted, s.history = append(refuted, last.text), s.history[:len(s.history)-1]
		s.commandStays = s.commandStays || last.failure.Target != s.best().failure.Target
	}
	if len(refuted) > 0 {
		s.refuted = append(s.refuted, refuted)
		s.report()
	}
	return nil
}

// reproduce checks a state under the full limits, gives it the result, and notes if the answers differ.
func (s *session) reproduce(ctx context.Context, st *state) (bool, error) {
	runs, failed := 1, 0
	if _, external := st.failure.Target.(judge.Tool); external && st.failure.Result.Verdict == verdict.Crash {
		runs = repeats
	}
	for range runs {
		result, same, err := st.failure.Confirm(ctx, st.text)
		if err != nil {
			return false, err
		}
		if same {
			st.failure.Result, failed = result, failed+1
		}
	}
	s.flaky = s.flaky || 0 < failed && failed < runs
	return failed > 0, nil
}

// confirmOthers returns the sightings that turn out to be failures, and different from all before them.
func (s *session) confirmOthers(ctx context.Context) (cases []Case, err error) {
	known := []verdict.Result{s.best().failure.Result, s.history[0].failure.Result}
	isKnown := func(r verdict.Result) bool {
		return slices.ContainsFunc(known, func(k verdict.Result) bool { return trial.SameBug(k, r) })
	}
	for _, other := range s.others[:min(len(s.others), mostOthers)] {
		if isKnown(other.failure.Result) {
			continue
		}
		if other.failure.Result, _, err = other.failure.Confirm(ctx, other.text); err != nil {
			return cases, err
		}
		if result := other.failure.Result; result.Verdict.IsFailure() && !isKnown(result) {
			if other.module, err = irtext.Parse("a candidate", other.text); err != nil {
				return cases, err
			}
			known, cases = append(known, result), append(cases, other.asCase())
		}
	}
	return cases, nil
}
