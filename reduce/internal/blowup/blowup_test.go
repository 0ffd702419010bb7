package blowup

import (
	"bytes"
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/reduce/internal/shrink"
)

// A squaring compiler has one pass, whose time grows with the square of the multiplications.
type squaring struct {
	judge.Target
	each    time.Duration
	crashes bool
}

func (*squaring) Profile() judge.Profile {
	return judge.Profile{Limits: judge.Limits{CPU: 10 * time.Second}}
}

func (s *squaring) Measure(_ context.Context, program []byte, cpu time.Duration, _ bool) (judge.Cost, error) {
	if s.crashes {
		return judge.Cost{Ending: judge.Crashed}, nil
	}
	n := time.Duration(bytes.Count(program, []byte(" mul ")))
	cost := judge.Cost{Ending: judge.Finished, CPU: n * n * s.each}
	if cost.CPU > cpu {
		cost.Ending, cost.CPU = judge.OutOfTime, cpu
	}
	cost.Profile = []verdict.PassCost{{Pass: "square", Function: "f", Seconds: cost.CPU.Seconds()}}
	return cost, nil
}

// located profiles a chain of multiplications and additions.
func located(t *testing.T, compiler *squaring) Blowup {
	t.Helper()
	const links = 100
	text := []byte("define i32 @f(i32 %x0, i32 %y) {\n")
	for i := range links {
		text = fmt.Appendf(text, "  %%m%d = mul i32 %%x%[1]d, %%y\n  %%x%d = add i32 %%m%[1]d, %%y\n", i, i+1)
	}
	text = fmt.Appendf(text, "  ret i32 %%x%d\n}\n", links)
	m, err := irtext.Parse("", text)
	if err != nil {
		t.Fatal(err)
	}
	c := judge.Case{Program: judge.Program{Text: text, Module: m}, Target: compiler, Result: verdict.Result{Verdict: verdict.Slow}}
	b, ok, err := Locate(t.Context(), c)
	if !ok {
		t.Fatalf("not located: %v", err)
	}
	return b
}

func familyOf(t *testing.T, compiler *squaring) Family {
	t.Helper()
	f, found, err := located(t, compiler).Family(t.Context(), true)
	if !found || err != nil {
		t.Fatalf("no family: %v", err)
	}
	return f
}

func TestAQuickPassIsNoBlowup(t *testing.T) {
	for each, want := range map[time.Duration]bool{time.Microsecond: true, 100 * time.Microsecond: false} {
		if located(t, &squaring{each: each}).IsOnlyLarge() != want {
			t.Errorf("at %v a step, only large should be %v", each, want)
		}
	}
}

func TestAFamilyShrinksToWhatGrows(t *testing.T) {
	f, _, err := familyOf(t, &squaring{each: 100 * time.Microsecond}).Shrunk(t.Context(), shrink.Options{}, 1)
	program := f.Pattern.At(20)
	if err != nil || f.Growth.Time != "quadratic" || bytes.Count(program, []byte(" mul ")) < 20 || bytes.Count(program, []byte(" add ")) > 1 {
		t.Errorf("%v, %s time for\n%s", err, f.Growth.Time, program)
	}
}

func TestAFailedMeasurementKeepsTheEarlierOne(t *testing.T) {
	compiler := &squaring{each: 100 * time.Microsecond}
	f := familyOf(t, compiler)
	compiler.crashes = true
	f, err := f.Measured(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	g, err := f.On(t.Context(), &squaring{each: compiler.each})
	if err != nil || g.Time != "quadratic" {
		t.Errorf("%v, %+v", err, g)
	}
}
