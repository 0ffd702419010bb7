package fuzz_test

import (
	"context"
	"fmt"
	"os"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz"
	"github.com/fixpoint/fixpoint/oracle"
)

func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "store")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	store, err := corpus.Hold(dir)
	if err != nil {
		panic(err)
	}
	defer store.Close()
	target, err := oracle.NewTarget(ctx, "builtin --fault umin-expand", oracle.Limits{})
	if err != nil {
		panic(err)
	}
	defer target.Close()

	summary, err := fuzz.Run(ctx, store, fuzz.Settings{Targets: []*oracle.Target{target}, Only: []oracle.Verdict{oracle.Hang}, StopAfter: 1})
	if err != nil {
		panic(err)
	}
	first := summary.Findings[0]
	fmt.Println(first.Novelty, first.Verdict, first.Case.Result.Evidence)
	// Output: new hang cycle
}
