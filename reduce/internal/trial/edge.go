package trial

import (
	"cmp"
	"crypto/sha256"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// MayOnlyBeSlow reports whether a short run can mistake a smaller program for this case: a tool ran out of time on
// it, and was not seen to loop.
func MayOnlyBeSlow(c judge.Case) bool {
	_, external := c.Target.(judge.Tool)
	return external && c.Result.Verdict == verdict.Hang && c.Result.Evidence != verdict.Cycle
}

// Timing is how long the compiler took on a program that it finished.
type Timing struct {
	Instructions int
	CPU          time.Duration
}

// edge saves runs where compile time grows steeply with size, so that each candidate takes up to the whole limit. Most
// candidates there differ only in which link of a chain they lack. Once one has finished slowly, all others that have
// the same lines in any order are taken to finish too.
type edge struct {
	mu      sync.Mutex
	near    map[digest]bool
	timings []Timing
}

var localName = regexp.MustCompile(`%[-\w.$]+`)

func linesOf(c candidate) digest {
	lines := strings.Split(localName.ReplaceAllString(string(c.text), "%"), "\n")
	slices.Sort(lines)
	return sha256.Sum256([]byte(strings.Join(lines, "\n")))
}

func (e *edge) isKnown(c candidate) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.near[linesOf(c)]
}

func (e *edge) finished(c candidate, cpu, limit time.Duration) {
	const near = 12
	if cpu < limit/near {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.near[linesOf(c)], e.timings = true, append(e.timings, Timing{c.module.Size(), cpu})
}

// Timings returns the longest time seen at each size, smallest first. It leaves out a size that took little longer than
// the one before.
func (t *Trial) Timings() (growing []Timing) {
	c, ok := t.examiner.(*checks)
	if !ok {
		return nil
	}
	for _, next := range slices.SortedFunc(slices.Values(c.edge.timings), func(a, b Timing) int {
		return cmp.Or(a.Instructions-b.Instructions, cmp.Compare(b.CPU, a.CPU))
	}) {
		if last := len(growing) - 1; last < 0 || next.CPU > growing[last].CPU*3/2 {
			growing = append(growing, next)
		}
	}
	return growing
}
