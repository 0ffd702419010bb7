package llvm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
)

func TestOnlyCodeIsSearched(t *testing.T) {
	for text, want := range map[string]string{
		"; Unlike @llvm.x86.sse.min\n/* x86_mmx */":          "",
		`@s = constant [10 x i8] c"@llvm.x86."`:              "",
		"declare void @no_x86_mmx(i8 %x86_mmx)":              "",
		"; @llvm.x86.a\ndeclare void @llvm.x86.b.c(x86_mmx)": "@llvm.x86.b.c",
	} {
		got := FirstWord([]byte(text), "@llvm.x86.", "x86_mmx")
		if got != want {
			t.Errorf("found %q in %q, want %q", got, text, want)
		}
	}
	if HasKeyword([]byte("declare void @f() vscale_range(1) ; <vscale x 4 x i8>"), "vscale") {
		t.Error("found a scalable vector in an attribute or a comment")
	}
}

// doubling defines %t1 to %t60, each of which mentions the one before it twice.
func doubling(first, body string) []byte {
	text := fmt.Appendf(nil, "%%t0 = type %s\n", first)
	for i := range 60 {
		text = fmt.Appendf(text, "%%t%d = type %s\n", i+1, strings.ReplaceAll(body, "T", fmt.Sprintf("%%t%d", i)))
	}
	return text
}

func TestTypesThatDouble(t *testing.T) {
	m, err := Parse("", doubling("{ptr}", "{T, [1 x T]}"))
	if err != nil {
		t.Fatal(err)
	}
	small := m.Types[2]
	if small.Leaves() != 4 || small.Parts() != 14 {
		t.Errorf("%s has %d leaves in %d parts", small, small.Leaves(), small.Parts())
	}
	last := m.Types[60]
	if last.Leaves() != ir.MostParts || !last.IsSized() || !last.HoldsPointers() {
		t.Errorf("%s has %d leaves, sized: %v, pointers: %v", last, last.Leaves(), last.IsSized(), last.HoldsPointers())
	}
	_, err = Parse("", doubling("i8", "[1 x {T, T}]"))
	if err == nil || !strings.Contains(err.Error(), "aliases") {
		t.Errorf("aliases that double give %v", err)
	}
}
