// Package feedback guides a search by the coverage of a real compiler. A program that is the first to run a basic
// block is kept, and later shards mutate it.
package feedback

import (
	"slices"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/record"
)

const (
	// The newest maxParents programs are mutated, since they reach the rarest blocks. The store keeps them all.
	maxParents    = 6000
	maxParentText = 8 << 10
)

// Corpus is what a shard is told of one build. It never changes, and nil is an empty one.
type Corpus struct {
	Build string
	// Blocks lists those that have run, the newest last.
	Blocks  []judge.Block
	Parents []record.Kept
	// Seeded says that some parent may come from a file.
	Seeded bool
}

// Gain is what a shard has reached that its compiler had not.
type Gain struct {
	Build    string    `json:"build"`
	Programs []Program `json:"programs,omitempty"`
	// Uncredited lists the blocks for which there is no program to keep.
	Uncredited []judge.Block `json:"uncredited,omitempty"`
}

// Program is worth keeping unless other shards have run its blocks first.
type Program struct {
	record.Kept
	Blocks []judge.Block `json:"blocks"`
}

// Len counts the blocks of a gain, which may be nil.
func (g *Gain) Len() int {
	if g == nil {
		return 0
	}
	n := len(g.Uncredited)
	for _, p := range g.Programs {
		n += len(p.Blocks)
	}
	return n
}

// Collection gathers the gains of one build.
type Collection struct {
	corpus Corpus
	known  map[judge.Block]bool
}

// NewCollection starts from what a store holds.
func NewCollection(build string, stored []record.Coverage) *Collection {
	c := &Collection{corpus: Corpus{Build: build}, known: map[judge.Block]bool{}}
	for _, added := range stored {
		c.learn(added.Blocks)
		for _, p := range added.Programs {
			c.keep(p)
		}
	}
	return c
}

// Add takes in a gain, and returns the part of it that is new.
func (c *Collection) Add(g Gain) (added record.Coverage) {
	before := c.Len()
	for _, p := range g.Programs {
		if c.learn(p.Blocks) {
			c.keep(p.Kept)
			added.Programs = append(added.Programs, p.Kept)
		}
	}
	c.learn(g.Uncredited)
	added.Blocks = slices.Clone(c.corpus.Blocks[before:])
	return added
}

func (c *Collection) learn(blocks []judge.Block) (someNew bool) {
	for _, b := range blocks {
		if !c.known[b] {
			c.known[b], someNew = true, true
			c.corpus.Blocks = append(c.corpus.Blocks, b)
		}
	}
	return someNew
}

func (c *Collection) keep(p record.Kept) {
	if len(p.Text) <= maxParentText {
		c.corpus.Parents = append(c.corpus.Parents[max(0, len(c.corpus.Parents)+1-maxParents):], p)
		c.corpus.Seeded = c.corpus.Seeded || p.Seeded
	}
}

// Len counts the blocks that have run.
func (c *Collection) Len() int { return len(c.corpus.Blocks) }

// Corpus returns the collection as it is now. That copies no list, since they only grow.
func (c *Collection) Corpus() *Corpus { return new(c.corpus) }
