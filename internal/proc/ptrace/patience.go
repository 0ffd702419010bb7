package ptrace

import (
	"errors"
	"sync/atomic"
	"time"
)

// ErrHeldTooLong is what reads and calls fail with once the tracer has kept the process waiting for too long.
var ErrHeldTooLong = errors.New("the tracer has kept the process stopped for too long")

// patience is the tracer's own watchdog. The other watchdogs count the CPU time of the process, and so never end one
// that its tracer keeps stopped.
type patience struct {
	// waiting says that the tracer waits for the process, and turns counts how often it has begun to.
	waiting atomic.Bool
	turns   atomic.Int64
	overdue atomic.Bool
}

// checksPerLimit is how often the watchdog looks within its limit. It counts its looks and not the clock, so time in
// which Fixpoint is suspended adds nothing.
const checksPerLimit = 20

// guard makes the tracee's methods fail once one stop has lasted for limit, which ends any walk of its memory. If the stop
// lasts for half as long again, the tracer is stuck in code of its own, and guard calls stuck. It returns when done closes.
func (p *patience) guard(limit time.Duration, done <-chan struct{}, stuck func()) {
	ticker := time.NewTicker(limit / checksPerLimit)
	defer ticker.Stop()
	var turns int64
	for checks := 0; checks < checksPerLimit+checksPerLimit/2; checks++ {
		select {
		case <-done:
			return
		case <-ticker.C:
		}
		now := p.turns.Load()
		if now != turns || p.waiting.Load() {
			turns, checks = now, 0
		}
		p.overdue.Store(checks >= checksPerLimit)
	}
	stuck()
}

// guarded calls f under the watchdog.
func (t *Tracee) guarded(w Watchdog, f func(*Tracee) error) error {
	done := make(chan struct{})
	defer close(done)
	defer t.stopSharing()
	go t.guard(w.Limit, done, w.Stuck)
	return f(t)
}

// Aside calls f, which works on another process and has a watchdog of its own. The stopped thread runs on meanwhile,
// unless it is to stay stopped.
func (t *Tracee) Aside(stay bool, f func()) error {
	if !stay {
		err := t.resume()
		if err != nil {
			return err
		}
	}
	t.stopSharing()
	t.waiting.Store(true)
	defer t.waiting.Store(false)
	f()
	return nil
}

// awaitRunning is nextStop for a process that has been let go, which the tracer is not keeping waiting.
func (t *Tracee) awaitRunning() (stop, error) {
	t.turns.Add(1)
	t.waiting.Store(true)
	defer t.waiting.Store(false)
	return t.nextStop()
}
