package observe

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// isStuck watches until From, and reports whether one pass stays on one function for too long. A module of many small
// functions shows a hang in this way long before its own time is up.
func (w *watcher) isStuck() (bool, error) {
	if w.Stuck == 0 {
		return false, nil
	}
	_, err := w.t.Next(w.Stuck)
	if err != nil {
		return false, err
	}
	for w.t.CPU()+w.Stuck < w.From {
		calls, err := watchCalls(w.t)
		if err != nil {
			return false, err
		}
		w.calls = calls
		// Breakpoints of coverage take the compiler's time too, and a new one shows that it is making progress.
		hits := w.t.FirstHits()
		_, err = w.nextEvent(w.t.CPU() + w.Stuck)
		if err != nil {
			return false, err
		}
		stuck := hits == w.t.FirstHits() && !calls.dispatching() &&
			slices.ContainsFunc(calls.frames, func(f ptrace.Frame) bool { return mangled.FunctionPasses.MatchString(w.t.NameAt(f.Function)) })
		err = calls.stop()
		if stuck || err != nil {
			return stuck, err
		}
	}
	return false, nil
}
