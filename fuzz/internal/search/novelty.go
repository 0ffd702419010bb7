package search

import (
	"maps"

	"github.com/fixpoint/fixpoint/internal/ir"
)

const (
	// A kind of operation is familiar once the compiler has written it this often. On InstCombine, 4% of the programs
	// have one that is not, and they hold over a third of the miscompiles.
	familiarAfter = 16
	// maxWritten bounds the kinds that are counted. InstCombine writes a few thousand.
	maxWritten = 1 << 16
)

// novelty recognizes the outputs in which a compiler has written something that it seldom writes.
type novelty struct {
	// earlier holds the counts of the shards before this one, and counted those of this one.
	earlier, counted map[hash]int
	kinds            map[hash]bool
}

func newNovelty(pool *Pool) *novelty {
	return &novelty{earlier: pool.Written, counted: map[hash]int{}, kinds: map[hash]bool{}}
}

// isNovel counts the kinds of operation that an output has and its source lacks, and reports whether one is not familiar.
func (n *novelty) isNovel(source, output *ir.Module) (novel bool) {
	clear(n.kinds)
	for f := range source.Definitions() {
		for op := range f.Ops() {
			n.kinds[kindOf(op)] = true
		}
	}
	for f := range output.Definitions() {
		for op := range f.Ops() {
			kind := kindOf(op)
			if !n.kinds[kind] && n.earlier[kind]+n.counted[kind] < familiarAfter {
				n.counted[kind]++
				novel = true
			}
			n.kinds[kind] = true
		}
	}
	return novel
}

// kindOf hashes what a rewrite chooses when it writes an operation. The operands are left out, since with them a third of
// all outputs would look new.
func kindOf(op *ir.Op) hash {
	t := op.Type()
	class := uint64(t.Scalar().Kind()) << 1
	if t.IsVector() {
		class |= 1
	}
	return hash(op.Code).with(uint64(op.Pred)<<16 | class).with(uint64(op.Flags))
}

// withWritten returns the sum of two counts. Past the bound it starts afresh.
func withWritten(known, more map[hash]int) map[hash]int {
	if len(more) == 0 {
		return known
	}
	if len(known) == 0 || len(known) > maxWritten {
		return more
	}
	sum := maps.Clone(known)
	for kind, count := range more {
		sum[kind] += count
	}
	return sum
}
