package reduce

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/fixpoint/fixpoint/internal/workaround"
	"github.com/fixpoint/fixpoint/oracle"
)

// A Build is one bug that a build meets, or the verdict on a build that meets none.
type Build struct {
	// Result is unknown if the command finishes, and slow if it only needs more time or memory.
	Result oracle.Result
	// Command is that of the compiler that fails, without its launchers, or else that of the build. Version is the compiler's.
	Command, Version string
	// Stage is "frontend", "opt", "llc" or "mlir-opt". It and the fields below are empty unless a compiler fails or is slow.
	Stage string
	// Source is the file whose compilation fails, as the command names it. Path leads to it from the current folder.
	Source, Path string
	// Others are the other sources that meet the same bug.
	Others []string
	// Program is what the stage was given: IR, or preprocessed source. It is nil if that could not be had. Extension is
	// that of a file for it.
	Program   []byte
	Extension string
	// Target fails on Program as the build does, and is for the caller to close. It is nil if nothing that reads IR does.
	Target *oracle.Target
	// Workaround has the words that [Build.FindWorkaround] has found.
	Workaround []string
	// Notes are sentences on what could not be done, such as which package is missing.
	Notes []string

	outcome oracle.BuildOutcome
}

// IsBuild reports whether the words after "--" on a command line are for [ExamineBuild] rather than files of IR.
func IsBuild(args []string) bool { return oracle.IsBuild(args) }

// ExamineBuild is [ExamineBuilds] for the first bug only. It discards what the build prints.
func ExamineBuild(ctx context.Context, args []string, limits oracle.Limits) (Build, error) {
	outcomes, err := oracle.CheckBuild(ctx, args, oracle.BuildOptions{Limits: limits})
	if err != nil {
		return Build{}, err
	}
	return newBuild(ctx, outcomes[0])
}

// ExamineBuilds runs a build, and returns each bug on which one of its compilers hangs or crashes. If there is none, it returns
// a single verdict. The arguments are a command, clang's crash reproducer script, an entry of compile_commands.json, or that file
// and any sources to choose from it. A single command of clang, rustc or lld has its outputs in a scratch folder, and any other
// runs as it is. A build that ends with an ordinary error is an error.
func ExamineBuilds(ctx context.Context, args []string, o oracle.BuildOptions) ([]Build, error) {
	outcomes, err := oracle.CheckBuild(ctx, args, o)
	if err != nil {
		return nil, err
	}
	return newBuilds(ctx, outcomes)
}

// ExamineProcess is [ExamineBuilds] for a running process and those below it, which it leaves running.
func ExamineProcess(ctx context.Context, pid int, o oracle.BuildOptions) ([]Build, error) {
	outcomes, err := oracle.CheckProcess(ctx, pid, o)
	if err != nil {
		return nil, err
	}
	return newBuilds(ctx, outcomes)
}

func newBuilds(ctx context.Context, outcomes []oracle.BuildOutcome) (builds []Build, _ error) {
	for _, o := range outcomes {
		b, err := newBuild(ctx, o)
		if err != nil {
			for _, earlier := range builds {
				earlier.Close()
			}
			return nil, err
		}
		builds = append(builds, b)
	}
	return builds, nil
}

func newBuild(ctx context.Context, o oracle.BuildOutcome) (b Build, err error) {
	b = Build{
		Result: o.Result, Command: o.Command.String(), Version: o.Version, Stage: o.Stage, Source: o.Source, Path: o.Command.Path(o.Source),
		Others: o.Others, Program: o.Program, Extension: o.Extension, Notes: o.Notes, outcome: o,
	}
	if o.Target != "" {
		b.Target, err = oracle.NewTarget(ctx, o.Target, oracle.Limits(o.Limits))
	}
	return b, err
}

// Close closes the target, if there is one.
func (b Build) Close() {
	if b.Target != nil {
		b.Target.Close()
	}
}

// FindWorkaround looks for the narrowest words with which the command of clang, rustc or lld gets through, running that many
// tries at a time. The result is the best that is known of the failure, such as that of an explanation. If it finds none,
// the words of an earlier search stay.
func (b *Build) FindWorkaround(ctx context.Context, r oracle.Result, jobs int) error {
	words, err := b.outcome.Workaround(ctx, r, jobs)
	if words != nil {
		b.Workaround = words
	}
	return err
}

// Reduce reduces the program of a build that has a target. Unless no explanation is wanted, it looks for a workaround
// meanwhile, since much of a reduction keeps only one core busy.
func (b *Build) Reduce(ctx context.Context, o Options) (Reduction, error) {
	searching, stop := context.WithCancel(ctx)
	defer stop()
	var search errgroup.Group
	if !o.NoExplain {
		search.Go(func() error { return b.FindWorkaround(searching, b.Result, o.Jobs) })
	}
	r, err := Reduce(ctx, b.Target, b.Program, o)
	if err != nil {
		stop()
	}
	o.turnTo("looking for a workaround")
	failed := search.Wait()
	// The pass that fed the slow one is only known now.
	if r.Result.Inflater != "" && failed == nil && !o.NoExplain && !workaround.IsNarrow(b.Workaround) {
		failed = b.FindWorkaround(searching, r.Result, o.Jobs)
	}
	if searching.Err() != nil {
		return r, err // what was found before is still worth keeping
	}
	return r, failed
}

// Advice returns a line on the workaround, or "" if there is none.
func (b Build) Advice() string { return advice(b.Workaround, "the command for "+b.Source) }

// Script returns an interestingness test for C-Vise, given the paths at which it and the program are saved. It returns
// nil unless the front end is at fault.
func (b Build) Script(script, program string) []byte {
	if b.Stage != "frontend" || b.Program == nil {
		return nil
	}
	return b.outcome.Script(filepath.Base(script), filepath.Base(program))
}

// String says where the build fails. For the front end, it has the stack.
func (b Build) String() string {
	if b.Stage == "" {
		return b.Command + ": " + b.Result.Describe()
	}
	text := fmt.Sprintf("%s: %s in %s of %s\n", b.Source, b.Result.Verdict, b.stage(), b.Version)
	if b.Target != nil && b.Result.Pass != "" && b.Result.Function != "" {
		text += fmt.Sprintf("It is in %s, on @%s.\n", b.Result.Pass, b.Result.Function)
	}
	if len(b.Others) > 0 {
		text += "The same bug shows in " + strings.Join(b.Others, ", ") + ".\n"
	}
	if b.Target == nil {
		text += (&Explanation{Result: b.Result, Target: b.Source, Exhibits: oracle.Exhibits{Stderr: b.outcome.Stderr}}).String()
	}
	for _, note := range b.Notes {
		text += note + "\n"
	}
	return text
}

func (b Build) stage() string {
	return map[string]string{"frontend": "the front end", "opt": "the optimizer", "llc": "the code generator", "mlir-opt": "the passes of MLIR"}[b.Stage]
}
