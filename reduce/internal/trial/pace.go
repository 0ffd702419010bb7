package trial

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
)

// pace learns from the runs that finish how long a run should take, and so when to give one up.
type pace struct {
	profile judge.Profile
	// capacity is the work that takes about as long as starting the tool.
	capacity int
	// visits is a generous count of the combiner's steps for one instruction.
	visits int

	mutex sync.Mutex
	// start is what starting the tool seems to cost, judging by recent runs.
	start time.Duration
	// counts says that the loop has been seen to spend the step budget, which makes the clock a mere backstop.
	counts bool
}

func newPace(profile judge.Profile) *pace {
	p := &pace{profile: profile}
	switch profile.Family {
	case judge.Opt:
		p.capacity, p.visits = 2400, 10
	case judge.Llc:
		p.capacity, p.visits = 800, 50
	}
	return p
}

// starts returns the expected cost of a run as a multiple of the cost of starting.
func (p *pace) starts(load int) float64 { return 1 + float64(load)/float64(max(p.capacity, 800)) }

// finished follows a slow run at once and fast ones by degrees, because too short a limit is the costlier mistake.
func (p *pace) finished(load int, cpu time.Duration) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	start := time.Duration(float64(cpu) / p.starts(load))
	p.start = max(start, (2*p.start+start)/3)
}

func (p *pace) counted() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.counts = true
}

// invocation returns a run that is cut short once it is far past its expected cost. Each degree of patience
// allows four times as much.
func (p *pace) invocation(text []byte, load, patience int, budgeted bool) judge.Invocation {
	const margin, slack, spareVisits = 2, 15 * time.Millisecond, 2000
	p.mutex.Lock()
	defer p.mutex.Unlock()
	in := judge.Invocation{Input: text, Dump: true, Discard: true}
	if budgeted && patience == 0 && p.profile.Counter != "" {
		in.Extra = StopAfter(p.profile.Counter, spareVisits+load*p.visits)
		if p.counts {
			patience++
		}
	}
	if p.start == 0 {
		return in // no run has finished yet
	}
	limit := (time.Duration(margin*p.starts(load)*float64(p.start)) + slack) << (2 * patience)
	in.CPU = min(limit, p.profile.Limits.CPU)
	return in
}

// StopAfter returns the options that make a tool trap, and so dump its stack, once a counter has been passed so often.
func StopAfter(counter string, visits int) []string {
	return []string{fmt.Sprintf("-debug-counter=%s=0-%d", counter, visits), "-debug-counter-break-on-last"}
}

// OverBudget reports whether a run ended at the trap that StopAfter sets.
func OverBudget(run judge.Execution) bool {
	return run.Ending == judge.Crashed && bytes.Contains(run.Stderr, []byte(counterFrame))
}

const counterFrame = "DebugCounter::shouldExecute"

func isCounterFrame(frame string) bool { return strings.Contains(frame, counterFrame) }
