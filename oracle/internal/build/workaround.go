package build

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/internal/workaround"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

// Workaround returns words with which the compiler's own command has been seen to get through, or none. The result is the
// best that is known of the failure. Only clang, rustc and lld can be run again without touching the user's files.
func (o Outcome) Workaround(ctx context.Context, r verdict.Result, jobs int) ([]string, error) {
	if o.Stage == "" || o.Stage == Frontend || o.foreign || !o.Command.mayBeCompiler() {
		return nil, nil
	}
	e, err := newExamination(Options{Limits: o.Limits})
	if err != nil {
		return nil, err
	}
	defer e.runner.Close()
	search := workaround.For(r, o.Limits.CPU)
	search.Limit, search.Jobs = cmp.Or(o.took/2, o.Limits.CPU), jobs
	// The search scales its limits by the time of the work, which for a small file is far less than that of starting.
	var startup time.Duration
	err = e.withSession(ctx, o.Command, func(s *session) error {
		search.Compiler = s.compiler.kind
		if search.Compiler == workaround.Clang && o.inLink {
			search.Compiler = workaround.ClangLink
		}
		idle, err := s.run(ctx, s.job(s.Words[0], s.invocation()[1:].plus("--version")), time.Minute)
		startup = idle.CPU
		return err
	})
	if err != nil {
		return nil, ctx.Err()
	}
	search.Ask = func(ctx context.Context, words []string) string {
		_, output, _ := e.retry(ctx, o.Command, words, o.Limits.CPU) // a compiler that knows no such option lists none
		return output
	}
	search.Try = func(ctx context.Context, words []string, cpu time.Duration) (time.Duration, bool, error) {
		took, _, err := e.retry(ctx, o.Command, words, startup+cpu)
		return max(0, took-startup), err == nil, ctx.Err()
	}
	return search.Find(ctx)
}

var errUnfinished = errors.New("the command does not finish")

// retry runs a command with more words, and gives each of its jobs some CPU time. It returns the time of the longest, and
// all that they print.
func (e *examination) retry(ctx context.Context, c Command, words []string, cpu time.Duration) (took time.Duration, output string, err error) {
	at := len(c.Words)
	if slices.Contains(c.Words, "-cc1") {
		at-- // the source comes last
	}
	c.Words = slices.Insert(slices.Clone(c.Words), at, words...)
	err = e.withSession(ctx, c, func(s *session) error {
		jobs, err := s.jobs(ctx)
		if err != nil {
			// An option that asks for help leaves clang no job to run.
			output, _ = s.ask(ctx, s.invocation().plus(words...)...)
			return err
		}
		for _, j := range jobs {
			r, err := s.runBriefly(ctx, j, cpu)
			took, output = max(took, r.CPU), output+string(r.Stdout)+string(r.Stderr)
			if err != nil || !r.Succeeded() {
				return cmp.Or(err, errUnfinished)
			}
		}
		return nil
	})
	return took, output, err
}

// runBriefly ends a job at the first recurrence of its rewrites. If that was no cycle, only one flag is passed over.
func (s *session) runBriefly(ctx context.Context, j job, cpu time.Duration) (proc.Result, error) {
	c := s.process(j, cpu)
	c.Abort = false
	observe.Observe(&c, judge.Invocation{Watch: judge.Watch{From: ending.Startup, Quick: true}})
	return s.runner.Run(ctx, c)
}
