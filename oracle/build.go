package oracle

import (
	"context"
	"io"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/oracle/internal/build"
)

// BuildOutcome is one bug of a build, or the verdict on a build that has none. Package reduce takes it further. Its fields are:
//
//   - Command: that of the compiler that fails, or else that of the build
//   - Version string: the first line of what the compiler says of itself, or its name and its LLVM
//   - Result Result
//   - Stage string: "frontend", "opt", "llc" or "mlir-opt"; it and the fields below are empty unless a compiler fails or is slow
//   - Source string: the file whose compilation fails, the output of a link, or the program that holds a JIT
//   - Others []string: the other sources that meet the same bug
//   - Program []byte: what the stage was given, which is IR or preprocessed source, if that could be had
//   - Extension string: that of a file for the program
//   - Target string: a command that fails on the program as the build does, if one was found
//   - Limits: those under which the target fails
//   - Rerun: for a front end, the command that fails once it is given the program's file
//   - Stderr string: what the build printed as it failed
//   - Notes []string: sentences on what could not be done
type BuildOutcome = build.Outcome

// BuildOptions say how a build is run. The zero value has the default limits, and prints nothing.
type BuildOptions struct {
	Limits Limits
	// Stdin, Stdout and Stderr are those of a command that is not a single compiler.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Activity is told what is being done. It is told "" while the command's own output shows that.
	Activity func(string)
	// Notice is told at once of a compiler that fails, or that cannot be watched.
	Notice func(string)
}

func (o BuildOptions) internal() build.Options {
	return build.Options{
		Limits: judge.Limits(o.Limits.orDefault()), Stdin: o.Stdin, Stdout: o.Stdout, Stderr: o.Stderr, Activity: o.Activity, Notice: o.Notice,
	}
}

// IsBuild reports whether the words after "--" on a command line are for [CheckBuild] rather than files of IR.
func IsBuild(args []string) bool { return build.Is(args) }

// CheckBuild runs a build, and returns an outcome for each bug that its compilers meet, or a single one that is no failure.
// A single command of clang, rustc or lld has its outputs in a scratch folder. Any other command runs as it is.
func CheckBuild(ctx context.Context, args []string, o BuildOptions) ([]BuildOutcome, error) {
	return build.Examine(ctx, args, o.internal())
}

// CheckProcess is [CheckBuild] for a running process and those below it, which it leaves running.
func CheckProcess(ctx context.Context, pid int, o BuildOptions) ([]BuildOutcome, error) {
	return build.ExamineProcess(ctx, pid, o.internal())
}
