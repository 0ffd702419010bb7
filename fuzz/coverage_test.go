package fuzz

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/fixpoint/fixpoint/internal/testenv"
	"github.com/fixpoint/fixpoint/oracle"
)

func TestCoverageComesFromWorkersAndOutlivesACampaign(t *testing.T) {
	const spec = "opt-22 -passes=early-cse"
	testenv.Need(t, "opt-22")
	store, settings := hold(t), Settings{Targets: targets(t, spec), Count: 300, NoReduce: true, Only: []oracle.Verdict{oracle.Hang}}
	settings.Warn = func(err error) {
		if !testenv.Required() {
			t.Skip(err) // this machine cannot trace
		}
		t.Error(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	worked, own := make(chan error, 1), targets(t, spec)
	served, err := Serve(ctx, store, settings, Cluster{Listen: "0", Log: func(line string) {
		url, ok := strings.CutPrefix(line, "waiting for workers at ")
		if ok {
			go func() { worked <- Work(ctx, own, 1, Cluster{URL: url}) }()
		}
	}})
	stop()
	err = errors.Join(err, <-worked)
	if err != nil || served.Blocks < 1000 {
		t.Fatalf("the worker reached %d blocks: %v", served.Blocks, err)
	}
	settings.Count = 1
	later := run(t, store, settings)
	if later.Blocks < served.Blocks {
		t.Errorf("the next campaign has %d blocks of %d", later.Blocks, served.Blocks)
	}
}
