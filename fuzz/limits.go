package fuzz

import (
	"context"
	"fmt"
	"sync"

	"github.com/dustin/go-humanize"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
)

// workerTargets holds a worker's targets, and the same under the higher limits of a campaign.
type workerTargets struct {
	log   func(string)
	given map[string]*oracle.Target

	mu     sync.Mutex
	raised map[limitedSpec]*oracle.Target
}

type limitedSpec struct {
	spec   string
	limits judge.Limits
}

// within returns a given target with limits no lower than the campaign's.
func (w *workerTargets) within(ctx context.Context, spec string, campaign judge.Limits) (judge.Target, error) {
	target := sealed.Open(w.given[spec])
	own := target.Profile().Limits
	limits := judge.Limits{CPU: max(own.CPU, campaign.CPU), Memory: max(own.Memory, campaign.Memory), Confined: own.Confined || campaign.Confined}
	if limits == own {
		return target, nil
	}
	function, ok := target.(judge.Function)
	if ok {
		return function.Within(limits.CPU), nil
	}
	key := limitedSpec{spec, limits}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.raised[key] == nil {
		raised, err := oracle.NewTarget(ctx, w.given[spec].String(), oracle.Limits(limits))
		if err != nil {
			return nil, err
		}
		w.raised[key] = raised
		w.log(fmt.Sprintf("raising the limits of %q to the campaign's: %v and %s", spec, limits.CPU, humanize.IBytes(limits.Memory)))
	}
	return sealed.Open(w.raised[key]), nil
}

func (w *workerTargets) close() {
	for _, target := range w.raised {
		target.Close()
	}
}
