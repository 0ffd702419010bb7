// Package trial decides, as cheaply as it can, which candidates of a reduction still show a failure.
//
// Its answers may be wrong in one direction: a candidate that was cut short may only be slow. The caller
// confirms the result under the full limits, and calls [Trial.Distrust] if that fails.
package trial

import (
	"context"
	"crypto/sha256"
	"iter"
	"slices"
	"sync"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// A Trial judges the candidates of one reduction. Its First method is a shrink.Test.
type Trial struct {
	examiner examiner
	jobs     int
	cleared  map[digest]bool
	// refuted counts the results that were not confirmed.
	refuted int

	// Result is the latest that is known of the failure.
	Result verdict.Result
	// Others holds a candidate for each different failure that was met, unconfirmed.
	Others []judge.Case
	// Tried counts the candidates that were judged.
	Tried int
}

type digest [sha256.Size]byte

type candidate struct {
	// place is where the candidate stands in its stream.
	place  int
	module *ir.Module
	text   []byte
	digest digest
}

// An examiner is one way of judging candidates.
type examiner interface {
	// capacity is how much work may share a process. With 0, each candidate runs alone.
	capacity(slack int) int
	// examine may be called from several goroutines.
	examine(ctx context.Context, batch []candidate, slack int) (answer, error)
	// accept is told of each winner, while no batch is running.
	accept(winner candidate, r verdict.Result)
}

// An answer is what became of a batch.
type answer struct {
	// winner is the first candidate that shows the failure, or nil.
	winner *candidate
	// result is the winner's, if the examiner learned more of it than that it fails.
	result verdict.Result
	others []judge.Case
}

func newTrial(e examiner, known verdict.Result, jobs int) *Trial {
	return &Trial{examiner: e, jobs: max(1, jobs), cleared: map[digest]bool{}, Result: known}
}

// Distrust records that a program which passed for failing does not fail. Later answers take more care.
func (t *Trial) Distrust(texts ...[]byte) {
	t.refuted++
	for _, text := range texts {
		t.cleared[sha256.Sum256(text)] = true
	}
}

// A pending batch is one that is being examined.
type pending struct {
	batch  []candidate
	done   chan struct{}
	answer answer
	err    error
}

// First returns the place of the first candidate that shows the failure, or -1. Later batches run while an
// earlier one does, but count only once it is cleared, so the answer does not depend on the number of jobs.
func (t *Trial) First(ctx context.Context, candidates iter.Seq[*ir.Module]) (int, error) {
	r, err := t.race(ctx, candidates)
	if err != nil || r.winner == nil {
		return -1, err
	}
	if r.result.Verdict != "" {
		t.Result = r.result
	}
	t.examiner.accept(*r.winner, t.Result)
	return r.winner.place, nil
}

func (t *Trial) race(ctx context.Context, candidates iter.Seq[*ir.Module]) (answer, error) {
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	var queue []*pending
	for batch := range t.batches(candidates) {
		f := &pending{batch: batch, done: make(chan struct{})}
		running.Go(func() {
			defer close(f.done)
			f.answer, f.err = t.examiner.examine(ctx, batch, t.refuted)
		})
		for queue = append(queue, f); len(queue) >= t.jobs; queue = queue[1:] {
			if t.await(queue[0]) {
				return queue[0].answer, queue[0].err
			}
		}
	}
	for _, f := range queue {
		if t.await(f) {
			return f.answer, f.err
		}
	}
	return answer{}, ctx.Err()
}

// await waits for a batch and reports whether it ends the race.
func (t *Trial) await(f *pending) bool {
	<-f.done
	if f.err != nil {
		return true
	}
	for _, other := range f.answer.others {
		if !slices.ContainsFunc(t.Others, func(s judge.Case) bool { return retest.Repeats(s.Result, other.Result) }) {
			t.Others = append(t.Others, other)
		}
	}
	for _, c := range f.batch {
		t.Tried++
		if f.answer.winner != nil && c.place == f.answer.winner.place {
			return true
		}
		t.cleared[c.digest] = true
	}
	return false
}

// batches groups the candidates that have not been seen. Batches start small and grow, since a winner tends to
// come early and the limit of a batch follows from its size.
func (t *Trial) batches(candidates iter.Seq[*ir.Module]) iter.Seq[[]candidate] {
	return func(yield func([]candidate) bool) {
		capacity := t.examiner.capacity(t.refuted)
		var batch []candidate
		seen, place, load, room := map[digest]bool{}, -1, 0, capacity/4
		flush := func() bool {
			full := batch
			batch, load, room = nil, 0, min(2*room, capacity)
			return yield(full)
		}
		for m := range candidates {
			place++
			c := candidate{place: place, module: m, text: irtext.Print(m)}
			c.digest = sha256.Sum256(c.text)
			if seen[c.digest] || t.cleared[c.digest] {
				continue
			}
			seen[c.digest] = true
			if len(batch) > 0 && (load+work(m) > room || !canShare(m)) && !flush() {
				return
			}
			batch, load = append(batch, c), load+work(m)
			if (load >= room || !canShare(m)) && !flush() {
				return
			}
		}
		if len(batch) > 0 {
			flush()
		}
	}
}

// work is what a module costs to compile, in instructions.
func work(m *ir.Module) int {
	const perFunction = 10
	n := m.Size() + len(m.Metadata) + len(m.Globals)
	for range m.Definitions() {
		n += perFunction
	}
	return n
}
