package observe

import (
	"time"

	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

const (
	// firstLook is longer than nearly every pass takes on one function.
	firstLook = 200 * time.Millisecond
	// A thread is looked at once it has stayed lookFactor times as long as a copy costs, and again whenever that time has
	// tripled. So looks cost a healthy compiler a few percent of its long passes, and nothing otherwise.
	lookFactor, lookGrowth = 30, 3
	// mostBlind is how many samples in a row may show no stack. One in the linker's stubs is chance, but more are
	// in code that a JIT has made.
	mostBlind = 2
)

// A stay is a thread's time in one place.
type stay struct {
	place
	// since and spent are in the thread's CPU time. The next look is due once spent reaches due.
	since, spent, due time.Duration
	// notBefore keeps a look at a limit that has shown nothing from being repeated at once.
	notBefore time.Duration
	// memory is the process's at the start, and size is that of the program at the first look.
	memory uint64
	size   int
	blind  int
	// judged says that it has outlasted its time, and was found to be only slow.
	judged bool
}

func (s *stay) isSuspect() bool { return s.spent >= firstLook && !s.judged }

// isLong reports whether a pass has taken long enough to be worth timing alone: half a second, and ten times what the
// slowest ordinary passes take for an instruction.
func (s *stay) isLong() bool {
	const shortest, perInstruction = 500 * time.Millisecond, 500 * time.Microsecond
	return s.size > 0 && s.spent >= max(shortest, time.Duration(s.size)*perInstruction)
}

func (h *host) noteStack(thread proc.Thread, frames []ptrace.Frame) {
	p, s := placeOf(h.space, frames), h.stays[thread.ID]
	h.changeStays(func() {
		switch {
		case s != nil && len(frames) <= 1 && s.blind < mostBlind:
			s.blind++
		case p.work == notCompiling || h.Mode == Job && !p.inPasses():
			delete(h.stays, thread.ID)
		case s != nil && s.key == p.key:
			s.place, s.spent, s.blind = p, thread.CPU-s.since, 0
		default:
			h.stays[thread.ID] = &stay{place: p, since: thread.CPU, due: firstLook, memory: h.member.Memory()}
		}
		h.summary.Compiling = h.summary.Compiling || p.inPasses()
	})
}

// changeStays keeps the survey's count of suspects while change runs.
func (h *host) changeStays(change func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	count := func() (n int) {
		for _, s := range h.stays {
			if s.isSuspect() {
				n++
			}
		}
		return n
	}
	h.suspects -= count()
	change()
	h.suspects += count()
}

// lookIsDue returns what to look for: a cycle, or else whether a thread that has passed a limit is stuck.
func (h *host) lookIsDue(s *stay) (Cause, bool) {
	if s == nil || s.blind > 0 || s.spent < max(s.notBefore, min(firstLook, h.Limits.CPU)) {
		return 0, false
	}
	memory := h.member.Memory()
	// The memory of a process is put down to a pass only if no other thread is compiling.
	grown := s.inPasses() && len(h.stays) == 1 && memory > s.memory+h.Limits.Memory
	switch {
	case h.Mode != Job && grown:
		return Memory, true
	case h.Mode != Job && s.spent >= h.Patience(s.size) && (!s.judged || s.spent >= s.due):
		return Time, true
	}
	return Cycle, s.spent >= max(s.due, lookFactor*copyCost(memory))
}

// copyCost is the time that a process loses to a fork: for its page tables, and then for each page that it first writes.
func copyCost(memory uint64) time.Duration {
	const perMebibyte = 100 * time.Microsecond
	return time.Duration(memory>>20) * perMebibyte
}
