package observe

import (
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

const (
	// mostPasses bounds how often one instruction is passed before the registers recur. That many stops take 20 ms.
	mostPasses = 1024
	// mostDigests bounds how often all memory is read in one look, and largestDigest how much that may be. Together
	// they take about a second.
	mostDigests, largestDigest = 4, 512 << 20
)

// standsStill reports whether the process comes back to the very same registers and memory. That proves a loop
// endless, even one that rewrites nothing.
func (w *watcher) standsStill(until time.Duration) (same bool, err error) {
	// Registers rarely recur in work that advances, so memory is read only once they have.
	var first ptrace.Registers
	var digests []uint64
	passes, most := 0, min(mostPasses, w.affordable())
	err = w.eachPass(until, func() bool {
		passes++
		if first.RIP == 0 {
			first = w.t.Registers
		} else if w.t.Registers == first {
			digest, ok := w.t.Digest(largestDigest)
			same = ok && slices.Contains(digests, digest)
			if same || !ok {
				return false
			}
			passes, digests = 0, append(digests, digest)
		}
		return passes < most && len(digests) < mostDigests
	})
	return same, err
}

// eachPass calls f, while it returns true, each time that the call which keeps running comes by where it is now.
func (w *watcher) eachPass(until time.Duration, f func() bool) error {
	anchor := w.calls.place()
	if anchor == 0 {
		return nil
	}
	until = max(until, w.t.CPU()+shortestLook)
	err := w.t.Break(anchor)
	for more := true; more && err == nil; {
		var address uint64
		address, err = w.t.Next(until)
		switch address {
		case anchor:
			more = f()
		case 0:
			more = false
		default:
			err = w.calls.reached(address)
		}
	}
	if err != nil || w.calls.breaksAt(anchor) {
		return err
	}
	return w.t.Clear(anchor)
}
