package campaign

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/fuzz/internal/shard"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
)

// maxKnown bounds the kinds of suspect that each task carries.
const maxKnown = 256

// targetState is one target's share of a campaign. The shards go to the targets in turn.
type targetState struct {
	// target is for the public packages, and judged is the same one unsealed.
	target *oracle.Target
	judged judge.Target
	// size is how many programs a shard holds.
	size int
	rounds
	guidance
	known []string
}

func (t *targetState) isBuiltin() bool { return t.judged.Profile().Tool.InProcess }

func (t *targetState) spec() string { return t.judged.Profile().String() }

// shards is the state of the search.
type shards struct {
	// explore says that the seeds include a store, whose findings must not take the place of fresh programs.
	explore bool
	// futile is why the search was given up, if it was.
	futile error
	// seedTally counts the programs of checkSeeds, which the first shard runs again.
	seedTally record.Tally
	targets   []*targetState
	seeds     *search.Seeds
	remote    shard.Runner
	// next is the number of the next shard to start.
	next          int
	runningShards int
	shardDone     chan shardEnd
	// reports holds those that wait for an earlier shard to be counted first.
	reports map[int]shard.Report
	// partial holds those of shards that were stopped. They count only if the campaign will not run them again.
	partial map[int]shard.Report
}

type shardEnd struct {
	number int
	report shard.Report
	err    error
	// stopped says that the shard was told to stop, which is no error.
	stopped bool
}

func newShards(seeds *search.Seeds, remote shard.Runner) shards {
	return shards{seeds: seeds, remote: remote, shardDone: make(chan shardEnd), reports: map[int]shard.Report{}, partial: map[int]shard.Report{}}
}

func (s Settings) newStates() (targets []*targetState) {
	for i, t := range s.Targets {
		targets = append(targets, &targetState{target: t, judged: sealed.Open(t), size: profile(t).ShardSize, rounds: rounds{key: strconv.Itoa(i)}})
	}
	return targets
}

// place returns the target of a shard, its index there, and how many programs it holds.
func (c *campaign) place(number int) (l *targetState, index, count int) {
	n := len(c.targets)
	l, index = c.targets[number%n], number/n
	if c.Count == 0 && (len(c.Vary) > 0 || c.seeds.VaryCommand()) && l.judged.Profile().Tool.Standard {
		const ample = 10 // such a shard ends by the clock, and each costs several probes
		return l, index, ample * l.size
	}
	if c.Count == 0 {
		return l, index, l.size
	}
	share := (c.Count + n - 1 - number%n) / n
	return l, index, min(max(share-index*l.size, 0), l.size)
}

// exhausted reports whether no shard from this number on holds a program.
func (c *campaign) exhausted(number int) bool {
	for i := range c.targets {
		_, _, count := c.place(number + i)
		if count > 0 {
			return false
		}
	}
	return true
}

func (c *campaign) task(l *targetState, index, count int, pool *search.Pool) shard.Task {
	settings := c.search()
	settings.Explore, settings.Coverage = c.explore, c.coverageRun
	var baseline judge.Target
	if c.Baseline != nil {
		baseline = sealed.Open(c.Baseline)
	}
	return shard.Task{
		Target: l.spec(), Seed: c.state.Seed, Index: index, Count: count, MayEndEarly: c.Count == 0 || c.StopAfter > 0, Settings: settings,
		Known: l.known, Version: l.judged.Profile().Version, Limits: l.judged.Profile().Limits, Seeds: c.seeds, Pool: l.guide(pool, c.remote != nil),
		Baseline: baseline,
	}
}

// checkSeeds runs a few seeds by themselves before the search. If one fails so do most of its mutants, and a
// shard of those takes minutes. The built-in compiler's failures cost no time.
func (c *campaign) checkSeeds(ctx context.Context) {
	if !c.seeds.AreFew() || c.explore || c.state.Shards > 0 {
		return
	}
	for _, l := range c.targets {
		for index := range c.seeds.Commands(l.judged.Profile().Tool) {
			if l.isBuiltin() || c.err != nil || ctx.Err() != nil {
				break
			}
			report, err := shard.Run(ctx, l.judged, c.task(l, index, c.seeds.Len(), nil))
			if ctx.Err() == nil {
				c.fail(err)
			}
			c.seedTally.Add(report.Result.Tally)
			c.update(func(tx record.Tx) {
				c.takeGain(tx, &report.Result)
				c.triageAll(tx, l, report)
			})
		}
	}
}

func (c *campaign) startShards(ctx context.Context) {
	for ctx.Err() == nil && !c.exhausted(c.next) && (c.remote != nil || c.runningShards+c.runningJobs < c.Jobs) {
		l, index, count := c.place(c.next)
		pool, ready := l.pool(index)
		if !ready {
			return
		}
		task := c.task(l, index, count, pool)
		go func(done shardEnd) {
			switch {
			case count == 0:
			case c.remote != nil:
				done.report, done.err = c.remote(ctx, task)
			default:
				done.report, done.err = shard.Run(ctx, l.judged, task)
			}
			done.stopped = done.err != nil && ctx.Err() != nil
			c.shardDone <- done
		}(shardEnd{number: c.next})
		c.next++
		c.runningShards++
	}
}

func (c *campaign) endShard(done shardEnd) {
	c.runningShards--
	switch {
	case done.stopped:
		if done.report.Result.Programs > 0 {
			c.partial[done.number] = done.report
		}
	case done.err != nil:
		c.fail(done.err)
	default:
		c.reports[done.number] = done.report
		l, _, _ := c.place(done.number)
		for _, kind := range done.report.Tried {
			if len(l.known) < maxKnown && !slices.Contains(l.known, kind) {
				l.known = append(l.known, kind)
			}
		}
	}
}

// countReports takes reports in the order of their shards, each in the update that moves the campaign past it.
// So a shard counts exactly once, whatever happens to this process or to the one that ran it.
func (c *campaign) countReports() {
	for c.err == nil && !c.hasEnough() && !c.mustWaitForJobs() {
		number := c.state.Shards
		report, ok := c.reports[number]
		if !ok {
			return
		}
		c.update(func(tx record.Tx) {
			l, _, _ := c.place(number)
			c.takeGain(tx, &report.Result)
			c.reports[number] = report
			c.fail(l.add(tx, c.state.Name, report.Result))
			c.count(tx, number)
		})
	}
}

// countRest counts what is left at the end: shards that were cut short, and those that waited for one of them.
func (c *campaign) countRest(tx record.Tx) {
	maps.Copy(c.reports, c.partial)
	for _, number := range slices.Sorted(maps.Keys(c.reports)) {
		if !c.hasEnough() {
			c.count(tx, number)
		}
	}
}

func (c *campaign) count(tx record.Tx, number int) {
	l, _, _ := c.place(number)
	report := c.reports[number]
	delete(c.reports, number)
	c.takeGain(tx, &report.Result)
	if report.Defect != "" {
		tell(c.Warn, fmt.Errorf("skipping shard %d of seed %d: %s", number, c.state.Seed, report.Defect))
		report.Result.NotCompiled = "every shard met a bug in Fixpoint"
	}
	c.state.Shards++
	c.state.Programs += int64(report.Result.Programs)
	c.state.Judged += int64(report.Result.Judged)
	c.state.Tallies[number%len(c.targets)].Add(report.Result.Tally)
	c.triageAll(tx, l, report)
}

func (c *campaign) triageAll(tx record.Tx, l *targetState, report shard.Report) {
	for _, f := range report.Result.Findings {
		if !c.hasEnough() {
			c.triage(tx, c.occurrenceOf(l, f))
		}
	}
}
