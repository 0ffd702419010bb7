package campaign

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/internal/record"
)

// Rounds start short, so that feedback arrives early, and grow until they can occupy hundreds of cores.
const (
	shortestRound = 4
	longestRound  = 512
	roundGrowth   = 16
)

// checkpointInterval is how often a pool of some megabytes is written in place of the results that made it.
const checkpointInterval = 30 * time.Second

// roundEnd returns the index after the last shard of the round that begins at start.
func roundEnd(start int) int {
	return start + min(max(start/roundGrowth, shortestRound), longestRound)
}

// rounds decides which pool each shard of one target sees: the pool as it stood when the round before the
// shard's own began. So two rounds can be under way, and no core waits for the last shard of one.
type rounds struct {
	// key starts the names of this target's records among the campaign's seeds.
	key string
	// The round being counted began at start, and the one before it at earlier.
	earlier, start int
	// The pools as they stood at those two moments.
	earlierPool, startPool *search.Pool
	// results holds those of the round being counted.
	results []search.Result

	// The store holds the pool as of the shard saved, and every result from there on.
	saved   int
	savedAt time.Time
}

// pool returns the pool for a shard, unless the shard has to wait.
func (r *rounds) pool(index int) (pool *search.Pool, ready bool) {
	if index < roundEnd(r.start) {
		return r.earlierPool, true
	}
	return r.startPool, index < roundEnd(roundEnd(r.start))
}

func (r *rounds) advance(result search.Result) {
	r.results = append(r.results, result)
	end := roundEnd(r.start)
	if r.start+len(r.results) == end {
		r.earlier, r.earlierPool = r.start, r.startPool
		r.start, r.startPool = end, r.startPool.Merge(r.results...)
		r.results = nil
	}
}

// checkpoint is a stored pool.
type checkpoint struct {
	Start int    `json:"start"`
	Pool  []byte `json:"pool"`
}

func (r *rounds) checkpointKey() string      { return r.key + "/pool" }
func (r *rounds) resultKey(index int) string { return fmt.Sprintf("%s/%d", r.key, index) }

// add takes the result of the next shard, and stores enough for restore to arrive at the same pools.
func (r *rounds) add(tx record.Tx, campaign string, result search.Result) error {
	result.Findings = nil
	data, err := json.Marshal(result)
	if err != nil {
		return err
	}
	tx.PutSeed(campaign, r.resultKey(r.start+len(r.results)), data)
	r.advance(result)
	if r.saved == r.earlier || time.Since(r.savedAt) < checkpointInterval {
		return nil
	}
	saving := checkpoint{Start: r.earlier}
	saving.Pool, err = r.earlierPool.Marshal()
	if err != nil {
		return err
	}
	data, err = json.Marshal(saving)
	if err != nil {
		return err
	}
	tx.PutSeed(campaign, r.checkpointKey(), data)
	for ; r.saved < r.earlier; r.saved++ {
		tx.DeleteSeed(campaign, r.resultKey(r.saved))
	}
	r.savedAt = time.Now()
	return nil
}

// restore brings new rounds to where the stored ones stood.
func (r *rounds) restore(tx record.Tx, campaign string) (err error) {
	data := tx.Seed(campaign, r.checkpointKey())
	if data != nil {
		var stored checkpoint
		err = json.Unmarshal(data, &stored)
		if err != nil {
			return err
		}
		r.startPool, err = search.UnmarshalPool(stored.Pool)
		if err != nil {
			return err
		}
		r.saved, r.earlier, r.start = stored.Start, stored.Start, stored.Start
	}
	for index := r.saved; ; index++ {
		data := tx.Seed(campaign, r.resultKey(index))
		if data == nil {
			return nil
		}
		var result search.Result
		err := json.Unmarshal(data, &result)
		if err != nil {
			return err
		}
		r.advance(result)
	}
}
