package external

import (
	"bytes"

	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/pack"
)

const logPassesOption = "-debug-pass-manager=quiet"

// visitOptions make opt log each function and each step of its combiner. The counter's range is never used up.
func visitOptions(counter string) []string {
	return []string{"-debug-counter=" + counter + "=0-4000000000", "-print-debug-counter-queries", logPassesOption}
}

// countVisits credits each logged step to the program whose function was logged before it.
func (b *batch) countVisits(p *pack.Pack, log []byte) {
	owner, known := 0, false
	for line := range bytes.Lines(log) {
		if bytes.HasPrefix(line, []byte("DebugCounter ")) {
			if known {
				b.outcomes[p.Members[owner]].Visits++
			}
		} else if _, place, ok := bytes.Cut(line, []byte(" on ")); ok {
			name, _, _ := bytes.Cut(place, []byte(" ("))
			owner, known = p.Owners[llvm.SpellName(string(bytes.TrimSpace(name)))]
		}
	}
}
