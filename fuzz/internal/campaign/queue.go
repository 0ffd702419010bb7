package campaign

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/record"
)

const (
	// maxQueued bounds the occurrences that wait to be confirmed or reduced.
	maxQueued = 256
	// reductionShare is the part of a campaign's time that may go to occurrences that are probably known bugs.
	reductionShare = 1.0 / 3
)

// queue holds the reductions that have not ended. The store holds them too.
type queue struct {
	jobs        []*job
	runningJobs int
	jobDone     chan jobEnd
	// spent is the time that ended jobs took, since the run began.
	spent time.Duration
	began time.Time
	// attempted holds the findings whose reduction this run has seen to.
	attempted map[string]bool
	backoffs  map[string]*backoff
}

type job struct {
	record.Job
	owner *targetState
	// started is zero unless the job is running.
	started time.Time
	// inherited says that an earlier campaign left the job.
	inherited bool
}

func newQueue() queue {
	return queue{jobDone: make(chan jobEnd), began: time.Now(), attempted: map[string]bool{}, backoffs: map[string]*backoff{}}
}

func (q *queue) backoffFor(kind string) *backoff {
	if q.backoffs[kind] == nil {
		q.backoffs[kind] = &backoff{}
	}
	return q.backoffs[kind]
}

func (q *queue) isQueued(finding string) bool {
	return slices.ContainsFunc(q.jobs, func(j *job) bool { return j.Finding == finding })
}

// isOpenSuspect reports whether the job is to confirm a failure that this campaign saw.
func (j *job) isOpenSuspect() bool { return j.Suspect && !j.inherited }

func (q *queue) openSuspects() (n int) {
	for _, j := range q.jobs {
		if j.isOpenSuspect() {
			n++
		}
	}
	return n
}

func (c *campaign) stateOf(j record.Job) *targetState {
	if i := slices.Index(c.state.Targets, j.Owner); i >= 0 {
		return c.targets[i]
	}
	return nil
}

// adoptJobs takes up the jobs that earlier runs left on this campaign's targets.
func (c *campaign) adoptJobs(tx record.Tx) {
	for _, j := range tx.Jobs() {
		if l := c.stateOf(j); l != nil && c.wants(j.Case.Result.Verdict) && (j.Suspect || !c.NoReduce) {
			j.Suspect = j.Suspect || j.Finding == "" && c.Baseline != nil && !c.resumed
			c.jobs = append(c.jobs, &job{Job: j, owner: l, inherited: !c.resumed})
		}
	}
}

func (c *campaign) enqueue(tx record.Tx, j record.Job) {
	digest := sha256.Sum256([]byte(j.Finding + "\x00" + j.Case.Target + "\x00" + j.Case.Original))
	j.Key = hex.EncodeToString(digest[:8])
	if !slices.ContainsFunc(c.jobs, func(other *job) bool { return other.Key == j.Key }) {
		tx.PutJob(j)
		c.jobs = append(c.jobs, &job{Job: j, owner: c.stateOf(j)})
	}
}

func (c *campaign) dequeue(tx record.Tx, j *job) {
	tx.DeleteJob(j.Key)
	c.jobs = slices.DeleteFunc(c.jobs, func(other *job) bool { return other == j })
}

// admit reports whether a job of this rank may be queued, and drops a less promising one if it must.
func (c *campaign) admit(tx record.Tx, rank int) bool {
	if len(c.jobs) < maxQueued {
		return true
	}
	worst := slices.MaxFunc(c.jobs, byPriority)
	if worst.Rank <= rank || !worst.started.IsZero() {
		return false
	}
	c.dequeue(tx, worst)
	return true
}

// byPriority puts findings before occurrences, and this campaign's own before what others left.
func byPriority(a, b *job) int {
	lateness := func(j *job) (n int) {
		if j.inherited {
			n += 2
		}
		if j.Finding == "" {
			n++
		}
		return n
	}
	return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(lateness(a), lateness(b)))
}

// isSynchronous reports whether a job must end before the next shard is counted. The built-in compiler's jobs are
// short, and so they give the same findings whatever the timing.
func (j *job) isSynchronous() bool { return j.owner.isBuiltin() }

func (c *campaign) mustWaitForJobs() bool { return slices.ContainsFunc(c.jobs, (*job).isSynchronous) }

// mayStart keeps jobs from eating the search's time.
func (c *campaign) mayStart(j *job, searching bool) bool {
	switch {
	case !j.started.IsZero():
		return false
	case c.hasEnough():
		return c.runningJobs == 0 && c.hasMet(j.Finding)
	case j.isSynchronous():
		return !slices.ContainsFunc(c.jobs, func(other *job) bool { return other.isSynchronous() && !other.started.IsZero() })
	case c.remote != nil:
		return true // the cores here have nothing else to do
	case !searching && j.Suspect && (c.Baseline != nil || len(c.state.Met) == 0):
		return true // the campaign's answer may depend on it
	case searching && c.runningJobs >= max(1, c.Jobs/2):
		return false
	}
	return j.Rank == 0 && !j.inherited || float64(c.spent) <= reductionShare*float64(c.Jobs)*float64(time.Since(c.began))
}

func (q *queue) begin(j *job) {
	j.started = time.Now()
	q.runningJobs++
}

func (c *campaign) startJobs(ctx, late context.Context) {
	searching := !c.hasEnough() && !c.exhausted(c.state.Shards)
	slices.SortStableFunc(c.jobs, byPriority)
	for _, j := range c.jobs {
		busy := c.runningJobs
		if c.remote == nil && searching {
			busy += c.runningShards
		}
		if ctx.Err() != nil || busy >= c.Jobs {
			return
		}
		if !c.mayStart(j, searching) {
			continue
		}
		width := 1
		if c.hasEnough() {
			width = c.Jobs
		}
		c.begin(j)
		until := ctx
		if j.isOpenSuspect() {
			until = late
		}
		go func() { c.jobDone <- c.work(until, j, width) }()
	}
}
