package campaign

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"
	"time"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz/internal/live"
	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/sealed"
)

const (
	tick = 200 * time.Millisecond
	// timelineSamples is how many samples a timeline holds before it drops every other one.
	timelineSamples = 128
)

type campaign struct {
	Settings
	store *corpus.Store
	// ledger is the same store, for writing.
	ledger record.Ledger
	state  record.Campaign
	// origin is when the campaign would have started had it never been stopped.
	origin  time.Time
	resumed bool
	// replaysFailures is Source.Failures.
	replaysFailures bool
	url             string
	// latest is the only field that the HTTP server's goroutines read.
	latest atomic.Pointer[record.Health]
	pace   pace
	// err is the first error, which ends the run.
	err error

	shards
	coverage
	queue
	schedule
	announcements
}

// Source is where a campaign's shards run. With the zero value they run here.
type Source struct {
	// Run is given as many tasks at once as the rounds allow.
	Run shard.Runner
	// Name is part of the campaign's. It is empty if Run gives the results that this machine would.
	Name string
	// Failures says that the programs are known to fail, so that it is no error if none compiles.
	Failures bool
}

// Run runs a campaign until it ends or ctx does.
func Run(ctx context.Context, store *corpus.Store, s Settings, source Source) (Summary, error) {
	err := s.Check()
	if err != nil {
		return Summary{}, err
	}
	s.Jobs = cmp.Or(max(s.Jobs, 0), runtime.GOMAXPROCS(0))
	defer shard.Ballast(s.Jobs)()
	began := time.Now()
	seeds, err := s.loadSeeds(ctx)
	if err != nil {
		return Summary{}, err
	}
	c := &campaign{Settings: s, store: store, ledger: sealed.Open(store), shards: newShards(seeds, source.Run), queue: newQueue(), schedule: newSchedule(), announcements: newAnnouncements()}
	c.explore, c.replaysFailures = slices.ContainsFunc(s.Seeds, corpus.IsStore), source.Failures
	if s.HTTP != "" {
		var stop func()
		c.latest.Store(&record.Health{})
		c.url, stop, err = live.Serve(s.HTTP, c.ledger.WriteLivePage, func() record.Health { return *c.latest.Load() })
		if err != nil {
			return Summary{}, err
		}
		defer stop()
	}
	c.update(func(tx record.Tx) { c.open(tx, s.name(source), began) })
	c.startCoverage()

	timed, late := ctx, ctx
	if s.For > 0 {
		var stopTimed, stopLate context.CancelFunc
		late, stopLate = context.WithDeadline(ctx, c.origin.Add(s.For+s.overtime()))
		defer stopLate()
		timed, stopTimed = context.WithDeadline(ctx, c.origin.Add(s.For))
		defer stopTimed()
	}
	c.signOutdated(timed)
	c.checkSeeds(timed)
	c.loop(timed, late)
	outOfTime := timed.Err() != nil
	if ctx.Err() == nil {
		c.update(c.countRest)
		if outOfTime {
			c.confirmLate(late)
		}
		c.update(func(tx record.Tx) { c.finish(tx, outOfTime) })
	} else {
		c.update(func(record.Tx) {})
	}
	return c.summary()
}

// overtime is how long a campaign may go on past its deadline while its answer rests on suspects. It is enough to
// confirm one hang. Otherwise a campaign that saw a hang in its last seconds would end as clean.
func (s Settings) overtime() time.Duration {
	var limit time.Duration
	for _, t := range s.Targets {
		limit = max(limit, profile(t).Limits.CPU)
	}
	return 3*limit + 5*time.Second
}

// confirmLate checks the suspects that the deadline left, until one is a finding.
func (c *campaign) confirmLate(ctx context.Context) {
	for _, j := range slices.Clone(c.jobs) {
		if j.isOpenSuspect() && c.err == nil && ctx.Err() == nil {
			c.update(c.fileLeftovers)
			if len(c.state.Met) > 0 {
				return
			}
			c.run(j)
			c.endJob(c.work(ctx, j, 1))
		}
	}
}

// update changes the store and the campaign's record together, and then announces what is now on disk.
func (c *campaign) update(change func(record.Tx)) {
	if c.err != nil {
		return
	}
	c.fail(c.ledger.Update(func(tx record.Tx) {
		change(tx)
		if c.err == nil {
			c.sample()
			tx.PutCampaign(c.state)
		}
	}))
	c.announce()
}

