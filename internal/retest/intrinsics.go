package retest

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
)

// misuse calls a function with a type that no intrinsic has or has had, so the verifier rejects it if it knows the name.
const misuse = `declare i3 @%[1]s(i5, i5, i5, i5, i5, i5, i5)
define void @f(i5 %%x) {
  call i3 @%[1]s(i5 %%x, i5 %%x, i5 %%x, i5 %%x, i5 %%x, i5 %%x, i5 %%x)
  ret void
}
`

var intrinsicName = regexp.MustCompile(`@(llvm\.[\w.]+)\(`)

// unknownIntrinsic names an intrinsic of the program that a target is too old to have, or returns "".
// LLVM takes such a name for an ordinary function, and so would seem to pass.
func (b Bug) unknownIntrinsic(ctx context.Context, target judge.Target) (string, error) {
	tool, ok := target.(judge.Tool)
	profile := target.Profile()
	if !ok || !profile.Tool.Standard || profile.Tool.MLIR {
		return "", nil
	}
	var names []string
	for _, match := range intrinsicName.FindAllStringSubmatch(string(b.Program.Text), -1) {
		// The reader drops debug intrinsics that it does not like.
		if !strings.HasPrefix(match[1], "llvm.dbg.") && !slices.Contains(names, match[1]) {
			names = append(names, match[1])
		}
	}
	for _, name := range names {
		run, err := tool.With(profile.With()).Run(ctx, judge.Invocation{Input: fmt.Appendf(nil, misuse, name), Discard: true})
		if err != nil || run.Ending == judge.Finished {
			return name, err
		}
	}
	return "", nil
}
