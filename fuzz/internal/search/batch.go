package search

import (
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
)

const (
	// maxBatchOps bounds the instructions of one batch, and so its memory. A whole shard of generated programs fits.
	maxBatchOps = 50_000
	// A batch holds at most maxLargeOps instructions from programs that have largeProgram or more. Compiling that many
	// already takes longer than starting a compiler, and the built-in one keeps 4 kB for each until the batch is judged.
	largeProgram, maxLargeOps = 200, 5000
	// A batch is sized to hold about hangsPerBatch hangs. Each takes a large part of a second, and what a batch
	// has found is lost if the campaign ends first.
	hangsPerBatch = 4
	minBatch      = 8
)

// batchSize says how many programs to judge next. The built-in compiler gets few, so that they stay in the
// processor's cache. Any other gets many, since starting it is costly. Without a pool the rate of hangs is unknown, so
// the first batch is small: otherwise hundreds of programs might all hang on one bug.
func (s Shard) batchSize(p judge.Profile, done Result) int {
	const few = 50
	size, programs, hangs := s.Count, done.Programs, done.Hangs
	switch {
	case p.Tool.InProcess:
		return few
	case s.isTimed():
		// Nothing is known of the command's pace, or of how often it fails.
		size = max(few, p.ShardSize/8, 4*programs)
		took := time.Since(s.began)
		if s.MayEndEarly && programs > 0 && took > 0 {
			size = min(size, max(few, int(time.Duration(programs)*(s.lasts-took)/took)))
		}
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

// maxLegalSize is the size after legalization to which a mutant may always grow, however small its parent is.
const maxLegalSize = 2500

// isTooWide reports whether a mutant has widened so many values of a large parent that its legalized form would
// take hundreds of megabytes.
func isTooWide(mutant, parent *ir.Module) bool {
	return mutant.Size() >= largeProgram && legalSize(mutant) > max(maxLegalSize, legalSize(parent)*3/2)
}

// legalSize estimates the number of instructions once every value is a scalar of at most 64 bits. A wide multiplication
// takes the square of its number of words.
func legalSize(m *ir.Module) (n int) {
	for f := range m.Definitions() {
		for op := range f.Ops() {
			words := max(1, (op.Type().Bits()+63)/64)
			n += op.Type().Lanes() * words * words
		}
	}
	return n
}

// A shard that has met this many hangs, or compiled this many instructions, reports early.
const (
	maxShardHangs = 4 * hangsPerBatch
	maxShardOps   = 8 * maxBatchOps
)

// A command of the seeds gets only a short turn unless one in leastJudgedPart of its programs is judged. Otherwise its code
// cannot run here, or its seeds are about intrinsics, whose mutants seldom reach anything new.
const leastJudgedPart = 3

// endsEarly reports whether a shard should report now, after programs of that many instructions in all.
func (s Shard) endsEarly(done Result, ops int) bool {
	const enoughRefused = 50
	if s.Pool == nil && done.Compiled == 0 && len(done.Findings) == 0 && done.Programs >= enoughRefused {
		return true
	}
	if s.MayEndEarly && s.isTimed() && time.Since(s.began) > s.lasts {
		return true
	}
	// A hang in the very first shards suggests that hangs are common. Waiting for them all would delay the first report by minutes.
	return s.MayEndEarly && (done.Hangs >= maxShardHangs || done.Hangs > 0 && s.Pool == nil || ops >= maxShardOps)
}
