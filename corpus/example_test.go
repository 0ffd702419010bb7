package corpus_test

import (
	"context"
	"fmt"
	"os"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz"
	"github.com/fixpoint/fixpoint/oracle"
)

func Example() {
	dir := storeWithAHang()
	defer os.RemoveAll(dir)

	store, err := corpus.Open(dir)
	if err != nil {
		panic(err)
	}
	defer store.Close()
	findings, err := store.Findings()
	if err != nil {
		panic(err)
	}
	finding, bug, err := store.Finding(findings[0].ID)
	if err != nil {
		panic(err)
	}
	fmt.Println(finding.Status, finding.Verdict, "on", bug.Target)
	// Output: failing hang on builtin --fault umin-expand
}

// storeWithAHang runs a campaign up to its first finding, and returns the folder of its store.
func storeWithAHang() string {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "store")
	if err != nil {
		panic(err)
	}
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
	settings := fuzz.Settings{Targets: []*oracle.Target{target}, Only: []oracle.Verdict{oracle.Hang}, StopAfter: 1, NoReduce: true}
	_, err = fuzz.Run(ctx, store, settings)
	if err != nil {
		panic(err)
	}
	return dir
}
