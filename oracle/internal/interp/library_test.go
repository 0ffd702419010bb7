package interp

import (
	"fmt"
	"testing"

	"github.com/fixpoint/fixpoint/internal/llvm"
)

func TestBoundedCopyOverlapsOnlyWhatItReads(t *testing.T) {
	const program = `
@text = global [16 x i8] c"abcd\00\00\00\00\00\00\00\00\00\00\00\00"
declare ptr @%[1]s(ptr, ptr, i64)
define void @f() {
  %%to = getelementptr i8, ptr @text, i64 %[2]d
  %%from = getelementptr i8, ptr @text, i64 %[3]d
  %%r = call ptr @%[1]s(ptr %%to, ptr %%from, i64 %[4]d)
  ret void
}`
	for _, c := range []struct {
		function        string
		to, from, limit int
		want            Ending
	}{
		{"strncpy", 4, 0, 4, Returned},
		{"strncpy", 0, 0, 0, Returned},
		{"strncpy", 3, 0, 4, Undefined},
		{"strncpy", 4, 0, 5, Undefined},
		{"strncpy", 0, 1, 2, Undefined},
		{"strncat", 4, 0, 4, Returned},
		{"strncat", 4, 4, 0, Returned},
		{"strncat", 4, 0, 5, Undefined},
	} {
		parsed, err := llvm.Parse("case.ll", fmt.Appendf(nil, program, c.function, c.to, c.from, c.limit))
		if err != nil {
			t.Fatal(err)
		}
		var loader Loader
		err = loader.Reset("")
		if err != nil {
			t.Fatal(err)
		}
		module := Index(parsed)
		var m Machine
		m.Run(loader.Load(&module, module.Func("f"), Source), &Input{}, Plan{Steps: 1000})
		if m.Ending != c.want {
			t.Errorf("%+v: the run has ending %d: %s", c, m.Ending, m.Reason)
		}
	}
}
