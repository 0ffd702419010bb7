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
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
)

// A job is one process of a build, with its outputs in the scratch folder.
type job struct {
	Command
	// saves is the folder, if any, in which it saves each module after each step.
	saves string
	// size is that of its sources, if it prints too little to show that it stands still.
	size ending.Size
}

// A run is how a job ended.
type run struct {
	ending.Run
	job job
}

func (r run) finished() bool { return r.Ending == judge.Finished }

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
	e.Place = fmt.Sprint(dumpEntry.FindAllString(string(e.Stderr), -1), len(phase.FindAll(e.Stderr, -1)), len(savedIn(j.saves)))
	e.Stderr = phase.ReplaceAll(e.Stderr, nil)
	return run{e, j}, err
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
		Name: filepath.Base(last.job.Words[0]), Limits: s.limits,
		Size: func(string) ending.Size { return last.job.size },
		Rerun: func(ctx context.Context, cpu time.Duration, _ bool) (ending.Run, error) {
			for _, file := range savedIn(last.job.saves) {
				if err := os.Remove(file.path); err != nil {
					return ending.Run{}, err
				}
			}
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
