package ending

import (
	"testing"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

func TestSlowIsCostThatSizeDoesNotExplain(t *testing.T) {
	for _, test := range []struct {
		name            string
		module, f       int
		total, hot, all float64
		want            bool
	}{
		{"a second for ten lines", 40, 40, 1, 0.9, 1, true},
		{"a wait that nobody minds", 40, 40, 0.3, 0.3, 0.3, false},
		{"a large program", 200_000, 20_000, 9, 0.8, 1.2, false},
		{"one function of a large program", 200_000, 500, 9, 2, 2.1, true},
		{"a slow build of the compiler", 5000, 5000, 6, 1, 6, false},
		{"time that is spread over all passes", 50, 50, 3, 0.4, 3, true},
	} {
		cost := judge.Cost{CPU: time.Duration(test.total * float64(time.Second)), Profile: []verdict.PassCost{
			{Pass: "gvn", Function: "f", Seconds: test.hot}, {Pass: "others", Function: "f", Seconds: test.all - test.hot},
		}}
		sizes := map[string]Size{"": Instructions(test.module), "f": Instructions(test.f)}
		result, got := Slow(cost, func(function string) Size { return sizes[function] })
		if got != test.want || got && result.Pass != "gvn" {
			t.Errorf("%s: %v, in %s", test.name, got, result.Pass)
		}
		if got && !MayBeSlow(cost.CPU, sizes[""], sizes["f"]) && test.module == test.f {
			t.Errorf("%s would not be profiled", test.name)
		}
	}
}
