package diff

import (
	"strings"
	"testing"
)

func TestDiffLeavesOutFlagsAndRenumbering(t *testing.T) {
	rest := strings.Repeat("  call void @g()\n", 5)
	f := Function{
		Before: &Code{Text: "  %1 = add i8 %0, 1\n  %2 = mul i8 %1, 3\n" + rest},
		After:  &Code{Text: "  %1 = freeze i8 %0\n  %2 = add nuw i8 %1, 1\n  %3 = mul i8 %2, 3\n" + rest},
	}
	want := "+  %1 = freeze i8 %0\n   %2 = add nuw i8 %1, 1\n   %3 = mul i8 %2, 3\n   call void @g()\n@@ 4 without a change @@\n"
	got := f.Diff()
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
	f.Before = &Code{}
	got = f.Diff()
	if strings.Count(got, "+") != 8 {
		t.Errorf("a new function gives\n%s", got)
	}
}
