package search

import (
	"testing"

	"github.com/fixpoint/fixpoint/fuzz/internal/choose"
	"github.com/fixpoint/fixpoint/fuzz/internal/gen"
)

func TestOnlyRefusedConstructsAreLeftOut(t *testing.T) {
	c := choose.Seeded(1, 0)
	var attempts []attempt
	for range 400 {
		bits := c.Bits()
		used := gen.Constructs(bits&(bits>>32)) & gen.AllConstructs
		if used&gen.Vectors != 0 {
			used |= gen.Calls // which fails often, but only in this company
		}
		a := attempt(used)
		if used&(gen.Vectors|gen.Divisions) != 0 {
			a |= failedAttempt
		}
		attempts = append(attempts, a)
	}
	counts := map[gen.Constructs]int{}
	for range 200 {
		counts[refused(c, attempts)]++
	}
	both := counts[gen.Vectors|gen.Divisions]
	if both < 150 || both == 200 || both+counts[gen.Vectors]+counts[gen.Divisions]+counts[0] != 200 {
		t.Errorf("left out %v", counts)
	}
}
