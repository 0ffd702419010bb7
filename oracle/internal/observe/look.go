package observe

import (
	"errors"
	"fmt"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

var errOwnFilter = fmt.Errorf("%w, because it has a filter of system calls, which may kill it for being copied", ptrace.ErrCannotTrace)

// fork returns a copy of the process, or nil if the system gives none.
func (h *host) fork(t *ptrace.Tracee) (*ptrace.Copy, error) {
	var c *ptrace.Copy
	err := errOwnFilter
	if h.Mode == Job || !h.member.HasOwnFilter() {
		c, err = t.Fork()
	}
	if err == nil || errors.Is(err, ptrace.ErrMissed) || errors.Is(err, ptrace.ErrEnded) {
		return c, err
	}
	h.refuse(err)
	return nil, nil
}

// aside calls f, which works on copies. The stopped thread runs on meanwhile, unless it is to stay.
func (h *host) aside(stay bool, f func()) error {
	if h.t == nil {
		f()
		return nil
	}
	return h.t.Aside(stay, f)
}

// look examines a copy of a thread that has stayed in one place, and reports it if it is in a cycle or has passed a limit.
func (h *host) look(thread int, cause Cause) error {
	s := h.stays[thread]
	var c *ptrace.Copy
	err := h.at(thread, func(t *ptrace.Tracee) (err error) {
		frames := t.Stack(deepestStack)
		p := placeOf(t.Space, frames)
		// A job's last look takes whichever pass it meets.
		if p.work == notCompiling || p.key != s.key && (h.Mode != Job || cause == Cycle || !p.inPasses()) {
			return nil
		}
		s.place, s.due = p, lookGrowth*s.spent
		if cause != Cycle {
			s.notBefore = s.spent + s.spent/4
		}
		c, err = h.fork(t)
		if c == nil && err == nil && cause != Cycle {
			h.changeStays(func() { s.judged = true })
		}
		return err
	})
	if c == nil {
		return err
	}
	defer h.discard(c)
	seen := Sighting{Cause: cause, Process: h.member.ID, Launch: h.member.Launch(), Spent: s.spent, InPasses: s.inPasses()}
	// A job that has reached a limit is kept from going further beyond it.
	return h.aside(h.Mode == Job && cause != Cycle, func() {
		// A copy that ends has left the place, or needs another thread. The next look may fare better.
		_ = h.examine(c, s.spent, false, func(e *examiner) error { return h.lookInto(e, thread, &seen) })
	})
}

func (h *host) lookInto(e *examiner, thread int, seen *Sighting) error {
	s := h.stays[thread]
	e.place = s.place
	if s.size == 0 {
		s.size = e.size()
	}
	seen.Size = s.size
	if seen.Cause == Time && h.Mode != Job && s.spent < h.Patience(s.size) {
		seen.Cause = Cycle // it is larger than was known
	}
	// A thread that stands still outside passes may be waiting for another, which the copy lacks.
	alone := s.inPasses() || len(h.member.Threads()) == 1
	lasts, err := e.watch(seen, s.spent, h.Limits.CPU)
	switch {
	case err != nil:
		return err
	case seen.Cycle && (alone || len(seen.Steps) > 0):
		seen.Cause = Cycle
	case seen.Cause == Cycle:
		if !h.long && s.isLong() {
			h.long, seen.Cause = true, Long
			h.capture(e, thread, seen)
			h.report(*seen)
		}
		return nil
	case !lasts && h.Mode != Job:
		h.changeStays(func() { delete(h.stays, thread) })
		return nil
	default:
		seen.Cycle, seen.ToTheEnd = false, lasts
	}
	captured := seen.Size == 0
	if captured {
		h.capture(e, thread, seen)
	}
	if s.work == unnamedCode && len(seen.Programs()) == 0 {
		// No IR is at hand, so this is the host's own code.
		h.changeStays(func() { s.judged = true })
		return nil
	}
	fails := h.Fails(*seen)
	if fails || !h.slow || h.Mode == Job {
		if !captured {
			h.capture(e, thread, seen)
		}
		h.report(*seen)
	}
	h.stuck, h.slow = fails || h.Mode == Job, true
	h.changeStays(func() { s.judged, s.memory = true, h.member.Memory() })
	return nil
}

// watch traces the copy for one stretch, and reports whether its pass outlasts that.
func (e *examiner) watch(seen *Sighting, spent, limit time.Duration) (lasts bool, err error) {
	// A look for a cycle gets its share of the time so far, and all of the limit to confirm one. The last look must show
	// whether the pass goes on to other blocks or phases, and gets a tenth.
	const lastShare = 10
	now := e.t.CPU()
	until, end := now+max(4*shortestLook, spent/lookFactor), now+limit
	if seen.Cause != Cycle {
		until = now + max(firstLook, spent/lastShare)
		end = until
	}
	w := newWatcher(e.t, judge.Watch{Size: seen.Size}, limit, &seen.Report)
	w.printer, w.probes, w.largest = e.printer, findProbes(e.t.Space), seen.Size
	err = w.look(until, end)
	if err != nil {
		return false, err
	}
	return len(w.calls.frames) > e.place.depth, w.calls.stop()
}

// examine isolates a copy and calls f. The thread of one that is not to go on gets a new stack.
func (h *host) examine(c *ptrace.Copy, cpu time.Duration, newStack bool, f func(*examiner) error) error {
	return c.Examine(cpu, ptrace.Watchdog{Limit: printCPU * 4, Stuck: h.member.Watchdog().Stuck}, func(t *ptrace.Tracee) error {
		e := &examiner{printer: &printer{t: t, report: &Report{}}, frozen: newStack}
		e.readStack()
		if newStack {
			err := proc.NewStack(t)
			if err != nil {
				return err
			}
		}
		err := proc.Isolate(t)
		if err != nil {
			if !errors.Is(err, ptrace.ErrEnded) {
				h.refuse(fmt.Errorf("cannot isolate a copy of it: %w", err))
			}
			return err
		}
		return f(e)
	})
}
