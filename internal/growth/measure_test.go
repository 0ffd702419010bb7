package growth

import (
	"bytes"
	"context"
	"math"
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/pattern"
)

// A formula is a compiler whose time, in microseconds, depends on the number of lines.
type formula struct {
	judge.Target
	micros func(n float64) float64
	spent  time.Duration
}

func (f *formula) Measure(_ context.Context, program []byte, cpu time.Duration, _ bool) (judge.Cost, error) {
	const startup = 20 * time.Millisecond
	n := float64(bytes.Count(program, []byte("\n")))
	cost := judge.Cost{CPU: startup + time.Duration(min(1e9, f.micros(n)))*time.Microsecond, PeakMemory: 50<<20 + uint64(n*n)*100}
	if cost.CPU > cpu {
		cost.Ending, cost.CPU = judge.OutOfTime, cpu
	}
	f.spent += cost.CPU
	return cost, nil
}

func TestMeasureNamesTheGrowth(t *testing.T) {
	lines := pattern.Pattern{Parts: []pattern.Part{{Text: "  nop\n", Repeated: true}}}
	for _, test := range []struct {
		name, want string
		micros     func(n float64) float64
		tenSeconds float64
	}{
		{"n", "linear", func(n float64) float64 { return 100 * n }, 100_000},
		{"n log n", "linear", func(n float64) float64 { return 10 * n * math.Log2(n) }, 63_000},
		{"n^2", "quadratic", func(n float64) float64 { return n * n }, 3160},
		{"n^3", "cubic", func(n float64) float64 { return n * n * n }, 215},
		{"2^n", "exponential", math.Exp2, 24},
		{"20^n", "exponential", func(n float64) float64 { return math.Pow(20, n) }, 6},
	} {
		meter := &formula{micros: test.micros}
		g, err := Measure(t.Context(), meter, lines, Bounds{Enough: 800 * time.Millisecond, Size: math.MaxInt32, Instructions: 20_000})
		if err != nil || g.Time != test.want || IsSteep(g) != (test.want != "linear") {
			t.Errorf("%s: %v, %+v", test.name, err, g)
		}
		ratio := float64(g.TenSeconds) / test.tenSeconds
		if ratio < 0.7 || ratio > 1.3 {
			t.Errorf("%s takes ten seconds at %v, not at %d", test.name, test.tenSeconds, g.TenSeconds)
		}
		if meter.spent > 8*time.Second {
			t.Errorf("%s: the measuring costs %v", test.name, meter.spent)
		}
		if test.name == "n^2" && g.Memory != "quadratic" {
			t.Errorf("the memory is %q", g.Memory)
		}
	}
}

func TestAStepIntoALoopIsNoGrowth(t *testing.T) {
	lines := pattern.Pattern{Parts: []pattern.Part{{Text: "  nop\n", Repeated: true}}}
	meter := &formula{micros: func(n float64) float64 { return math.Floor(n/5) * 1e9 }}
	g, err := Measure(t.Context(), meter, lines, Bounds{Enough: time.Second, Size: math.MaxInt32, Instructions: 1000})
	if err != nil || IsSteep(g) {
		t.Errorf("%v, %+v", err, g)
	}
}
