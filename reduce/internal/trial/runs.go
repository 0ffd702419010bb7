package trial

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// runs judges the candidates of a hang or a crash by bare runs of the tool.
//
// A batch is one module with a copy of the function from each candidate. The tool works through them in order,
// so one run clears all that come before the first to fail, and its stack dump names that one.
type runs struct {
	tool  judge.Tool
	known verdict.Result
	pace  *pace
	best  candidate

	// silent is set once a dump has named no function, as those of opt 16 and older never do.
	silent atomic.Bool
	// strict is set once InstCombine has ended a run for not reaching its fixpoint.
	strict atomic.Bool

	mutex sync.Mutex
	// loop holds the frames that every sample of the hang has had.
	loop    []string
	samples int
}

// logPasses makes opt print each pass and function that it starts on.
const logPasses = "-debug-pass-manager"

// mostSamples bounds the extra runs that are spent on learning which frames belong to a loop.
const mostSamples = 8

// newRuns returns nil if a bare run does not show the failure.
func newRuns(ctx context.Context, tool judge.Tool, known verdict.Result, best candidate) (*runs, error) {
	r := &runs{tool: tool, known: known, pace: newPace(tool.Profile()), best: best, loop: known.Frames}
	switch known.Verdict {
	case verdict.Hang:
		idle, err := tool.Run(ctx, judge.Invocation{Input: []byte("\n"), Discard: true})
		r.pace.finished(0, idle.CPU)
		return r, err
	case verdict.Crash:
		run, err := tool.Run(ctx, judge.Invocation{Input: best.text, Discard: true})
		if r.known = resultOf(run); err != nil || run.Ending != judge.Crashed {
			return nil, err
		}
		return r, nil
	}
	return nil, nil
}

func (r *runs) capacity() int { return r.pace.capacity }

func (r *runs) accept(winner candidate, _ verdict.Result) { r.best = winner }

func (r *runs) examine(ctx context.Context, batch []candidate, doubts int) (ruling, error) {
	var others []Sighting
	for todo := [][]candidate{batch}; len(todo) > 0; {
		group := todo[0]
		if todo = todo[1:]; len(group) == 0 {
			continue
		}
		text, count := merge(group)
		group, todo = group[:count], slices.Insert(todo, 0, group[count:])
		seen, same, err := r.observe(ctx, text, group, doubts)
		if err != nil {
			return ruling{}, err
		}
		culprit, named := candidateOf(seen.Function)
		if len(group) == 1 {
			culprit, named = 0, true
		}
		switch {
		case seen.Verdict == verdict.OK:
		case !named || culprit >= len(group):
			todo = slices.Insert(todo, 0, group[:len(group)/2], group[len(group)/2:])
		case same:
			return ruling{winner: &group[culprit], others: others}, nil
		default:
			if seen.Verdict.IsFailure() {
				others = append(others, Sighting{group[culprit].text, seen})
			}
			todo = slices.Insert(todo, 0, slices.Concat(group[:culprit], group[culprit+1:]))
		}
	}
	return ruling{others: others}, nil
}

// observe runs the tool, and reports whether it fails in the known way. A run that was cut short somewhere
// else is repeated with more patience, since the limit may have been at fault.
func (r *runs) observe(ctx context.Context, text []byte, group []candidate, doubts int) (verdict.Result, bool, error) {
	load := 0
	for _, c := range group {
		load += work(c.module)
	}
	for patience := doubts; ; patience++ {
		in := r.pace.invocation(text, load, patience, r.known.Verdict == verdict.Hang)
		run, err := r.run(ctx, in, len(group) > 1)
		if err != nil {
			return verdict.Result{}, false, err
		}
		if run.Ending == judge.Finished {
			r.pace.finished(load, run.CPU)
		}
		seen := resultOf(run)
		same, err := r.matches(ctx, seen, OverBudget(run))
		if same && OverBudget(run) {
			r.pace.counted()
		}
		if same || err != nil || seen.Verdict != verdict.Hang || patience > doubts {
			return seen, same, err
		}
	}
}

// run adapts to the two habits of opt that would spoil a batch.
func (r *runs) run(ctx context.Context, in judge.Invocation, shared bool) (judge.Execution, error) {
	tool, strict, silent := r.tool, r.strict.Load(), r.silent.Load()
	words := r.pace.profile.Words
	lone := slices.IndexFunc(words, func(word string) bool { return strings.TrimLeft(word, "-") == "passes=instcombine" })
	if strict {
		// The check for a fixpoint is a second iteration, and that may be the one to fail.
		tool = tool.With(slices.Concat(words[1:lone], []string{"-passes=instcombine<max-iterations=2;no-verify-fixpoint>"}, words[lone+1:]))
	}
	logged := in
	if silent && shared {
		logged.Extra = append(slices.Clip(in.Extra), logPasses)
	}
	run, err := tool.Run(ctx, logged)
	switch {
	case err != nil || r.pace.profile.Family != judge.Opt:
		return run, err
	case !strict && lone > 0 && run.Ending == judge.Rejected && bytes.Contains(run.Stderr, []byte("fixpoint")):
		r.strict.Store(true)
	case !silent && shared && run.Function == "" && (run.Ending == judge.OutOfTime || len(run.Frames) > 0):
		r.silent.Store(true)
	default:
		return run, nil
	}
	return r.run(ctx, in, shared)
}

func resultOf(run judge.Execution) verdict.Result {
	r := verdict.Result{Verdict: verdict.Unknown, Pass: run.Pass, Function: run.Function, Frames: run.Frames}
	switch {
	case run.Ending == judge.Finished:
		r.Verdict = verdict.OK
	case run.Ending == judge.OutOfTime || run.Ending == judge.OutOfMemory || OverBudget(run):
		r.Verdict, r.Frames = verdict.Hang, slices.DeleteFunc(slices.Clone(run.Frames), isCounterFrame)
	case run.Ending == judge.Crashed:
		r.Verdict, r.Reason = verdict.Crash, run.Message
	}
	return r
}

// matches reports whether a run failed in the known way.
//
// The top of a hang's stack is random, so a sample need only hold the frames of the loop. Those were learned from
// a few samples, which may have had more in common by chance. So before a sample is turned away, the best
// program is sampled again, and a frame that it then lacks no longer counts.
func (r *runs) matches(ctx context.Context, seen verdict.Result, atCounter bool) (bool, error) {
	if r.known.Verdict != verdict.Hang || seen.Verdict != verdict.Hang {
		return SameBug(seen, r.known), nil
	}
	if !samePass(seen.Pass, r.known.Pass) {
		return false, nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	for tries := 0; ; tries++ {
		// The counter stops a run at the head of the loop, and not at a random place inside it.
		if within(r.loop, seen.Frames) || atCounter && within(seen.Frames, r.loop) {
			return true, nil
		}
		if r.samples == mostSamples || tries == 2 {
			return false, nil
		}
		run, err := r.tool.Run(ctx, r.pace.invocation(r.best.text, work(r.best.module), 0, false))
		if err != nil {
			return false, err
		}
		r.samples, r.loop = r.samples+1, stillShared(r.loop, r.known.Pass, run)
	}
}
