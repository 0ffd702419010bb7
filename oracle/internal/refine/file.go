package refine

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// fileTally joins the results for the functions of one output.
type fileTally struct {
	// worst is the gravest result. Among unknown ones it is the first with a difference, if differs is set.
	worst           verdict.Result
	differs, passed bool
	// compared holds the functions that were compared, themselves or through a caller.
	compared map[*ir.Func]bool
}

func (t *fileTally) reset() {
	if t.compared == nil {
		t.compared = map[*ir.Func]bool{}
	}
	clear(t.compared)
	*t = fileTally{compared: t.compared}
}

func (t *fileTally) add(f *ir.Func, s *subject) {
	if s.skipped {
		return
	}
	r := s.result
	if s.differs && !t.differs && t.worst.Verdict == verdict.Unknown {
		t.worst = graver(r, t.worst)
	} else {
		t.worst = graver(t.worst, r)
	}
	t.differs = t.differs || s.differs
	if f.Name == ir.TopLevel {
		return
	}
	t.passed = t.passed || r.Verdict == verdict.OK
	if r.Verdict != verdict.Unknown || r.Judged && !s.differs {
		t.compared[f] = true
		for _, callee := range s.called {
			t.compared[callee] = true
		}
	}
}

// result is the verdict on the file. A function that could not be run does not take away from those that passed,
// but one that behaves in another way does.
func (t *fileTally) result(functions int, interrupted bool) verdict.Result {
	r := t.worst
	switch {
	case r.Verdict == "":
		r = unknown("no function can be called from outside the module")
	case r.Verdict == verdict.Unknown && t.passed && r.Judged && !t.differs && !interrupted:
		r = verdict.Result{Verdict: verdict.OK, Judged: true, Reason: "@" + r.Function + " is unknown: " + r.Reason}
	}
	r.Functions, r.Compared = functions, min(functions, len(t.compared))
	return r
}

// noteCalled gives a subject credit for the functions that the source has just called.
func (c *Checker) noteCalled(s *subject) {
	for _, f := range c.source.Called {
		if !slices.Contains(s.called, f) {
			s.called = append(s.called, f)
		}
	}
}
