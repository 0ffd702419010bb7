package diagnose

import (
	"fmt"
	"strings"
	"testing"
)

func TestCloningPass(t *testing.T) {
	for _, form := range []string{"loop %%%s in function f", "Loop at depth 1 containing: %%%s<header>,%%b<latch>", "%s"} {
		var cloned, distinct strings.Builder
		for i := range 20 {
			for _, pass := range []string{"LICMPass", "SimpleLoopUnswitchPass", "LoopRotatePass"}[:2+i/19] {
				fmt.Fprintf(&cloned, "Running pass: %s on "+form+"\n", pass, "copy"+strings.Repeat(".us", i))
				fmt.Fprintf(&distinct, "Running pass: %s on "+form+"\n", pass, fmt.Sprint("for.body", i))
			}
		}
		if got := CloningPass(cloned.String()); got != "SimpleLoopUnswitchPass" {
			t.Errorf("%s: the clones are put down to %q", form, got)
		}
		if got := CloningPass(distinct.String()); got != "" {
			t.Errorf("%s: many loops are put down to %s", form, got)
		}
	}
}
