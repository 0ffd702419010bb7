package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/ianlancetaylor/demangle"

	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

const (
	// idleWait is how long a process is watched that is not seen to compile. A build starts a compiler well within that.
	idleWait = 2 * time.Second
	// othersWait is how long the rest of a tree is watched once one compiler has failed. Others in a cycle show within that.
	othersWait = 500 * time.Millisecond
)

// ExamineProcess watches a running process and those below it, and leaves them running. It returns an outcome for each bug,
// or a single one that is no failure.
func ExamineProcess(ctx context.Context, pid int, o Options) ([]Outcome, error) {
	e, err := newExamination(o)
	if err != nil {
		return nil, err
	}
	defer e.runner.Close()
	if pid <= 0 || errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
		return nil, fmt.Errorf("there is no process %d", pid)
	}
	_, err = e.runner.ReadSpace(pid)
	if err != nil {
		return nil, fmt.Errorf("process %d: %w", pid, withAdvice(err))
	}
	e.outcomes = []Outcome{{
		Command: commandOf(proc.LaunchOf(pid)),
		Result:  verdict.Result{Verdict: verdict.Unknown, Reason: "it is compiling, and keeps moving from pass to pass"},
	}}
	e.Activity(fmt.Sprintf("watching process %d", pid))
	found, summary, err := e.watchProcess(ctx, pid)
	switch {
	case err != nil:
		return nil, err
	case len(found.failing) > 0:
	case summary.Untraced != nil:
		return nil, fmt.Errorf("process %d: %w", pid, withAdvice(summary.Untraced))
	case found.slow != nil:
	case found.unresolved:
		return nil, fmt.Errorf("process %d has a compiler that stays in one place, but no copy of it ran for long enough to tell why", pid)
	case !summary.Compiling:
		return nil, e.notCompiling(ctx, pid, summary)
	}
	return e.repeatAll(ctx, found, false)
}

// watchProcess watches until a compiler has failed, or every pass that was running has ended or been judged.
func (e *examination) watchProcess(ctx context.Context, pid int) (found sightings, _ observe.Summary, _ error) {
	watching, end := context.WithCancel(ctx)
	defer end()
	var settled, unresolved atomic.Bool
	survey := e.newSurvey(ctx, observe.Guest, func(seen observe.Sighting) {
		sus := found.add(ctx, e, seen)
		if sus.known.Verdict.IsFailure() {
			e.Notice(fmt.Sprintf("%s (process %d)", describe(sus.source, sus.known), seen.Process))
			time.AfterFunc(othersWait, end)
		}
		settled.Store(settled.Load() || seen.Cause != observe.Long)
	})
	go func() {
		defer end()
		ticker := time.NewTicker(othersWait / 5)
		defer ticker.Stop()
		for start := time.Now(); watching.Err() == nil; <-ticker.C {
			summary, suspicious := survey.Progress()
			spent := time.Since(start)
			// A build that keeps meeting long passes is not followed to its end.
			const longest = 10
			overdue := spent >= longest*max(e.Limits.CPU, idleWait)
			nothingLeft := !suspicious && (!summary.Compiling || spent >= e.Limits.CPU || settled.Load())
			blind := summary.Untraced != nil && !summary.Compiling
			if overdue || blind || nothingLeft && spent >= idleWait {
				unresolved.Store(suspicious)
				return
			}
		}
	}()
	summary, err := survey.Run(watching, e.runner, pid)
	found.unresolved = unresolved.Load()
	return found, summary, cmp.Or(ctx.Err(), err)
}

// notCompiling says what a process does instead.
func (e *examination) notCompiling(ctx context.Context, pid int, summary observe.Summary) error {
	text := fmt.Sprintf("neither process %d nor any below it has LLVM's symbols", pid)
	if summary.Hosts > 0 {
		text = fmt.Sprintf("neither process %d nor any below it was seen in a pass that has a symbol, though LLVM is loaded", pid)
	}
	a, err := observe.Busiest(ctx, e.runner, pid)
	switch {
	case err != nil:
		return fmt.Errorf("process %d: %w", pid, withAdvice(err))
	case a.Process == 0:
		return errors.New(text + ", and none is running")
	}
	text += fmt.Sprintf(": %s (process %d) has run for %v", filepath.Base(a.Launch.Program), a.Process, a.CPU.Round(100*time.Millisecond))
	switch {
	case a.Call.Symbol != "":
		text += fmt.Sprintf(", and stays in %s of %s", demangle.Filter(a.Call.Symbol, demangle.NoParams), a.Call.File)
	case a.Call.File != "":
		text += fmt.Sprintf(", and stays in the function at %#x of %s, which a build with symbols would name", a.Call.Address, a.Call.File)
	}
	if a.Version != "" {
		text += "; that file holds LLVM " + a.Version
	}
	return errors.New(text)
}

// withAdvice adds what to type to the error for a process that may not be traced.
func withAdvice(err error) error {
	if !errors.Is(err, ptrace.ErrForbidden) {
		return err
	}
	scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope") // a kernel without Yama has none
	return fmt.Errorf("%w: %s", err, advice(strings.TrimSpace(string(scope)), os.Geteuid() == 0))
}

// advice takes Yama's setting, which is empty without Yama.
func advice(scope string, isRoot bool) string {
	const container = "detach any debugger, and in a container run `docker exec --privileged` or start it with `--cap-add=SYS_PTRACE`"
	switch {
	case scope == "3":
		return "Yama forbids all tracing until the machine is restarted with another kernel.yama.ptrace_scope"
	case isRoot:
		return container
	case scope == "1" || scope == "2":
		return "run this command with `sudo`, or allow tracing with `sudo sysctl kernel.yama.ptrace_scope=0`"
	}
	return "run this command as the process's owner or with `sudo`; or " + container
}
