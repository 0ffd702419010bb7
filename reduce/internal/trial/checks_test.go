package trial

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// scripted is a tool that judges a program by the first of some words that its text has.
type scripted struct {
	judge.Tool
	outcomes map[string]judge.Outcome
	// batches and hints record what it was asked.
	batches [][]string
	hints   []*verdict.Witness
}

func (*scripted) Profile() judge.Profile {
	return judge.Profile{Capacity: 1000, Limits: judge.Limits{CPU: 12 * time.Second}}
}

func (s *scripted) outcomeOf(text []byte) judge.Outcome {
	for word, outcome := range s.outcomes {
		if strings.Contains(string(text), word) {
			return outcome
		}
	}
	return judge.Outcome{Result: verdict.Result{Verdict: verdict.OK}}
}

func (s *scripted) Check(_ context.Context, p judge.Program, _ judge.Options) (judge.Outcome, error) {
	return s.outcomeOf(p.Text), nil
}

func (s *scripted) CheckBatch(_ context.Context, programs []*ir.Module, o judge.Options) (outcomes []judge.Outcome, _ error) {
	var names []string
	for _, m := range programs {
		names, outcomes = append(names, m.Funcs[0].Name), append(outcomes, s.outcomeOf(irtext.Print(m)))
	}
	s.batches, s.hints = append(s.batches, names), o.Hints
	return outcomes, nil
}

func failure(r verdict.Result) judge.Outcome { return judge.Outcome{Result: verdict.Signed(r)} }

func crashIn(message string) judge.Outcome {
	return failure(verdict.Result{Verdict: verdict.Crash, Pass: "gvn", Reason: message})
}

func wrong(w verdict.Witness) judge.Outcome {
	return failure(verdict.Result{Verdict: verdict.Miscompile, Evidence: verdict.WrongValue, Pass: "gvn", Function: "f", Witness: &w})
}

func caseOf(tool *scripted, m *ir.Module) judge.Case {
	text := irtext.Print(m)
	return judge.Case{Program: judge.Program{Module: m, Text: text}, Target: tool, Result: tool.outcomeOf(text).Result}
}

func trialOf(t *testing.T, tool *scripted, m *ir.Module) *Trial {
	t.Helper()
	trial, err := New(t.Context(), caseOf(tool, m), 1)
	if err != nil {
		t.Fatal(err)
	}
	return trial
}

func wantWinner(t *testing.T, trial *Trial, candidates []*ir.Module, want int) {
	t.Helper()
	first, err := trial.First(t.Context(), slices.Values(candidates))
	if first != want || err != nil {
		t.Fatalf("the winner is %d, want %d: %v", first, want, err)
	}
}

func parsed(t *testing.T, text string) *ir.Module {
	t.Helper()
	m, err := irtext.Parse("", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAnotherCrashIsSetAside(t *testing.T) {
	tool := &scripted{outcomes: map[string]judge.Outcome{"i8 1": crashIn("first"), "i8 2": crashIn("second"), "i8 3": crashIn("second")}}
	trial := trialOf(t, tool, returning(t, 1)[0])
	wantWinner(t, trial, returning(t, 5, 2, 3, 10), 3)
	if len(trial.Others) != 1 || trial.Others[0].Result.Reason != "second" || trial.Result.Reason != "first" {
		t.Errorf("the failure is %q, and the others are %v", trial.Result.Reason, trial.Others)
	}
	names := tool.batches[len(tool.batches)-1]
	if len(slices.Compact(slices.Clone(names))) != 4 {
		t.Errorf("the candidates share a run under the names %v", names)
	}
}

func TestLoopDoesNotGiveWayToSlowness(t *testing.T) {
	hang := func(e verdict.Evidence) judge.Outcome {
		return failure(verdict.Result{Verdict: verdict.Hang, Evidence: e, Pass: "gvn"})
	}
	tool := &scripted{outcomes: map[string]judge.Outcome{"i8 1": hang(verdict.Cycle), "i8 2": hang(verdict.Timeout)}}
	wantWinner(t, trialOf(t, tool, returning(t, 1)[0]), returning(t, 2, 10), 1)
	for value, want := range map[int]bool{10: true, 2: false, 5: false} {
		c := caseOf(tool, returning(t, value)[0])
		c.Result = hang(verdict.Cycle).Result
		same, err := Suggests(t.Context(), c)
		if same != want || err != nil {
			t.Errorf("the program that returns %d suggests the loop: %t, %v", value, same, err)
		}
	}
}

func TestMiscompileGainsNoUndef(t *testing.T) {
	tool := &scripted{outcomes: map[string]judge.Outcome{
		"add": wrong(verdict.Witness{Args: []string{"1"}}), "mul": wrong(verdict.Witness{Args: []string{"1"}, Undef: true}),
	}}
	with := func(instruction string) *ir.Module {
		return parsed(t, fmt.Sprintf("define i8 @f(i8 %%x) {\n  %%y = %s\n  ret i8 %%y\n}", instruction))
	}
	trial := trialOf(t, tool, with("add i8 %x, 2"))
	wantWinner(t, trial, []*ir.Module{with("add i8 %x, poison"), with("mul i8 %x, 2"), with("add i8 %x, 1")}, 2)
}

func TestWitnessFollowsItsParameters(t *testing.T) {
	tool := &scripted{outcomes: map[string]judge.Outcome{"ret": wrong(verdict.Witness{Args: []string{"3", "4"}})}}
	m := parsed(t, "define i8 @f(i8 %x, i8 %y) {\n  ret i8 %y\n}")
	trial, smaller := trialOf(t, tool, m), m.Clone()
	smaller.Funcs[0].RemoveParam(0)
	wantWinner(t, trial, []*ir.Module{smaller}, 0)
	got := tool.hints[0].Args
	if !slices.Equal(got, []string{"4"}) {
		t.Errorf("the hint is %v", got)
	}
}

func TestPredicateSeesEachCandidateAlone(t *testing.T) {
	trial := Of(func(_ context.Context, text []byte) (bool, error) {
		return strings.Contains(string(text), "@f() {\n  ret i8 7"), nil
	}, 2)
	wantWinner(t, trial, returning(t, 1, 7, 8), 1)
}

func TestAnyMiscompilePassesOverUndefAndCrashes(t *testing.T) {
	tool := &scripted{outcomes: map[string]judge.Outcome{
		"i8 1": crashIn("first"), "i8 2": wrong(verdict.Witness{Undef: true}), "i8 3": wrong(verdict.Witness{}),
	}}
	candidates := returning(t, 1, 2, 3, 4)
	got, err := AnyMiscompile(t.Context(), tool, slices.Values(candidates))
	if got != candidates[2] || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}
