// Package build finds the compilers that hang or crash in a build, a JIT or a running process. It takes the IR out of each,
// and looks for a command of opt, llc or mlir-opt that fails on it in the same way.
//
// A single command of clang, rustc or lld runs confined, with its outputs in a scratch folder. Each of these has a file.
// Any other command runs as the user would run it.
package build

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// The stages. All but the first are named for the tools that repeat them.
const (
	Frontend = "frontend"
	Opt      = toolcmd.Opt
	Llc      = toolcmd.Llc
	MLIROpt  = toolcmd.MLIROpt
)

// Outcome is one bug of a build, or the verdict on a build that has none. Without a stage it has only Command, Version,
// Result and Notes.
type Outcome struct {
	// Command is that of the compiler that fails, or else that of the build.
	Command Command
	// Version is the first line of what the compiler says of itself, or its name and its LLVM.
	Version string
	Result  verdict.Result
	Stage   string
	// Source is the file whose compilation fails, the output of a link, or the program that holds a JIT.
	Source string
	// Others are the other sources that meet the same bug.
	Others []string
	// Program is what the stage was given: IR, or preprocessed source. Extension is that of a file for it.
	Program   []byte
	Extension string
	// Target is a command that fails on Program as the build does, under Limits. It is empty if nothing that reads IR does.
	Target string
	Limits judge.Limits
	// Rerun, for a front end, is the command that fails once it is given the program's file.
	Rerun Command
	// Stderr is what the build printed as it failed.
	Stderr string
	Notes  []string

	// inLink says that a job after the compilation fails. took is the CPU time of one that is slow but finishes.
	inLink bool
	took   time.Duration
	// foreign says that the command is another user's, and is never run.
	foreign bool
}

func (o *Outcome) note(format string, args ...any) {
	note := fmt.Sprintf(format, args...)
	if !slices.Contains(o.Notes, note) {
		o.Notes = append(o.Notes, note)
	}
}

// Options say how a build is run.
type Options struct {
	Limits judge.Limits
	// Stdin, Stdout and Stderr are those of a command that is not a single compiler. They may be nil.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Activity, if it is set, is told what is being done. It is told "" while the command's own output shows that.
	Activity func(string)
	// Notice, if it is set, is told at once of a compiler that fails, or that cannot be watched.
	Notice func(string)
}

// An examination holds what the runs for one build share.
type examination struct {
	Options
	runner *proc.Runner
	// outcomes has one for each bug.
	outcomes []Outcome
	// banners has the answers to --version, by the way in which the program is run.
	banners map[string]string
	mu      sync.Mutex
}

func newExamination(o Options) (*examination, error) {
	runner, err := proc.NewRunner()
	if err != nil {
		return nil, err
	}
	// Options that were copied from the build must not make opt write into the user's tree either.
	o.Limits.Confined = runner.CanConfine() == nil
	if o.Activity == nil {
		o.Activity = func(string) {}
	}
	if o.Notice == nil {
		o.Notice = func(string) {}
	}
	return &examination{Options: o, runner: runner, banners: map[string]string{}}, nil
}

// Examine runs the build that some arguments stand for, as [Read] takes them, or else the command that they are. It returns
// an outcome for each bug, or a single one that is no failure.
func Examine(ctx context.Context, args []string, o Options) ([]Outcome, error) {
	e, err := newExamination(o)
	if err != nil {
		return nil, err
	}
	defer e.runner.Close()
	commands, err := Read(args)
	if !isRecord(args) && !e.isSingle(ctx, args, commands) {
		return e.examineCommand(ctx, asTyped(args))
	}
	if err != nil {
		return nil, err
	}
	return e.examineEach(ctx, commands)
}

// add keeps an outcome, unless it is a bug that is already known.
func (e *examination) add(o Outcome) {
	o.Result = verdict.Signed(o.Result)
	for i, known := range e.outcomes {
		if o.Result.Verdict.IsFailure() && retest.Repeats(known.Result, o.Result) {
			e.outcomes[i].Others = slices.Concat(known.Others, []string{o.Source}, o.Others)
			e.outcomes[i].tidyOthers()
			return
		}
	}
	o.tidyOthers()
	e.outcomes = append(e.outcomes, o)
}

func (o *Outcome) tidyOthers() {
	slices.Sort(o.Others)
	o.Others = slices.DeleteFunc(slices.Compact(o.Others), func(source string) bool { return source == o.Source })
}

// failures returns the outcomes that are bugs.
func (e *examination) failures() []Outcome {
	return slices.DeleteFunc(slices.Clone(e.outcomes), func(o Outcome) bool { return !o.Result.Verdict.IsFailure() })
}

// gravest returns the failures, or else the first outcome that is slow, or else the last.
func (e *examination) gravest() []Outcome {
	failures := e.failures()
	if len(failures) > 0 {
		return failures
	}
	i := slices.IndexFunc(e.outcomes, func(o Outcome) bool { return o.Result.Verdict == verdict.Slow })
	if i >= 0 {
		return e.outcomes[i : i+1]
	}
	return e.outcomes[len(e.outcomes)-1:]
}

// compiles is the result of a build in which nothing fails.
func compiles() verdict.Result {
	return verdict.Result{Verdict: verdict.Unknown, Reason: "it compiles, but behaviour was not checked"}
}
