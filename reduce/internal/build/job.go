package build

import (
	"bytes"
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

	"github.com/dustin/go-humanize"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// A job is one process of a build, with its outputs in the scratch folder.
type job struct {
	Command
	// saves is the folder, if any, in which it saves each module after each step.
	saves string
}

// A run is how a job ended.
type run struct {
	judge.Execution
	job job
	// place says how far it came. It is the same for two runs that were stopped in one step.
	place string
}

func (r run) finished() bool { return r.Ending == judge.Finished }

// kind returns the verdict that the run suggests, or "" for one that neither hung nor crashed.
func (r run) kind() verdict.Kind {
	switch r.Ending {
	case judge.Crashed:
		return verdict.Crash
	case judge.OutOfTime, judge.OutOfMemory:
		return verdict.Hang
	}
	return ""
}

// refusal returns the error of a run that ended with an ordinary error, or nil.
func (r run) refusal() error {
	if r.finished() || r.kind() != "" {
		return nil
	}
	return fmt.Errorf("%s neither hangs nor crashes, but fails: %s", filepath.Base(r.job.Words[0]), r.Message)
}

func (s *session) job(program string, args arguments) job {
	return job{Command: Command{s.Dir, s.Env, append([]string{program}, args...)}}
}

var (
	// dumpEntry is a line of LLVM's stack dump that says what it was doing, and phase one of rustc's -Z time-passes.
	dumpEntry = regexp.MustCompile(`(?m)^[1-9]\d*\.\t.*`)
	phase     = regexp.MustCompile(`(?m)^time: .*\n`)
)

// run runs a job for that much CPU time, or else under the session's limit.
func (s *session) run(ctx context.Context, j job, cpu time.Duration) (run, error) {
	// A compiler's name may be a link to ccache.
	words := slices.Concat(j.Env, []string{"CCACHE_DISABLE=1"}, j.Words)
	e, err := s.launcher.Run(ctx, judge.Invocation{Extra: words, CPU: cpu, Dump: true, Dir: j.Dir, Writable: s.scratch})
	// clang also calls errors fatal that are the user's, such as too many others.
	if e.Ending == judge.Crashed && !bytes.Contains(e.Stderr, []byte("Stack dump")) && bytes.Contains(e.Stderr, []byte("fatal error: "+e.Message)) {
		e.Ending = judge.Rejected
	}
	place := fmt.Sprint(dumpEntry.FindAllString(string(e.Stderr), -1), len(phase.FindAll(e.Stderr, -1)), len(savedIn(j.saves)))
	e.Stderr = phase.ReplaceAll(e.Stderr, nil)
	return run{e, j, place}, err
}

// ask returns all that a quick command prints.
func (s *session) ask(ctx context.Context, words ...string) (string, error) {
	r, err := s.run(ctx, s.job(words[0], words[1:]), time.Minute)
	if err == nil && !r.finished() {
		err = errors.New(cmp.Or(strings.TrimPrefix(r.Message, "env: "), "it passed a limit"))
	}
	return string(r.Stdout) + string(r.Stderr), err
}

// judge gives the verdict on a run that did not finish. A large build may only need more time, so it hangs only if it
// was in the same step at half the time.
func (s *session) judge(ctx context.Context, last run) (verdict.Result, error) {
	result := verdict.Result{Verdict: last.kind(), Reason: last.Message, Pass: last.Pass, Function: last.Function, Frames: last.Frames}
	if result.Verdict == verdict.Crash {
		return result, nil
	}
	for _, file := range savedIn(last.job.saves) {
		if err := os.Remove(file.path); err != nil {
			return result, err
		}
	}
	early, err := s.run(ctx, last.job, min(last.CPU, s.limits.CPU)/2)
	limit, flag := s.limits.CPU.String()+" of CPU time", "--timeout"
	result.Evidence, result.Reason = verdict.Timeout, "still running after "+limit
	if last.Ending == judge.OutOfMemory {
		limit, flag = humanize.IBytes(s.limits.Memory)+" of memory", "--memory"
		result.Evidence, result.Reason = verdict.Growth, "memory grew to the limit of "+humanize.IBytes(s.limits.Memory)
	}
	if early.kind() != verdict.Hang || early.place != last.place {
		return verdict.Result{Verdict: verdict.Slow, Reason: fmt.Sprintf("it used up %s while it was still making progress: raise %s", limit, flag)}, err
	}
	if len(early.Frames) > 0 {
		result.Frames = slices.DeleteFunc(slices.Clone(last.Frames), func(f string) bool { return !slices.Contains(early.Frames, f) })
	}
	return result, err
}

// inScratch returns a new path in the scratch folder for a file that the build would write elsewhere.
func (s *session) inScratch(file string) string {
	dir, err := os.MkdirTemp(s.scratch, "")
	if err != nil {
		dir = s.scratch // the job then says why it cannot write
	}
	return filepath.Join(dir, filepath.Base(file))
}
