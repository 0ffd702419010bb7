package external

import (
	"sync"
	"time"
)

// pace learns from the runs that finish how long a run should take, and so when to suspect a hang.
// Overrunning costs a retry, never a finding.
type pace struct {
	mu sync.Mutex
	// start is what starting the tool costs, and perKiB what its input does.
	start, perKiB time.Duration
	learned       bool
}

const (
	// unknownPerKiB is generous even for a code generator.
	unknownPerKiB = 3 * time.Millisecond
	leastPerKiB   = 100 * time.Microsecond
	// leastLearned is the size below which starting the tool hides its pace.
	leastLearned = 16 << 10
)

func newPace(start time.Duration) *pace { return &pace{start: start, perKiB: unknownPerKiB} }

// budget returns twice the CPU time that an input should take. Each degree of slack allows four times as much.
func (p *pace) budget(input []byte, slack int) time.Duration {
	const jitter = 15 * time.Millisecond
	work := p.work(input)
	p.mu.Lock()
	defer p.mu.Unlock()
	return (2*p.start + work + jitter) << (2 * slack)
}

// work returns twice the CPU time that an input should take once the tool has started.
func (p *pace) work(input []byte) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	return 2 * p.perKiB * time.Duration(len(input)) >> 10
}

// learn follows a slow run at once and fast ones by degrees, because too short a limit is the costlier mistake.
func (p *pace) learn(input []byte, cpu time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	follow := func(old, seen time.Duration) time.Duration { return max(seen, (2*old+seen)/3) }
	if len(input) < leastLearned {
		p.start = follow(p.start, cpu)
		return
	}
	seen := max(leastPerKiB, (cpu-p.start)<<10/time.Duration(len(input)))
	if !p.learned {
		p.perKiB, p.learned = seen, true
	}
	p.perKiB = follow(p.perKiB, seen)
}

// relax takes in a run that was stopped although nothing in it hangs.
func (p *pace) relax() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.perKiB += p.perKiB / 2
}
