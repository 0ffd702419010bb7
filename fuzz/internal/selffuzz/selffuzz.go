// Package selffuzz puts the built-in compiler under go-fuzz and, in its test, under `go test -fuzz`.
// FIXPOINT_TARGET names another target, such as "builtin --fault brcond-freeze".
package selffuzz

import (
	"cmp"
	"context"
	"os"
	"sync"

	"github.com/fixpoint/fixpoint/fuzz/fuzztest"
	"github.com/fixpoint/fixpoint/oracle"
)

var target = sync.OnceValue(func() *oracle.Target {
	t, err := oracle.NewTarget(context.Background(), cmp.Or(os.Getenv("FIXPOINT_TARGET"), "builtin"), oracle.Limits{})
	if err != nil {
		panic(err)
	}
	return t
})

// Fuzz is the entry for go-fuzz.
func Fuzz(input []byte) int { return fuzztest.GoFuzz(target(), input) }