func (c *campaign) fail(err error) { c.err = cmp.Or(c.err, err) }

// open resumes the campaign if it is unfinished, and otherwise starts it.
func (c *campaign) open(tx record.Tx, name string, now time.Time) {
	earlier, found := tx.Campaign(name)
	c.targets = c.newStates()
	c.resumed = found && !earlier.Finished
	if c.resumed {
		for _, l := range c.targets {
			err := l.restore(tx, name)
			if err != nil {
				tell(c.Warn, fmt.Errorf("starting the campaign again: %w", err))
				c.resumed, c.targets = false, c.newStates()
				break
			}
		}
	}
	if c.resumed {
		c.state = earlier
	} else {
		c.state = record.Campaign{Name: name, Started: now.UTC(), Seed: max(earlier.NextSeed, 1)}
		if c.Seed != nil {
			c.state.Seed = *c.Seed
		}
		for _, t := range c.Targets {
			c.state.Targets = append(c.state.Targets, Spec(t))
		}
		tx.StartCampaign(c.state)
	}
	c.startTallies()
	c.origin = now.Add(-c.state.Elapsed)
	c.next = c.state.Shards
	c.adoptJobs(tx)
	// Another campaign may have merged some of these since.
	earlierMet := c.state.Met
	c.state.Met = nil
	for _, met := range earlierMet {
		c.meet(tx, record.Met{ID: tx.Finding(met.ID).ID, Novelty: met.Novelty})
	}
}

// loop keeps every job slot busy until there is nothing left to start and nothing under way. A suspect that is
// being confirmed when ctx ends has until late does, unless there is a finding.
func (c *campaign) loop(ctx, late context.Context) {
	late, stopLate := context.WithCancel(late)
	defer stopLate()
	ctx, stopAll := context.WithCancel(ctx)
	defer stopAll()
	searching, stopSearch := context.WithCancel(ctx)
	defer stopSearch()
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		c.countReports()
		if c.err != nil {
			stopAll()
		} else if c.hasEnough() || c.isFutile() {
			stopSearch()
		}
		if c.err != nil || ctx.Err() != nil && len(c.state.Met) > 0 {
			stopLate()
		}
		c.startJobs(ctx, late)
		c.startShards(searching)
		if c.runningShards+c.runningJobs == 0 {
			if c.lead >= 0 && c.pausedJobs == 0 {
				return
			}
			c.lead = 0 // the search has no use for its turn
			continue
		}
		select {
		case done := <-c.shardDone:
			c.account()
			c.endShard(done)
		case done := <-c.jobDone:
			c.account()
			c.endJob(done)
		case j := <-c.jobPaused:
			c.account()
			c.pause(j)
		case <-ticker.C:
			c.account()
			tell(c.Progress, c.progress())
		}
	}
}

// finish ends the campaign for good. Jobs that are left wait for the next campaign on their target.
func (c *campaign) finish(tx record.Tx, outOfTime bool) {
	c.fileLeftovers(tx)
	if c.state.Programs == 0 && len(c.state.Met) > 0 {
		c.state.Programs, c.state.Judged = int64(c.seedTally.Programs), int64(c.seedTally.Judged)
	}
	c.state.Finished = true
	c.state.NextSeed = c.state.Seed
	if outOfTime && !c.hasEnough() {
		c.state.NextSeed++
	}
}

// sample brings the counters up to date, and adds them to the timeline at ever longer intervals.
func (c *campaign) sample() {
	s := &c.state
	s.Elapsed, s.Findings = time.Since(c.origin), len(s.Met)
	var last time.Duration
	n := len(s.Timeline)
	if n > 0 {
		last = s.Timeline[n-1].Elapsed
	}
	if s.Elapsed-last < max(time.Second, s.Elapsed/timelineSamples) {
		return
	}
	if len(s.Timeline) == timelineSamples {
		thinner := s.Timeline[:0]
		for pair := range slices.Chunk(s.Timeline, 2) {
			thinner = append(thinner, pair[1])
		}
		s.Timeline = thinner
	}
	s.Timeline = append(s.Timeline, s.Sample)
}

func tell[T any](listener func(T), event T) {
	if listener != nil {
		listener(event)
	}
}
