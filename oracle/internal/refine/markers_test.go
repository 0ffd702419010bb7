package refine_test

import (
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/oracle/internal/listing"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

const markedProgram = `@table = global [4 x i32] zeroinitializer
define i32 @f(ptr %p, ptr %0, i32 %x) {
  %next = getelementptr i8, ptr %p, i32 4
  store i32 %x, ptr %next, align 4
  store atomic i32 %x, ptr %p release, align 4
  %once = load volatile i32, ptr %0, align 4
  %twice = load volatile i32, ptr %0, align 4
  %old = atomicrmw add ptr getelementptr (i8, ptr @table, i32 8), i32 %once seq_cst, align 4
  %sum = add i32 %old, %twice
  store volatile i32 %sum, ptr @table, align 4
  ret i32 %sum
}
`

// Each fault is planted in what the code generator is given, and only in lines that the program itself has.
func TestMarkers(t *testing.T) {
	testenv.Need(t, "llc-22")
	m, err := llvm.Parse("", []byte(markedProgram))
	if err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct{ triple, old, planted, want string }{
		{"x86_64", "", "", ""},
		{"armv7", "", "", ""},
		{"powerpc64le", "", "", ""},
		{"wasm32", "", "", ""},
		{"x86_64", "store atomic i32 %x, ptr %p release", "store i32 %x, ptr %p", "release store of 4 bytes at %p becomes .* not atomic"},
		{"aarch64", "ptr %p release", "ptr %p monotonic", "weaker ordering"},
		{"avr", "store volatile i32 %sum", "store i32 %sum", "at @table becomes .* not volatile"},
		{"x86_64", "%once seq_cst", `%once syncscope("singlethread") seq_cst`, `at @table\+8 becomes .* another scope`},
		{"riscv64", "store volatile i32 %sum", "store volatile i16 7", "narrower"},
		{"x86_64", "%twice = load volatile i32, ptr %0, align 4", "%twice = or i32 %once, 0", "volatile load of 4 bytes at %0 is not in the output"},
	} {
		var got string
		for _, failure := range refine.Markers(m, func(m *ir.Module) (listing.MIR, bool) {
			llc := exec.CommandContext(t.Context(), "llc-22", "-mtriple="+test.triple, "-stop-after=livedebugvalues", "-simplify-mir")
			llc.Stdin = strings.NewReader(strings.ReplaceAll(string(llvm.Print(m)), test.old, test.planted))
			text, err := llc.Output()
			if err != nil {
				t.Fatal(test.triple, err)
			}
			mir, err := listing.ReadMIR(string(text))
			if err != nil {
				t.Fatal(err)
			}
			return mir, true
		}) {
			got += failure.Reason
		}
		if (got == "") != (test.want == "") || !regexp.MustCompile(test.want).MatchString(got) {
			t.Errorf("%s with %q: got %q, want %q", test.triple, test.planted, got, test.want)
		}
	}
}
