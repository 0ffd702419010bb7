package diagnose

import (
	"strings"
	"testing"
)

func TestCloningPass(t *testing.T) {
	const (
		licm     = "Running pass: LICMPass on loop %<unnamed loop> in function f\n"
		unswitch = "Running pass: SimpleLoopUnswitchPass on loop %<unnamed loop> in function f\n"
	)
	for _, test := range []struct{ name, log, want string }{
		{"endless", strings.Repeat(licm+unswitch, 500) + licm, "SimpleLoopUnswitchPass"},
		{"short", strings.Repeat(licm+unswitch, 20) + licm, ""},
		{"over", strings.Repeat(licm+unswitch, 500) + strings.Repeat(licm, 500), ""},
	} {
		got := CloningPass(test.log)
		if got != test.want {
			t.Errorf("%s: got %q", test.name, got)
		}
	}
}
