package observe

import (
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/oracle/internal/mangled"
)

// dispatching reports whether the call that keeps running only hands out passes, functions or blocks.
func (c *calls) dispatching() bool {
	return len(c.frames) == 0 || mangled.Dispatcher.MatchString(c.t.NameAt(c.frames[0].Function))
}

// scheduling reports whether an instruction scheduler keeps running. The DAG's has no symbol in a stripped build, where
// it is known as a nameless function that CodeGenAndEmitDAG calls.
func (c *calls) scheduling() bool {
	innermost := true
	for _, frame := range c.frames {
		name := c.t.NameAt(frame.Function)
		if mangled.Scheduler.MatchString(name) || innermost && strings.HasPrefix(name, mangled.DAGEmit) {
			return true
		}
		innermost = innermost && name == ""
	}
	return false
}

// Advancing reports whether the compiler went on to other work in the last stretch: another pass, function, block
// or phase, or other instructions to schedule.
func (r *Report) Advancing() bool {
	return r.schedules || len(r.Calls) > 0 && mangled.Dispatcher.MatchString(r.Calls[0].Symbol)
}

// meetsOthers reports whether the registers keep pointing at objects that earlier samples have not shown.
// A loop that only counts, or goes over a few objects, soon runs out of them.
func (w *watcher) meetsOthers(until time.Duration) (bool, error) {
	// The first two thirds of the samples collect the objects of a loop, and the last third must still find others.
	const samples, lastSamples = 48, 16
	// The heap of a position-independent program lies above this, and most counters below it.
	const leastAddress = 1 << 32
	met, withNew := map[uint64]bool{}, 0
	for left := samples; left > 0; left-- {
		now, known := w.t.CPU(), len(met)
		_, err := w.nextEvent(now + (until-now)/time.Duration(left))
		if err != nil {
			return false, err
		}
		r := w.t.Registers
		for _, value := range []uint64{r.RAX, r.RBX, r.RCX, r.RDX, r.RSI, r.RDI, r.RBP, r.R8, r.R9, r.R12, r.R13, r.R14, r.R15} {
			if leastAddress <= value && value < r.RSP && value%8 == 0 {
				met[value] = true
			}
		}
		if left <= lastSamples && len(met) > known {
			withNew++
		}
	}
	return 2*withNew >= lastSamples, nil
}
