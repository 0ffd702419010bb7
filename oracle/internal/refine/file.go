package refine

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Summary joins the results for the functions of one program. The zero Summary has none.
type Summary struct {
	// worst is the gravest result. Among unknown ones it is the first with a difference, if differs is set.
	worst           verdict.Result
	differs, passed bool
	// compared holds the functions that were compared, themselves or through a caller.
	compared map[*ir.Func]bool
}

func (t *Summary) reset() {
	clear(t.compared)
	*t = Summary{compared: t.compared}
}

// AddCode takes in the result for the machine code of f, which was run on the given samples.
func (t *Summary) AddCode(f *ir.Func, r verdict.Result, ran []Sample) {
	s := subject{result: r, differs: r.Verdict == verdict.Unknown && len(ran) > 0}
	for _, sample := range ran {
		s.noteCalled(sample.called)
	}
	t.add(f, &s)
}

func (t *Summary) add(f *ir.Func, s *subject) {
	if s.skipped {
		return
	}
	r := s.result
	if r.Verdict != verdict.OK && r.Function == "" {
		r.Function = f.Name
	}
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
	if r.Verdict != verdict.Unknown || r.Judged && !s.differs && !s.partial {
		if t.compared == nil {
			t.compared = map[*ir.Func]bool{}
		}
		t.compared[f] = true
		for _, callee := range s.called {
			t.compared[callee] = true
		}
	}
}

// Result is the verdict on the program m. A function that behaves in another way makes it unknown. So does one that
// could not be run, if every function must pass or if none did.
func (t *Summary) Result(m *ir.Module, everyFunction bool) verdict.Result {
	r := t.worst
	switch {
	case r.Verdict == "":
		r = unknown("no function can be called from outside the module")
	case r.Verdict == verdict.Unknown && t.passed && r.Judged && !t.differs && !everyFunction:
		r = verdict.Result{Verdict: verdict.OK, Judged: true, Reason: "@" + r.Function + " is unknown: " + r.Reason}
	}
	r.Functions = CountFunctions(m)
	r.Compared = min(r.Functions, len(t.compared))
	return r
}

// CountFunctions returns how many functions m defines.
func CountFunctions(m *ir.Module) (n int) {
	for f := range m.Definitions() {
		if f.Name != ir.TopLevel {
			n++
		}
	}
	return n
}

// noteCalled adds to the functions that were compared through s.
func (s *subject) noteCalled(called []*ir.Func) {
	for _, f := range called {
		if !slices.Contains(s.called, f) {
			s.called = append(s.called, f)
		}
	}
}
