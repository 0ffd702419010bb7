package build

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

// newSurvey returns one whose sightings are judged under the examination's limits.
func (e *examination) newSurvey(ctx context.Context, mode observe.Mode, found func(observe.Sighting)) *observe.Survey {
	return &observe.Survey{
		Mode: mode, Limits: e.Limits, Found: found,
		Patience: func(instructions int) time.Duration { return ending.Patience(e.Limits.CPU, instructions) },
		Fails:    func(seen observe.Sighting) bool { return ending.OfSighting(ctx, seen, e.Limits).Verdict.IsFailure() },
	}
}

// sightings collects what a survey finds: one suspect for each bug, and the first that is only slow.
type sightings struct {
	failing []suspect
	slow    *suspect
	// unresolved says that the survey ended while a compiler was still under suspicion.
	unresolved bool
}

// add returns the suspect for a sighting, whose verdict is unknown if it is no fault of the compiler's.
func (s *sightings) add(ctx context.Context, e *examination, seen observe.Sighting) suspect {
	sus := newSuspect(seen, ending.OfSighting(ctx, seen, e.Limits))
	i := slices.IndexFunc(s.failing, func(other suspect) bool { return retest.Repeats(other.known, sus.known) })
	switch {
	case i >= 0:
		s.failing[i].others = append(s.failing[i].others, sus.source)
	case sus.known.Verdict.IsFailure():
		s.failing = append(s.failing, sus)
	case sus.known.Verdict == verdict.Slow && (s.slow == nil || s.slow.seen.Spent < seen.Spent):
		s.slow = &sus
	}
	return sus
}

// describe says in one line where a compiler fails.
func describe(source string, r verdict.Result) string {
	text := fmt.Sprintf("%s: %s", source, r.Verdict)
	if r.Pass != "" {
		text += " in " + r.Pass
	}
	if r.Function != "" {
		text += " on @" + r.Function
	}
	return text + ": " + r.Reason
}

// examineCommand runs a command as the user would, and ends each compiler below it that is stuck.
func (e *examination) examineCommand(ctx context.Context, c Command) ([]Outcome, error) {
	err := ptrace.Supported()
	if err != nil {
		return nil, fmt.Errorf("%s %w, and Fixpoint cannot watch what it runs (%w): give the compiler's own command, as make V=1, ninja -v or cargo -v prints it",
			c.Words[0], errNoCompiler, err)
	}
	e.Activity("")
	var found sightings
	survey := e.newSurvey(ctx, observe.Command, func(seen observe.Sighting) {
		switch sus := found.add(ctx, e, seen); {
		case sus.known.Verdict == verdict.Hang:
			e.Notice(fmt.Sprintf("%s; ending %s (process %d)", describe(sus.source, sus.known), sus.name(), seen.Process))
		case sus.known.Verdict == verdict.Slow && seen.Cause != observe.Long:
			e.Notice(fmt.Sprintf("%s; it runs on, and `fixpoint explain --pid %d` looks into it", describe(sus.source, sus.known), seen.Process))
		case sus.known.Verdict != verdict.Unknown && seen.Cause != observe.Long:
			e.Notice(describe(sus.source, sus.known))
		}
	})
	survey.Refused = func(err error) { e.Notice(fmt.Sprintf("a compiler is not being watched: %v", withAdvice(err))) }
	cmd := exec.Command(c.Words[0], c.Words[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = e.Stdin, e.Stdout, e.Stderr
	var summary observe.Summary
	result, err := proc.RunInForeground(ctx, cmd, func(pid int) (err error) {
		summary, err = survey.Run(ctx, e.runner, pid)
		return err
	})
	cause, ok := errors.AsType[*exec.Error](err)
	if ok {
		return nil, fmt.Errorf("cannot run %s: %w", c.Words[0], cause.Err)
	}
	if err != nil {
		return nil, err
	}
	e.outcomes = []Outcome{{Command: c, Result: compiles()}}
	if !result.Succeeded() {
		found.slow = nil
	}
	outcomes, err := e.repeatAll(ctx, found, true)
	switch {
	case err != nil || len(e.failures()) > 0:
		return outcomes, err
	case result.Signal != 0:
		return nil, fmt.Errorf("%s ends with the signal %q, but no compiler was seen to hang or crash", c, result.Signal)
	case result.Status != 0:
		return nil, fmt.Errorf("%s fails with status %d, but no compiler was seen to hang or crash: if one did, give its own command", c, result.Status)
	case summary.Untraced != nil && !summary.Compiling:
		return nil, fmt.Errorf("no compiler of %s could be watched: %w", c, summary.Untraced)
	case summary.Hosts == 0:
		return nil, fmt.Errorf("%s ran no program that has LLVM's symbols, so nothing was tested", c)
	}
	return outcomes, nil
}

// repeatAll turns suspects into outcomes. If Fixpoint has started them, a compiler may be run again on its own.
func (e *examination) repeatAll(ctx context.Context, found sightings, started bool) ([]Outcome, error) {
	for _, sus := range found.failing {
		e.Activity("looking for a command that fails on the IR of " + sus.source)
		o, err := e.repeat(ctx, sus)
		if err != nil {
			return nil, err
		}
		if !o.Result.Verdict.IsFailure() {
			e.Notice(fmt.Sprintf("%s: that is no bug of the compiler: %s", o.Source, o.Result.Reason))
			continue
		}
		if o.Target == "" && started && o.Command.mayBeCompiler() {
			// On its own it also gives the source for a front end, and clang can be tried on the IR.
			again, err := e.examineSingle(ctx, o.Command)
			if err == nil && again.Result.Verdict == o.Result.Verdict && (again.Target != "" || o.Program == nil) {
				if again.Target == "" && o.Result.Evidence == verdict.Cycle {
					again.Result = o.Result // a front end is only timed there
				}
				again.Others, o = o.Others, &again
			}
		}
		e.add(*o)
	}
	sus := found.slow
	if len(found.failing) == 0 && sus != nil {
		e.Activity("timing the passes of " + filepath.Base(sus.source))
		// Without the names of its passes, only a tool can tell that a compiler which is still running is stuck.
		sus.mayBeSlow = !started && !sus.seen.InPasses
		repeat := e.repeatSlow
		if sus.mayBeSlow && len(sus.seen.Programs()) > 0 {
			repeat = e.repeat
		}
		o, err := repeat(ctx, *sus)
		if err != nil {
			return nil, err
		}
		if o != nil {
			e.add(*o)
		}
	}
	return e.gravest(), ctx.Err()
}
