package observe

import (
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

const (
	// mostPasses bounds how often one instruction is passed before the registers recur.
	mostPasses = 1024
	// mostDigests bounds how often all memory is read in one look, and largestDigest how much that may be.
	mostDigests, largestDigest = 4, 512 << 20
)

// standsStill reports whether the process comes back to the very same registers and memory. That proves a loop
// endless, even one that rewrites nothing.
func (w *watcher) standsStill(until time.Duration) (bool, error) {
	anchor := w.calls.place()
	if anchor == 0 {
		return false, nil
	}
	if err := w.t.Break(anchor); err != nil {
		return false, err
	}
	same, err := w.recursAt(anchor, max(until, w.t.CPU()+shortestLook))
	if err == nil && !w.calls.breaksAt(anchor) {
		err = w.t.Clear(anchor)
	}
	return same, err
}

func (w *watcher) recursAt(anchor uint64, until time.Duration) (bool, error) {
	// Registers rarely recur in work that advances, so memory is read only once they have.
	var first ptrace.Registers
	var digests []uint64
	for passes, most := 0, min(mostPasses, w.affordable()); passes < most && len(digests) < mostDigests; {
		address, err := w.t.Next(until)
		if err != nil || address == 0 {
			return false, err
		}
		if address != anchor {
			if err := w.calls.reached(address); err != nil {
				return false, err
			}
			continue
		}
		if passes++; first.RIP == 0 {
			first = w.t.Registers
		} else if w.t.Registers == first {
			digest, ok := w.t.Digest(largestDigest)
			if !ok || slices.Contains(digests, digest) {
				return ok, nil
			}
			passes, digests = 0, append(digests, digest)
		}
	}
	return false, nil
}
