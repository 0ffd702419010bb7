package reduce

import (
	"context"
	"sync"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/reduce/internal/trial"
)

// reduceAhead establishes the failure of the input and reduces it. The session is nil if there is no failure.
func reduceAhead(ctx context.Context, input state, o Options) (*session, error) {
	if tool, ok := input.failure.Target.(judge.Tool); ok && o.Known == nil && o.Order == "" {
		if s, err := reduceOnGuess(ctx, tool, input, o); s != nil {
			return s, err
		}
	}
	input, err := establish(ctx, input, o)
	if err != nil {
		return nil, err
	}
	s := newSession(input, o)
	return s, s.run(ctx)
}

// reduceOnGuess is the short way with a hang, whose verdict takes the whole time limit and several samples of a
// large program: often longer than its reduction. The reduction starts on one early sample. It counts if the input is
// still at the same place when its time is up, and if the result is a confirmed hang in a loop on that stack.
// Otherwise there is no session.
func reduceOnGuess(ctx context.Context, tool judge.Tool, input state, o Options) (*session, error) {
	const start, perInstruction = 80 * time.Millisecond, 70 * time.Microsecond
	profile := tool.Profile()
	if profile.Family == judge.Filter {
		return nil, nil
	}
	early, stuck := trial.Sample(ctx, tool, input.text, min(start+time.Duration(input.module.Size())*perInstruction, profile.Limits.CPU/2))
	if !stuck {
		return nil, nil
	}
	held := &heldProgress{show: o.report}
	early.Frames, o.Progress = nil, held.report
	input.failure.Result = early
	s := newSession(input, o)

	ctx, cancel := context.WithCancel(ctx)
	run := sync.OnceValue(func() error { return s.run(ctx) })
	var ahead sync.WaitGroup
	defer ahead.Wait()
	defer cancel()
	if s.jobs.Add(-1) > 0 {
		ahead.Go(func() { _ = run() }) // the call below gets the error
	}
	late, stuck := trial.Sample(ctx, tool, input.text, profile.Limits.CPU)
	if s.jobs.Add(1); !stuck || !trial.SameBug(early, late) || early.Function != late.Function {
		return nil, nil
	}
	held.release()
	err := run()
	best, same := &s.history[len(s.history)-1], false
	late.Pass = "" // narrowing may have changed its spelling
	best.failure.Result, same = trial.Failure{Target: best.failure.Target, Result: late}.Recognize(ctx, best.failure.Result, best.text)
	if s.flaky || !same && ctx.Err() == nil {
		return nil, nil
	}
	return s, err
}

// heldProgress keeps progress back until it is known to be progress.
type heldProgress struct {
	mutex    sync.Mutex
	show     func(Case)
	released bool
	// held is the first case and the latest.
	held []Case
}

func (p *heldProgress) report(c Case) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.released {
		p.show(c)
	} else {
		p.held = append(p.held[:min(1, len(p.held))], c)
	}
}

func (p *heldProgress) release() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, c := range p.held {
		p.show(c)
	}
	p.released = true
}
