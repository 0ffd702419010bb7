package fuzz

import (
	"cmp"
	"context"
	"runtime"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz/internal/campaign"
	"github.com/fixpoint/fixpoint/fuzz/internal/minimize"
	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/retest"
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
	// Bins names folders that each hold a build of the tools. A finding is then run on each, and the newest decides its status.
	Bins []string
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
	Unjudged string `json:"unjudged,omitempty"`
	// Other is the signature of another bug that the program now shows. It may hide this one, so the status is unchanged.
	Other string `json:"other,omitempty"`
	// Versions has the answer of each of ReplayOptions.Bins, the oldest first.
	Versions []oracle.Attempt `json:"versions,omitempty"`
	Case     corpus.Case      `json:"-"`
}

// Replay runs stored findings against today's compilers, and marks each as failing, fixed or back again. A
// finding is fixed only if both its reduced and its original program pass.
//
// Unless ReplayOptions.Target is set, it runs the commands that the store names.
func Replay(ctx context.Context, store *corpus.Store, o ReplayOptions) ([]Replayed, error) {
	err := installed.CheckFolders(o.Bins...)
	if err != nil {
		return nil, err
	}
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
	err = group.Wait()
	for _, open := range r.targets {
		target, err := open()
		if err == nil {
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
func (r *replayer) target(ctx context.Context, spec, bin string) (*oracle.Target, error) {
	if r.Target != nil && bin == "" {
		return r.Target, nil
	}
	if r.Target != nil {
		spec = r.Target.String()
	}
	command, err := toolcmd.Split(spec)
	if err == nil && bin != "" {
		spec = command.In(bin).String()
	}
	r.mu.Lock()
	if r.targets[spec] == nil {
		r.targets[spec] = sync.OnceValues(func() (*oracle.Target, error) {
			// The options of a finding may be those of a seed's RUN line.
			limits := r.Limits
			command, err := toolcmd.Split(spec)
			if err == nil && command.Unvetted() != "" {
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
	var attempts []oracle.Attempt
	for _, bin := range r.Bins {
		attempts = append(attempts, r.attempt(ctx, bug, bin))
	}
	replayed.Versions = retest.OldestFirst(attempts)
	attempts = replayed.Versions
	if len(attempts) == 0 {
		attempts = append(attempts, r.attempt(ctx, bug, ""))
	}
	if ctx.Err() != nil {
		return replayed, ctx.Err()
	}
	newest := attempts[len(attempts)-1]
	switch newest.Answer {
	case verdict.CannotTell:
		replayed.Unjudged = newest.Reason
	case verdict.FailsOtherwise:
		replayed.Other = newest.Reason
	}
	replayed.Finding, err = sealed.Open(r.store).Amend(id, func(f *corpus.Finding) { note(f, attempts) })
	return replayed, err
}

// note gives a finding what its attempts showed. The last decides its status.
func note(f *corpus.Finding, attempts []oracle.Attempt) {
	for _, a := range attempts {
		if a.Answer == verdict.Fails || a.Answer == verdict.Passes {
			f.Observe(corpus.Build{Target: a.Target, Version: a.Version, Fails: a.Answer == verdict.Fails})
		}
	}
	switch attempts[len(attempts)-1].Answer {
	case verdict.Passes:
		f.Status = corpus.Fixed
	case verdict.Fails:
		f.LastSeen = time.Now().UTC()
		if f.Status == corpus.Fixed {
			f.Status = corpus.Back
		}
	}
}

// attempt runs a case on one build. It passes only if both its programs do.
func (r *replayer) attempt(ctx context.Context, bug corpus.Case, bin string) (worst oracle.Attempt) {
	for _, form := range [][2]string{{bug.Reduced, bug.ReducedTarget}, {bug.Original, bug.Target}} {
		program, spec := form[0], form[1]
		if program == "" {
			continue
		}
		target, err := r.target(ctx, spec, bin)
		if err != nil {
			return retest.Untried(cmp.Or(bin, spec), err)
		}
		found, err := minimize.Retest(ctx, target, program, bug)
		if err != nil {
			return retest.Untried(campaign.Spec(target), err)
		}
		a := found.Attempt(campaign.Spec(target), sealed.Open(target).Profile().Version)
		if a.Answer == verdict.Fails {
			return a
		}
		if worst.Answer == "" || worst.Answer == verdict.Passes || a.Answer == verdict.FailsOtherwise {
			worst = a
		}
	}
	return worst
}
