package search

import "github.com/fixpoint/fixpoint/internal/judge"

const (
	// maxBatchOps bounds the instructions of one batch, and so its memory. A whole shard of generated programs fits.
	maxBatchOps = 50_000
	// A batch is sized to hold about hangsPerBatch hangs. Each takes a large part of a second, and what a batch
	// has found is lost if the campaign ends first.
	hangsPerBatch = 4
	minBatch      = 8
)

// batchSize says how many programs to judge next. The built-in compiler's should stay in the cache, while any
// other compiler pays for each start. But a shard that has no pool to warn it starts small, lest it send off
// hundreds of programs that hang alike.
func (s Shard) batchSize(p judge.Profile, done Result) int {
	const few = 50
	size, programs, hangs := s.Count, done.Programs, done.Hangs
	switch {
	case p.Tool.InProcess:
		return few
	case s.Pool != nil:
		programs, hangs = programs+s.Pool.Programs, hangs+s.Pool.Hangs
	case s.isFocused():
		size = max(minBatch, 6*programs)
	default:
		size = max(2*few, 6*programs)
	}
	if hangs > 0 {
		size = min(size, max(minBatch, hangsPerBatch*programs/hangs))
	}
	return min(size, s.Count)
}

// What makes a shard too long to wait for.
const (
	maxShardHangs = 4 * hangsPerBatch
	maxShardOps   = 8 * maxBatchOps
)

// endsEarly reports whether a shard should report now, after programs of that many instructions in all.
func (s Shard) endsEarly(done Result, ops int) bool {
	const enoughRefused = 50
	if s.Pool == nil && done.Compiled == 0 && len(done.Findings) == 0 && done.Programs >= enoughRefused {
		return true
	}
	// A hang before there is a pool means many more, which would keep the first from being reported for minutes.
	return s.MayEndEarly && (done.Hangs >= maxShardHangs || done.Hangs > 0 && s.Pool == nil || ops >= maxShardOps)
}
