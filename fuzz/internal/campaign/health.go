package campaign

import (
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/record"
)

// A pace holds the counts of programs from which the speed of late follows, the oldest first. Each differs from the one before.
type pace []record.Sample

// recent is long enough for each job to end a shard.
const recent = 20 * time.Second

func (p *pace) note(now record.Sample) {
	if len(*p) == 0 || (*p)[len(*p)-1].Programs != now.Programs {
		*p = append(*p, now)
	}
	for len(*p) > 1 && now.Elapsed-(*p)[1].Elapsed >= recent {
		*p = slices.Delete(*p, 0, 1)
	}
}

func (p pace) speed(now time.Duration) float64 {
	return float64(p[len(p)-1].Programs-p[0].Programs) / max(tick, now-p[0].Elapsed).Seconds()
}

// health is taken at each tick.
func (c *campaign) health() record.Health {
	s := c.state
	h := record.Health{Elapsed: time.Since(c.origin), Shards: s.Shards, Blocks: s.Blocks, Findings: len(s.Met), Queued: len(c.jobs)}
	for _, t := range s.Tallies {
		h.Add(t)
	}
	h.Programs, h.Judged = int(s.Programs), int(s.Judged) // a store from before tallies has only these
	c.pace.note(record.Sample{Elapsed: h.Elapsed, Programs: s.Programs})
	h.Speed = c.pace.speed(h.Elapsed)
	if c.For > 0 {
		h.Left = max(0, c.For-h.Elapsed)
	}
	// A shard may wait for a hang to be confirmed. Once the search is over, only reductions are left.
	idle, searching := h.Elapsed-c.pace[len(c.pace)-1].Elapsed, !c.hasEnough() && !c.exhausted(s.Shards)
	if searching && idle > recent+c.overtime() {
		h.Stalled = idle
	}
	if c.err != nil {
		h.Error = c.err.Error()
	}
	return h
}

// progress also gives the HTTP server the campaign's health.
func (c *campaign) progress() Progress {
	h := c.health()
	c.latest.Store(&h)
	return Progress{
		Seed: c.state.Seed, Elapsed: h.Elapsed, Programs: int64(h.Programs), Judged: int64(h.Judged), Compiled: int64(h.Compiled),
		Speed: h.Speed, Stalled: h.Stalled, Shards: h.Shards, Blocks: h.Blocks, Paired: h.Paired, Reached: h.Reached,
		Met: h.Findings, Queued: h.Queued, Resumed: c.resumed, URL: c.url,
	}
}
