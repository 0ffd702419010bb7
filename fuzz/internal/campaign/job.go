package campaign

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/fixpoint/fixpoint/fuzz/internal/minimize"
	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle"
)

// jobEnd is what came of a job.
type jobEnd struct {
	job *job
	// bug is the job's case, confirmed or reduced. It is nil if the job gave nothing.
	bug *record.Case
	// others holds other bugs that a reduction came across.
	others []record.Case
	// doubt is why the baseline said nothing of a suspect.
	doubt string
	err   error
	// stopped says that time ran out first. The job stays in the store.
	stopped bool
}

// work runs in its own goroutine, and reads nothing that changes.
func (c *campaign) work(ctx context.Context, j *job, width int) (done jobEnd) {
	done.job = j
	defer shard.Recover(func(defect error) { done.err = defect })
	_, spec := j.Case.Smallest()
	target, err := j.owner.form(ctx, spec)
	if err == nil && target != j.owner.target {
		defer target.Close()
	}
	switch {
	case err != nil:
	case j.Suspect:
		done.bug, done.doubt, err = c.confirm(ctx, target, j.Case)
	case !j.Case.Minimal:
		done.bug, done.others, err = minimize.Reduce(ctx, target, j.Case, width)
	default:
		done.bug, err = minimize.Explain(ctx, target, j.Case, width)
		if err == nil {
			err = c.noteBaseline(ctx, done.bug)
		}
	}
	done.err, done.stopped = err, err != nil && ctx.Err() != nil
	return done
}

// form returns the command that one of the target's cases names. A case may have come over the network or with a copied
// store, so that command must be the user's own tool, and any option that the user did not give must be harmless.
func (t *targetState) form(ctx context.Context, spec string) (*oracle.Target, error) {
	if spec == t.spec() {
		return t.target, nil
	}
	given := t.judged.Profile()
	command, err := toolcmd.Split(spec)
	if err != nil || command.Program != given.Program {
		return nil, fmt.Errorf("%q is not a form of the target %q", spec, t.spec())
	}
	command.Tool = given.Tool
	added := command.Where(func(o toolcmd.Option) bool {
		return !slices.ContainsFunc(given.Options, func(own toolcmd.Option) bool { return slices.Equal(o, own) })
	})
	if added.LoadsCode() != nil || given.Tool.IsFilter() && len(added.Options) > 0 {
		return nil, fmt.Errorf("%q adds options to the target %q that may not be harmless", spec, t.spec())
	}
	given.Limits.Confined = given.Limits.Confined || added.Unvetted() != ""
	return oracle.NewTarget(ctx, spec, oracle.Limits(given.Limits))
}

// confirm returns a suspect's case with the verdict of a full check, or nil if it is no finding.
// doubt says why the baseline, if there is one, cannot tell whether the failure is new.
func (c *campaign) confirm(ctx context.Context, target *oracle.Target, bug record.Case) (_ *record.Case, doubt string, _ error) {
	failsToo, doubt := c.askBaseline(ctx, bug)
	if failsToo {
		return nil, "", nil
	}
	// A suspect has the signature of one short run, which the full check may correct.
	r, err := minimize.Retest(ctx, target, bug.Original, bug)
	if err != nil || r.Result.Verdict != bug.Result.Verdict {
		return nil, "", err
	}
	bug.Result = r.Result
	return &bug, doubt, nil
}

func (c *campaign) endJob(done jobEnd) {
	j := done.job
	c.runningJobs--
	j.state = waiting
	if errors.Is(done.err, judge.ErrSetup) && !done.stopped {
		c.fail(done.err) // the job stays in the store
	}
	c.update(func(tx record.Tx) {
		if done.stopped {
			c.keepPartial(tx, j, done.bug)
			return
		}
		c.dequeue(tx, j)
		switch {
		case errors.Is(done.err, minimize.ErrPasses) && j.Finding == "":
			// A failure that another build confirmed stands, although it cannot be reduced here.
			if j.Case.Version != j.owner.judged.Profile().Version && !j.inherited {
				c.file(tx, occurrence{Job: j.Job, times: 1})
			}
		case done.err != nil:
			tell(c.Warn, fmt.Errorf("could not reduce or explain a case of %q: %w", j.Case.Result.Signature, done.err))
		case done.bug == nil:
		case j.Suspect:
			if done.doubt != "" && !c.doubted {
				c.doubted = true
				tell(c.Warn, fmt.Errorf("keeping the failures that the baseline cannot judge, such as this one: %s", done.doubt))
			}
			c.triageConfirmed(tx, j, *done.bug)
		case j.Case.Minimal:
			stored := tx.Case(j.Finding)
			if stored.Reduced == done.bug.Reduced {
				tx.Revise(j.Finding, *done.bug)
			}
		default:
			c.fileReduced(tx, j, *done.bug)
		}
		for _, other := range done.others {
			if c.wants(other.Result.Verdict) && !c.hasEnough() {
				c.triage(tx, occurrence{Job: record.Job{Owner: j.Owner, Suspect: true, Case: other}, times: 1})
			}
		}
	})
}

func (c *campaign) triageConfirmed(tx record.Tx, j *job, bug record.Case) {
	if c.hasEnough() {
		tx.PutJob(j.Job) // for the next campaign
		return
	}
	c.triage(tx, occurrence{Job: record.Job{Owner: j.Owner, Rank: j.Rank, Case: bug}, times: 1, confirmed: true})
}

func (c *campaign) fileReduced(tx record.Tx, j *job, bug record.Case) {
	var met record.Met
	// A finding may have been merged into a reduced one meanwhile, and this need not be the same bug.
	if j.Finding != "" && !tx.Case(j.Finding).Minimal {
		id := tx.Finding(j.Finding).ID
		met = tx.Revise(id, bug)
		if met.ID != id {
			c.follow(tx, id, met)
		}
	} else {
		met = tx.Add(bug)
		c.meet(tx, met)
		if met.Novelty != record.Known {
			c.backoffFor(j.Kind).reward()
		}
	}
	// Only now is it known that the explanation, which may run every installed version, is not wasted.
	stored := tx.Case(met.ID)
	if stored.Explanation == "" && stored.Reduced == bug.Reduced && !c.isQueued(met.ID) {
		c.enqueue(tx, record.Job{Owner: j.Owner, Finding: met.ID, Case: bug})
	}
}

// keepPartial stores how far a reduction came, for the user to read and for the next run to go on from.
func (c *campaign) keepPartial(tx record.Tx, j *job, bug *record.Case) {
	if bug == nil || bug.Minimal {
		return
	}
	j.Case = *bug
	tx.PutJob(j.Job)
	if j.Finding != "" {
		stored := tx.Case(j.Finding)
		if !stored.Minimal && stored.Result.Signature == bug.Result.Signature {
			tx.Revise(j.Finding, *bug)
		}
	}
}
