package explain

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// loopingOpt stands for an opt whose InstCombine never ends, and has a given constant in its function after each visit.
type loopingOpt struct {
	judge.Tool
	constant func(visits int) int
}

func (loopingOpt) Profile() judge.Profile {
	return judge.Profile{Family: judge.Opt, Words: []string{"opt"}, Counter: "visit"}
}

func (o loopingOpt) With([]string) judge.Tool { return o }

func (o loopingOpt) Lenient() judge.Tool { return o }

func (o loopingOpt) Run(_ context.Context, in judge.Invocation) (judge.Execution, error) {
	options, last := strings.Join(in.Extra, " "), 0
	if _, err := fmt.Sscanf(options, "-debug-counter=visit=0-%d", &last); err != nil {
		return judge.Execution{Ending: judge.OutOfTime}, nil
	}
	if strings.Contains(options, "break-on-last") {
		return judge.Execution{Ending: judge.Crashed, Stderr: []byte("llvm::DebugCounter::shouldExecuteImpl")}, nil
	}
	// The name differs after every visit, as it does when LLVM builds an instruction anew.
	text := fmt.Appendf(nil, "define i32 @f(i32 %%x) {\n  %%y%d = add i32 %%x, %d\n  ret i32 %%y%[1]d\n}\n", last, o.constant(last))
	return judge.Execution{Stdout: text}, nil
}

func TestCycleOnlyWhenSeen(t *testing.T) {
	for name, test := range map[string]struct {
		constant func(int) int
		evidence verdict.Evidence
		steps    int
		note     string
	}{
		"ring":      {func(n int) int { return n / 2 % 3 }, verdict.Cycle, 4, "repeats every 6 visits"},
		"counting":  {func(n int) int { return n }, verdict.Timeout, 4, "no repetition"},
		"near miss": {func(n int) int { return n%2 + n/5*2 }, verdict.Timeout, 4, "no repetition"},
		"steady":    {func(int) int { return 1 }, verdict.Timeout, 0, "the same after each"},
	} {
		known := verdict.Result{Verdict: verdict.Hang, Evidence: verdict.Timeout, Function: "f"}
		got, notes, err := Failure(t.Context(), trial.Failure{Target: loopingOpt{constant: test.constant}, Result: known}, nil, 2)
		if err != nil || got.Evidence != test.evidence || len(got.Steps) != test.steps || !strings.Contains(notes[0], test.note) {
			t.Errorf("%s: got %s with %d steps, %q, %v", name, got.Evidence, len(got.Steps), notes, err)
		}
	}
}
