package combine

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// The watchdog's limits. A function of n operations is allowed base + n*factor.
const (
	// Rewrites before states are compared at all. Few functions need more than one for each operation.
	quietBase, quietFactor = 32, 4
	// Operations, beyond which the verdict is growth.
	sizeBase, sizeFactor = 512, 8
	// Rewrites, beyond which the driver gives up on a function that neither repeats nor grows.
	stepBase, stepFactor = 4096, 64
	// Operations that may be encoded while looking for one saved state, so that large functions stay linear.
	compareBase, compareFactor = 1 << 12, 16
	// recentRules is how many of the last rewrites are reported where there is no period.
	recentRules = 64
)

// watchdog looks for a repeated state by Brent's method: it saves one state, compares later ones with it,
// and saves a new one after twice as long. States are compared whole, so a repeat is a proof.
type watchdog struct {
	size, rewrites int
	// since lists the rules fired after the saved state; window is how long it may get.
	since   []string
	window  int
	budget  int
	summary summary
	saved   []byte
	current []byte
}

// summary is a cheap part of the state, which mostly saves encoding the rest.
type summary struct {
	rule                  string
	live, waiting, unseen int
	// constants is the sum of the next operation's constants, which is all that changes in a loop that counts.
	constants uint64
}

func summarize(rule string, work *worklist) summary {
	s := summary{rule: rule, live: work.live, waiting: work.waiting, unseen: work.unseen}
	if len(work.stack) > 0 {
		for _, arg := range work.stack[len(work.stack)-1].Args {
			arg.Walk(func(v *ir.Value) { s.constants += v.Bits })
		}
	}
	return s
}

func (w *watchdog) reset(size int) {
	*w = watchdog{size: size, since: w.since[:0], saved: w.saved, current: w.current}
}

// alert reports whether there have been more rewrites than most functions need.
func (w *watchdog) alert() bool { return w.rewrites > quietBase+quietFactor*w.size }

// step is told of each rewrite, and returns a loop once there is one.
func (w *watchdog) step(rule string, f *ir.Func, work *worklist) *pass.Loop {
	w.rewrites++
	if !w.alert() {
		return nil
	}
	w.since = append(w.since, rule)
	now := summarize(rule, work)
	if now == w.summary && w.budget > 0 {
		w.budget -= work.live
		w.current = appendState(w.current[:0], f, work)
		if bytes.Equal(w.current, w.saved) {
			return &pass.Loop{Evidence: verdict.Cycle, Rules: slices.Clone(w.since)}
		}
	}
	if len(w.since) >= recentRules {
		recent := w.since[len(w.since)-recentRules:]
		if work.live > sizeBase+sizeFactor*w.size {
			return &pass.Loop{Evidence: verdict.Growth, Rules: slices.Clone(recent)}
		}
		if w.rewrites > stepBase+stepFactor*w.size {
			return &pass.Loop{Evidence: verdict.Timeout, Rules: slices.Clone(recent)}
		}
	}
	if len(w.since) > w.window {
		w.summary, w.saved = now, appendState(w.saved[:0], f, work)
		w.since, w.window, w.budget = w.since[:0], 2*w.window+recentRules/2, compareBase+compareFactor*w.size
	}
	return nil
}

// appendState encodes all that the driver's future depends on: the function, the order of the ranks and
// the worklist. Operations are named by their place in the function.
func appendState(b []byte, f *ir.Func, work *worklist) []byte {
	ops := slices.Collect(f.Ops())
	place := make(map[*ir.Op]uint64, len(ops))
	for i, op := range ops {
		place[op] = uint64(i)
	}
	ops = slices.DeleteFunc(ops, func(op *ir.Op) bool { return !work.knows(op) })
	work.sortByRank(ops)
	b = f.AppendKey(b)
	for _, op := range append(ops, work.stack...) {
		if op.Block() != nil {
			b = binary.AppendUvarint(b, place[op])
		}
	}
	return b
}
