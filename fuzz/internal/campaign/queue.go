package campaign

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"

	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// maxQueued bounds the occurrences that wait to be confirmed or reduced.
const maxQueued = 256

// queue holds the reductions that have not ended. The store holds them too.
type queue struct {
	jobs []*job
	// attempted holds the findings whose reduction this run has seen to.
	attempted map[string]bool
	backoffs  map[string]*backoff
}

type job struct {
	record.Job
	owner *targetState
	state jobState
	turn  *turn
	// inherited says that an earlier campaign left the job.
	inherited bool
	// rare says that the case is on a machine that few use.
	rare bool
}

func (c *campaign) newJob(j record.Job) *job {
	return &job{Job: j, owner: c.stateOf(j), rare: toolcmd.IsRare(j.Case.Result.Machine)}
}

func newQueue() queue {
	return queue{attempted: map[string]bool{}, backoffs: map[string]*backoff{}}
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
	i := slices.Index(c.state.Targets, j.Owner)
	if i >= 0 {
		return c.targets[i]
	}
	return nil
}

// adoptJobs takes up the jobs that earlier runs left on this campaign's targets.
func (c *campaign) adoptJobs(tx record.Tx) {
	for _, j := range tx.Jobs() {
		if c.stateOf(j) != nil && c.wants(j.Case.Result.Verdict) && !c.search().Drops(j.Case.Result) && (j.Suspect || !c.NoReduce) {
			j.Suspect = j.Suspect || j.Finding == "" && c.Baseline != nil && !c.resumed
			adopted := c.newJob(j)
			adopted.inherited = !c.resumed
			c.jobs = append(c.jobs, adopted)
		}
	}
}

func (c *campaign) enqueue(tx record.Tx, j record.Job) {
	digest := sha256.Sum256([]byte(j.Finding + "\x00" + j.Case.Target + "\x00" + j.Case.Original))
	j.Key = hex.EncodeToString(digest[:8])
	if !slices.ContainsFunc(c.jobs, func(other *job) bool { return other.Key == j.Key }) {
		tx.PutJob(j)
		c.jobs = append(c.jobs, c.newJob(j))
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
	if worst.Rank <= rank || worst.state != waiting {
		return false
	}
	c.dequeue(tx, worst)
	return true
}
