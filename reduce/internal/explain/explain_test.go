package explain

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
)

func TestPairShowsTheMiscompileByItself(t *testing.T) {
	program := func(function, other, result string) []byte {
		return []byte("declare void @" + other + "()\ndefine i8 @" + function + "(i8 %x) {\n  call void @" + other + "()\n  ret i8 " + result + "\n}\n")
	}
	for _, names := range [][3]string{{"f", "g", "g"}, {"f", "src", "src.other"}, {"tgt", "src", "src.other"}} {
		function, other, renamed := names[0], names[1], names[2]
		source := program(function, other, "%x")
		text := pair(t.Context(), source, program(function, other, "0"), function)
		for _, want := range []string{"define i8 @src(", "define i8 @tgt(", "declare void @" + renamed + "("} {
			if strings.Count(text, want) != 1 {
				t.Errorf("%v: want one %q in\n%s", names, want, text)
			}
		}
		text = pair(t.Context(), source, source, function)
		if text != "" {
			t.Errorf("%v: a right output gives\n%s", names, text)
		}
	}
}

// A looping tool never ends, and takes more memory at a steady rate.
type looping struct {
	judge.Tool
	mibPerSecond, mibLimit float64
}

func (looping) Profile() judge.Profile { return judge.Profile{Limits: judge.Limits{CPU: time.Minute}} }

func (l looping) Run(_ context.Context, in judge.Invocation) (judge.Execution, error) {
	mib := 40 + l.mibPerSecond*in.CPU.Seconds()
	if mib > l.mibLimit {
		return judge.Execution{Ending: judge.OutOfMemory}, nil
	}
	return judge.Execution{Ending: judge.OutOfTime, PeakMemory: uint64(mib * (1 << 20))}, nil
}

func TestMemoryTellsGrowthFromNoise(t *testing.T) {
	for rate, want := range map[float64]string{
		2:    "Memory stays at 42 MiB",
		100:  "Memory grows: 90 MiB after 500ms of CPU time, 140 MiB after 1s.",
		1000: "it reaches the limit within 500ms",
	} {
		note, err := memory(t.Context(), looping{mibPerSecond: rate, mibLimit: 200}, nil)
		if err != nil || !strings.Contains(note, want) {
			t.Errorf("at %v MiB a second: %q, %v", rate, note, err)
		}
	}
}

func TestOnlyPatternsOfTheLoopAreTried(t *testing.T) {
	tried := func(name string) string {
		return "[thread 1] begins Action `apply-pattern pattern: " + name + " (%0 = arith.addi)\n"
	}
	log := tried("Early") + strings.Repeat(tried("There")+tried("(anonymous namespace)::Back"), 4)
	got := lastPatterns([]byte(log))
	slices.Sort(got)
	if !slices.Equal(got, []string{"(anonymous namespace)::Back", "There"}) {
		t.Errorf("got %q", got)
	}
}
