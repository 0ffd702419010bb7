package verdict

import (
	"strings"
	"testing"
)

func TestTheBytesThatDifferAreMarked(t *testing.T) {
	w := &Witness{Source: "leaves the bytes 00010203 at buf0", Output: "leaves the bytes 00pp0204 at buf0"}
	const want = `
  output:    leaves the bytes 00pp0204 at buf0
  differ:                       ^^  ^^
`
	got := (Result{Verdict: Miscompile, Witness: w}).Describe()
	if !strings.Contains(got, want) {
		t.Errorf("got\n%s", got)
	}
	w.Output = "returns 1"
	differing := w.DifferingBytes()
	if differing != nil {
		t.Errorf("got %v for a value", differing)
	}
}
