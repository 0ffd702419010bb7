package external

import (
	"sync"
	"time"
)

// pace learns how much CPU time a tool needs for an instruction, so that a hang in a batch is noticed early.
type pace struct {
	mu    sync.Mutex
	perOp time.Duration
}

const (
	// unknownPerOp is generous even for a code generator.
	unknownPerOp = 150 * time.Microsecond
	// slack is how many times the usual pace a batch may take. Overrunning costs a retry, never a finding.
	slack = 2
	// leastLearned is the size below which starting the tool hides its pace.
	leastLearned = 500
)

// budget returns the CPU time for a run on that many instructions.
func (p *pace) budget(size int) time.Duration {
	p.mu.Lock()
	defer p.mu.Unlock()
	perOp := p.perOp
	if perOp == 0 {
		perOp = unknownPerOp
	}
	return 2*startup + slack*perOp*time.Duration(size)
}

// learn takes in a run that finished.
func (p *pace) learn(size int, cpu time.Duration) {
	if size < leastLearned {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	seen := cpu / time.Duration(size)
	if p.perOp == 0 {
		p.perOp = seen
	}
	p.perOp = (3*p.perOp + seen) / 4
}

// relax takes in a run that was stopped although nothing in it hangs.
func (p *pace) relax() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.perOp += p.perOp / 2
}
