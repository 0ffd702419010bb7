package campaign

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

const (
	// lookAlikeShare is the part of a campaign's time that may go to occurrences that are probably known bugs.
	lookAlikeShare = 1.0 / 3
	// mostLead bounds the time that the search can save up for jobs, and so how long it is ever kept waiting.
	mostLead = 5 * time.Second
)

// schedule gives the search at least half of the time. Jobs get at most half of the slots, and take turns with the
// search if there is only one.
type schedule struct {
	runningJobs, pausedJobs int
	jobDone                 chan jobEnd
	jobPaused               chan *job
	// spent is the time that jobs have had since the run began, and lead how much more the search has had of late.
	spent, lead      time.Duration
	began, accounted time.Time
}

func newSchedule() schedule {
	now := time.Now()
	return schedule{jobDone: make(chan jobEnd), jobPaused: make(chan *job), began: now, accounted: now}
}

type jobState uint8

const (
	waiting jobState = iota
	running
	paused
)

// turn lets the campaign pause a job before its next run of a compiler.
type turn struct {
	over   atomic.Bool
	mu     sync.Mutex
	resume chan struct{}
}

func (s *schedule) gated(ctx context.Context, j *job) context.Context {
	return proc.WithGate(ctx, func() {
		j.turn.mu.Lock()
		defer j.turn.mu.Unlock()
		if j.turn.over.Swap(false) {
			s.jobPaused <- j
			<-j.turn.resume
		}
	})
}

func (s *schedule) pause(j *job) {
	j.state = paused
	s.runningJobs--
	s.pausedJobs++
}

func (s *schedule) run(j *job) {
	if j.state == paused {
		s.pausedJobs--
		j.turn.over.Store(false)
		j.turn.resume <- struct{}{}
	}
	j.state = running
	s.runningJobs++
}

// account charges the time since its last call to what was running.
func (c *campaign) account() {
	now := time.Now()
	passed := now.Sub(c.accounted)
	c.accounted = now
	c.spent += passed * time.Duration(c.runningJobs)
	c.lead = min(mostLead, c.lead+passed*time.Duration(c.runningShards-c.runningJobs))
}

// byPriority puts likely new bugs first, and this campaign's own before what others left. Among those, confirming
// comes first, since it makes a finding; then widely used machines; then hangs; and any reduction of the kind before an explanation.
func byPriority(a, b *job) int {
	lateness := func(j *job) (n int) {
		r := j.Case.Result
		for _, later := range []bool{j.inherited, !j.Suspect, j.rare && !j.Suspect, r.Verdict != verdict.Hang, j.Finding == "", j.Case.Minimal} {
			n *= 2
			if later {
				n++
			}
		}
		return n
	}
	return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(lateness(a), lateness(b)))
}

// isSynchronous reports whether a job must end before the next shard is counted. The built-in compiler's jobs are
// short, and so they give the same findings whatever the timing.
func (j *job) isSynchronous() bool { return j.owner.isBuiltin() }

func (c *campaign) mustWaitForJobs() bool { return slices.ContainsFunc(c.jobs, (*job).isSynchronous) }

// owesSearch reports whether the only slot is the search's.
func (c *campaign) owesSearch(j *job) bool {
	return c.Jobs == 1 && c.remote == nil && c.lead < 0 && !j.isSynchronous()
}

// mayRun keeps jobs from eating the search's time.
func (c *campaign) mayRun(j *job, searching bool) bool {
	switch {
	case j.state == running:
		return false
	case c.hasEnough():
		return c.runningJobs == 0 && c.hasMet(j.Finding)
	case j.isSynchronous():
		return !slices.ContainsFunc(c.jobs, func(other *job) bool { return other.isSynchronous() && other.state == running })
	case c.remote != nil:
		return true // the cores here have nothing else to do
	case !searching && j.Suspect && (c.Baseline != nil || len(c.state.Met) == 0):
		return true // the campaign's answer may depend on it
	case searching && (c.runningJobs >= max(1, c.Jobs/2) || c.owesSearch(j)):
		return false
	}
	return j.state == paused || j.Rank == 0 && !j.inherited || float64(c.spent) <= lookAlikeShare*float64(c.Jobs)*float64(time.Since(c.began))
}

// startJobs starts, pauses and resumes jobs.
func (c *campaign) startJobs(ctx, late context.Context) {
	searching := !c.hasEnough() && !c.exhausted(c.state.Shards) && ctx.Err() == nil
	slices.SortStableFunc(c.jobs, byPriority)
	// A suspect that is likely to be a new finding does not wait for a reduction to end.
	urgent := false
	for _, j := range c.jobs {
		busy := c.runningJobs
		if c.remote == nil && searching {
			busy += c.runningShards
		}
		switch {
		case j.state == running:
			j.turn.over.Store(searching && (c.owesSearch(j) || urgent && !j.Suspect))
		case j.state == paused && (ctx.Err() != nil || !searching && busy < c.Jobs):
			c.run(j)
		case ctx.Err() != nil || busy >= c.Jobs || !c.mayRun(j, searching):
		case j.state == paused:
			c.run(j)
		default:
			c.start(ctx, late, j)
		}
		urgent = urgent || j.state == waiting && j.isOpenSuspect() && j.Rank == 0 && !j.isSynchronous()
	}
}

func (c *campaign) start(ctx, late context.Context, j *job) {
	width := 1
	if c.hasEnough() {
		width = c.Jobs
	}
	if j.isOpenSuspect() {
		ctx = late
	}
	j.turn = &turn{resume: make(chan struct{})}
	c.run(j)
	go func() { c.jobDone <- c.work(c.gated(ctx, j), j, width) }()
}
