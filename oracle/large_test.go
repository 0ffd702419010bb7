package oracle_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/oracle"
)

func TestInvalidOutputInALargeModuleNamesItsFunction(t *testing.T) {
	const invalid = `define <2 x i32> @bad(i32 %mode) {
  %m4 = and i32 %mode, 4
  %no4 = icmp eq i32 %m4, 0
  %m8 = and i32 %mode, 8
  %no8 = icmp eq i32 %m8, 0
  %a = select i1 %no4, <2 x i32> zeroinitializer, <2 x i32> <i32 12, i32 12>
  %b = select i1 %no8, <2 x i32> zeroinitializer, <2 x i32> <i32 24, i32 24>
  %out = or disjoint <2 x i32> %b, %a
  ret <2 x i32> %out
}
`
	target := newTarget(t, "opt-22 -O2")
	// The comment makes the text large enough for the first run to verify each function.
	for _, comment := range []int{0, 1 << 20} {
		text := fmt.Sprintf("declare void @g()\ndefine void @good() {\n%s  ret void\n}\n%s; %s\n",
			strings.Repeat("  call void @g()\n", 1000), invalid, strings.Repeat("x", comment))
		r, err := target.Check(t.Context(), "large.ll", []byte(text), oracle.CheckOptions{})
		if err != nil || r.Verdict != oracle.Crash || r.Pass != "instcombine" || r.Function != "bad" {
			t.Errorf("with a comment of %d bytes: %s%v", comment, r.Describe(), err)
		}
	}
}
