package campaign

import (
	"fmt"
	"time"

	"github.com/fixpoint/fixpoint/fuzz/internal/feedback"
	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/record"
)

// coverage is what the campaign knows of each build that runs its shards.
type coverage struct {
	// coverageRun tells this run's lists of blocks from those that a worker or a target has been sent before.
	coverageRun string
	collections map[string]*feedback.Collection
}

// guidance is the coverage of one target.
type guidance struct {
	// collection is that of the build on this machine, or nil.
	collection *feedback.Collection
	// guided is the pool plain with the corpus of its round.
	plain, guided *search.Pool
}

// startCoverage finds the build of each target, and says which have no coverage.
func (c *campaign) startCoverage() {
	if c.NoCoverage {
		return
	}
	c.coverage = coverage{fmt.Sprint(c.state.Name, time.Now().UnixNano()), map[string]*feedback.Collection{}}
	for _, l := range c.targets {
		tool, ok := l.judged.(judge.Tool)
		if !ok || !tool.Profile().Tool.Standard {
			continue
		}
		blocks, err := tool.Coverage()
		if err != nil {
			tell(c.Warn, fmt.Errorf("searching without coverage of %s: %w", tool.Profile().Program, err))
		} else {
			l.collection = c.collectionOf(blocks.Build())
		}
	}
}

// scope names a build's coverage in the store. A campaign that stays near its seeds has its own, since the
// programs of other campaigns would lead it away, and their blocks would hide what is new near the seeds.
func (c *campaign) scope(build string) string {
	if c.seeds.AreFew() && !c.explore {
		return build + "-" + c.state.Name
	}
	return build
}

func (c *campaign) collectionOf(build string) *feedback.Collection {
	if c.collections[build] == nil {
		stored, err := c.ledger.Coverage(c.scope(build))
		c.fail(err)
		c.collections[build] = feedback.NewCollection(build, stored)
		c.state.Blocks = 0
		for _, collection := range c.collections {
			c.state.Blocks += int64(collection.Len())
		}
	}
	return c.collections[build]
}

// guide adds the corpus to a pool. Remote shards get the same one for a whole round, so that a worker fetches it once.
func (g *guidance) guide(pool *search.Pool, remote bool) *search.Pool {
	if g.collection == nil || pool == nil {
		return pool
	}
	if pool != g.plain || !remote {
		g.plain, g.guided = pool, new(*pool)
		g.guided.Corpus = g.collection.Corpus()
	}
	return g.guided
}

// takeGain moves what a shard has reached from its result to the store.
func (c *campaign) takeGain(tx record.Tx, result *search.Result) {
	gain := result.Gain
	result.Gain = nil
	if gain == nil || c.collections == nil {
		return
	}
	added := c.collectionOf(gain.Build).Add(*gain)
	result.NewBlocks = len(added.Blocks)
	if result.NewBlocks > 0 {
		added.Scope = c.scope(gain.Build)
		c.state.Blocks += int64(result.NewBlocks)
		tx.AddCoverage(added)
	}
}
