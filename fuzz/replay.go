package fuzz

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz/internal/campaign"
	"github.com/fixpoint/fixpoint/fuzz/internal/minimize"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

// ReplayOptions adjust a replay.
type ReplayOptions struct {
	// IDs defaults to every finding.
	IDs []string
	// Target replaces the command stored with each finding, which is otherwise run under Limits.
	Target *oracle.Target
	Limits oracle.Limits
	// Jobs is how many compilers run at once. The default is one for each core.
	Jobs int
	// Done is called for each finding once its status is on disk, one call at a time.
	Done func(Replayed)
}

// Replayed is a finding after it was run again.
type Replayed struct {
	corpus.Finding
	// Was is the status that it had before.
	Was corpus.Status `json:"was"`
	// Unjudged says why the replay showed nothing, in which case the status is unchanged.
	Unjudged string      `json:"unjudged,omitempty"`
	Case     corpus.Case `json:"-"`
}

// Replay runs stored findings against today's compilers, and marks each as failing, fixed or back again. A
// finding is fixed only if both its reduced and its original program pass.
//
// Unless ReplayOptions.Target is set, it runs the commands that the store names.
func Replay(ctx context.Context, store *corpus.Store, o ReplayOptions) ([]Replayed, error) {
	if len(o.IDs) == 0 {
		all, err := store.Findings()
		if err != nil {
			return nil, err
		}
		for _, f := range all {
			o.IDs = append(o.IDs, f.ID)
		}
	}
	r := replayer{ReplayOptions: o, store: store, targets: map[string]func() (*oracle.Target, error){}}
	results := make([]Replayed, len(o.IDs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(max(o.Jobs, 0), runtime.GOMAXPROCS(0)))
	for i, id := range o.IDs {
		group.Go(func() (err error) {
			results[i], err = r.replay(ctx, id)
			if err == nil && o.Done != nil {
				r.mu.Lock()
				defer r.mu.Unlock()
				o.Done(results[i])
			}
			return err
		})
	}
	err := group.Wait()
	for _, open := range r.targets {
		if target, err := open(); err == nil {
			target.Close()
		}
	}
	return results, err
}

type replayer struct {
	ReplayOptions
	store *corpus.Store

	mu      sync.Mutex
	targets map[string]func() (*oracle.Target, error)
}

// target probes each command once.
func (r *replayer) target(ctx context.Context, spec string) (*oracle.Target, error) {
	if r.Target != nil {
		return r.Target, nil
	}
	r.mu.Lock()
	if r.targets[spec] == nil {
		r.targets[spec] = sync.OnceValues(func() (*oracle.Target, error) {
			// The options of a finding may be those of a seed's RUN line.
			limits := r.Limits
			if command, err := toolcmd.Split(spec); err == nil && command.Unvetted() != "" {
				limits.Confined = true
			}
			return oracle.NewTarget(ctx, spec, limits)
		})
	}
	open := r.targets[spec]
	r.mu.Unlock()
	return open()
}

func (r *replayer) replay(ctx context.Context, id string) (Replayed, error) {
	f, bug, err := r.store.Finding(id)
	if err != nil {
		return Replayed{}, err
	}
	replayed := Replayed{Finding: f, Was: f.Status, Case: bug}
	build, err := r.judge(ctx, bug)
	if ctx.Err() != nil {
		return replayed, ctx.Err()
	}
	if err != nil {
		replayed.Unjudged = err.Error()
		return replayed, nil
	}
	replayed.Finding, err = sealed.Open(r.store).Amend(id, func(f *corpus.Finding) {
		f.Observe(build)
		switch {
		case !build.Fails:
			f.Status = corpus.Fixed
		case f.Status == corpus.Fixed:
			f.Status = corpus.Back
		}
		if build.Fails {
			f.LastSeen = time.Now().UTC()
		}
	})
	return replayed, err
}

// judge returns an error if it cannot tell whether the case still fails.
func (r *replayer) judge(ctx context.Context, bug corpus.Case) (build corpus.Build, err error) {
	var doubt error
	for _, form := range [][2]string{{bug.Reduced, bug.ReducedTarget}, {bug.Original, bug.Target}} {
		program, spec := form[0], form[1]
		if program == "" {
			continue
		}
		target, err := r.target(ctx, spec)
		if err != nil {
			return build, err
		}
		result, err := minimize.Recheck(ctx, target, program, bug.Result)
		if err != nil {
			return build, err
		}
		build = corpus.Build{Target: campaign.Spec(target), Version: sealed.Open(target).Profile().Version}
		build.Fails = result.Verdict == bug.Result.Verdict || result.Verdict.IsFailure()
		if build.Fails {
			return build, nil
		}
		if !minimize.Clears(result, bug.Result.Verdict) {
			doubt = errors.New(cmp.Or(result.Reason, string(verdict.Unknown)))
		}
	}
	return build, doubt
}
