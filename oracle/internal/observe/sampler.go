package observe

import (
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

// A Sample is where a compiler was at one moment.
type Sample struct {
	// CPU is the time since the sample before it.
	CPU time.Duration
	// Logged is how many bytes the compiler had written to its standard error.
	Logged int64
	// Symbols names the functions on the stack that have a name, the innermost first. It is empty without a tracer.
	Symbols []string
}

const (
	// shortestInterval is some twenty times what a sample costs the compiler.
	shortestInterval = time.Millisecond
	// samplesPerDoubling bounds the samples of a long run, whose intervals grow with it.
	samplesPerDoubling = 100
	// sampledFrames reaches past most recursions to the pass that started them.
	sampledFrames = 2048
)

// Sampler collects the samples of one run.
type Sampler struct {
	mu      sync.Mutex
	samples []Sample
	last    time.Duration
}

// Watch arranges for a command to be sampled from some CPU time on.
func (s *Sampler) Watch(c *proc.Command, from time.Duration) {
	s.last = from
	c.Observe = func(p *proc.Process) {
		if !p.Await(from) {
			return
		}
		err := p.Attach(func(t *ptrace.Tracee) error { return s.trace(p, t) })
		for errors.Is(err, ptrace.ErrCannotTrace) {
			next := s.next()
			if !p.Await(next) {
				return
			}
			s.add(next, Sample{Logged: p.Logged()})
		}
	}
}

func (s *Sampler) trace(p *proc.Process, t *ptrace.Tracee) error {
	names := map[uint64]string{}
	for {
		_, err := t.Next(s.next())
		if err != nil {
			return err
		}
		var sample Sample
		frames := t.Stack(sampledFrames)
		for _, frame := range frames {
			name, known := names[frame.Function]
			if !known {
				name = t.NameAt(frame.Function)
				names[frame.Function] = name
			}
			if name != "" && (len(sample.Symbols) == 0 || sample.Symbols[len(sample.Symbols)-1] != name) {
				sample.Symbols = append(sample.Symbols, name)
			}
		}
		sample.Logged = p.Logged() // by now its last line has been read
		s.add(t.CPU(), sample)
	}
}

func (s *Sampler) next() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.last + max(shortestInterval, s.last/samplesPerDoubling)
}

func (s *Sampler) add(now time.Duration, sample Sample) {
	s.mu.Lock()
	defer s.mu.Unlock()
	sample.CPU, s.last = now-s.last, now
	s.samples = append(s.samples, sample)
}

// Samples returns those taken so far.
func (s *Sampler) Samples() []Sample {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.samples)
}
