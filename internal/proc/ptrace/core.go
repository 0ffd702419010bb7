package ptrace

import (
	"sync"
	"time"
)

// sharingTime is how long the tracer and a thread stay on one core, before the kernel may spread the load again.
const sharingTime = 20 * time.Millisecond

// sharing keeps the tracer on the core of a thread that traps. They never run at once, and waking an idle core takes
// several times as long as the trap itself.
type sharing struct {
	mu    sync.Mutex
	unpin func()
}

func (t *Tracee) shareCore() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.unpin == nil && !t.Unpinned {
		t.unpin = pin(t.stopped)
		time.AfterFunc(sharingTime, t.stopSharing)
	}
}

func (s *sharing) stopSharing() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.unpin != nil {
		s.unpin()
		s.unpin = nil
	}
}
