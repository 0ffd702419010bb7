package oracle_test

import (
	"context"
	"fmt"

	"github.com/fixpoint/fixpoint/oracle"
)

func Example() {
	ctx := context.Background()
	// A real compiler is written the same way: "opt-22 -passes=instcombine".
	target, err := oracle.NewTarget(ctx, "builtin --fault select-to-logic", oracle.Limits{})
	if err != nil {
		panic(err)
	}
	defer target.Close()
	result, err := target.Check(ctx, "f.ll", []byte(`
define i1 @f(i1 %a, i1 %b) {
  %both = select i1 %a, i1 %b, i1 false
  ret i1 %both
}`), oracle.CheckOptions{})
	if err != nil {
		panic(err)
	}
	fmt.Println(result.Verdict, result.Witness.Args)
	// Output: miscompile [false poison]
}
