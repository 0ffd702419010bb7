package compiler_test

import (
	"context"
	"fmt"

	"github.com/fixpoint/fixpoint/compiler"
)

func Example() {
	c, err := compiler.New(compiler.Options{Passes: []string{"combine"}})
	if err != nil {
		panic(err)
	}
	out, err := c.Compile(context.Background(), "f.ll", []byte(`
define i32 @f(i32 %x) {
  %y = add i32 %x, 0
  ret i32 %y
}`), compiler.CompileOptions{Order: "reverse"})
	if err != nil {
		panic(err)
	}
	fmt.Printf("%s", out.Text)
	// Output:
	// define i32 @f(i32 %x) {
	//   ret i32 %x
	// }
}
