package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

// A job is one process of a single command, with its outputs in the scratch folder.
type job struct {
	Command
	// source is the file that it compiles, or the output of a link.
	source string
	links  bool
	// size is that of its sources, if it prints too little to show that it stands still.
	size ending.Size
	// withoutIR examines a run that has failed outside LLVM's passes, or that could not be watched.
	withoutIR func(context.Context, run) (*Outcome, error)
	// compile is set for a job of clang's compiler proper.
	compile *cc1
	// lastResort, if it is set, returns more commands to try on the IR of a stage.
	lastResort func(ctx context.Context, stage string) []lastResort
}

// suspect returns what was seen of the job.
func (j job) suspect(seen observe.Sighting, known verdict.Result) suspect {
	sus := newSuspect(seen, known)
	sus.source, sus.lastResort, sus.mayBeSlow = j.source, j.lastResort, seen.Cause != observe.Cycle
	return sus
}

// A run is how a job ended.
type run struct {
	ending.Run
	job job
	// stopped says that it was ended for what was seen in its passes, and has nothing else.
	stopped bool
	// unwatched is why its passes could not be watched, or nil.
	unwatched error
}

func (r run) finished() bool { return r.Ending == judge.Finished && !r.stopped }

// suspect returns the verdict that the run suggests.
func (r run) suspect() verdict.Result { return ending.Suspect(r.Run) }

// kind returns that verdict if it is a hang or a crash, and otherwise "".
func (r run) kind() verdict.Kind {
	if !r.Ending.IsFailure() {
		return ""
	}
	return r.suspect().Verdict
}

// refusal returns the error of a run that ended with an ordinary error, or nil.
func (r run) refusal() error {
	if r.finished() || r.kind() != "" {
		return nil
	}
	return fmt.Errorf("%s neither hangs nor crashes, but fails: %s", filepath.Base(r.job.Words[0]), r.Message)
}

func (s *session) job(program string, args arguments) job {
	return job{Command: Command{Dir: s.Dir, Env: s.Env, Words: append([]string{program}, args...)}}
}

// process returns the confined command for a job. It goes through env, so that the job's own PATH finds its program.
func (s *session) process(j job, cpu time.Duration) proc.Command {
	const keptOutput = 16 << 20
	// A compiler's name may be a link to ccache. A symbolizer takes seconds.
	quiet := []string{"CCACHE_DISABLE=1", "LLVM_DISABLE_SYMBOLIZATION=1", "LLVM_DISABLE_CRASH_REPORT=1"}
	c := proc.Command{
		Path: "env", Args: slices.Concat(j.Env, quiet, j.Words), Dir: j.Dir,
		CPU: cpu, Memory: s.Limits.Memory, Stdout: keptOutput, Stderr: keptOutput, Abort: true,
	}
	if s.Limits.Confined {
		c.Confine = &proc.Confinement{Writable: []string{s.scratch}, Children: true}
	}
	return c
}

// run runs a job for that much CPU time, or else under the session's limit.
func (s *session) run(ctx context.Context, j job, cpu time.Duration) (run, error) {
	result, err := s.runner.Run(ctx, s.process(j, cmp.Or(cpu, s.Limits.CPU)))
	if err != nil {
		return run{}, err
	}
	return s.ended(j, result)
}

var (
	// dumpEntry is a line of LLVM's stack dump that says what it was doing, and phase one of rustc's -Z time-passes.
	dumpEntry = regexp.MustCompile(`(?m)^[1-9]\d*\.\t.*`)
	phase     = regexp.MustCompile(`(?m)^time: .*\n`)
)

func (s *session) ended(j job, result proc.Result) (run, error) {
	command := toolcmd.Command{Program: filepath.Base(j.Words[0])}
	r, err := ending.Of(ending.Facts{Result: result, Command: command, MemoryLimit: s.Limits.Memory})
	r.Place = fmt.Sprint(dumpEntry.FindAllString(string(r.Stderr), -1), len(phase.FindAll(r.Stderr, -1)))
	r.Stderr = phase.ReplaceAll(r.Stderr, nil)
	return run{Run: r, job: j}, err
}

// watch is run with a survey of the job's passes. It tells of each sighting at once, and returns the last, if there is one.
func (s *session) watch(ctx context.Context, j job, sighted func(observe.Sighting)) (_ run, last *observe.Sighting, _ error) {
	// The survey must be the first to meet a limit, and must have time to take the IR, while other threads run on.
	c := s.process(j, 3*s.Limits.CPU+time.Minute)
	c.Memory += c.Memory / 4
	// A shell holds the job back until it is traced, so that even the quickest crash is seen.
	c.Path, c.Args, c.HoldInput = "/bin/sh", slices.Concat([]string{"-c", `read -r _; exec "$@"`, "sh", c.Path}, c.Args), true
	survey := s.newSurvey(ctx, observe.Job, func(seen observe.Sighting) {
		last = &seen
		sighted(seen)
	})
	var summary observe.Summary
	var failure error
	stopped := false
	c.Observe = func(p *proc.Process) {
		running, end := context.WithCancelCause(ctx)
		defer end(nil)
		survey.Attached, survey.Ended = p.SendInput, func() { end(nil) }
		survey.Refused = func(error) { p.SendInput() }
		go func() {
			if p.Await(s.Limits.CPU) {
				end(observe.ErrOutOfTime)
			}
		}()
		summary, failure = survey.Run(running, s.runner, p.ID())
		p.SendInput()
		if errors.Is(failure, proc.ErrTracerStuck) {
			p.End()
			return
		}
		stopped = last != nil && last.Cause != observe.Crash && last.Cause != observe.Long
		if stopped {
			p.End()
		} else if failure != nil && p.Await(s.Limits.CPU) || running.Err() != nil {
			p.Expire()
		}
	}
	result, err := s.runner.Run(ctx, c)
	switch {
	case err != nil:
		return run{}, nil, err
	case errors.Is(failure, proc.ErrTracerStuck):
		return run{}, nil, failure
	case stopped:
		return run{job: j, stopped: true}, last, nil
	}
	r, err := s.ended(j, result)
	r.unwatched = cmp.Or(failure, summary.Untraced)
	return r, last, err
}

// ask returns all that a quick command prints.
func (s *session) ask(ctx context.Context, words ...string) (string, error) {
	r, err := s.run(ctx, s.job(words[0], words[1:]), time.Minute)
	if err == nil && !r.finished() {
		err = errors.New(cmp.Or(strings.TrimPrefix(r.Message, "env: "), "it passed a limit"))
	}
	return string(r.Stdout) + string(r.Stderr), err
}

// judge gives the verdict on a run that did not finish.
func (s *session) judge(ctx context.Context, last run) (verdict.Result, error) {
	return ending.Judge{
		Name: filepath.Base(last.job.Words[0]), Limits: s.Limits,
		Size: func(string) ending.Size { return last.job.size },
		Rerun: func(ctx context.Context, cpu time.Duration, _ bool) (ending.Run, error) {
			again, err := s.run(ctx, last.job, cpu)
			return again.Run, err
		},
	}.Verdict(ctx, last.Run)
}

// inScratch returns a new path in the scratch folder for a file that the build would write elsewhere.
func (s *session) inScratch(file string) string {
	dir, err := os.MkdirTemp(s.scratch, "")
	if err != nil {
		dir = s.scratch // the job then says why it cannot write
	}
	return filepath.Join(dir, filepath.Base(file))
}
