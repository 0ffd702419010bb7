package reduce

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/fixpoint/fixpoint/oracle"
	"github.com/fixpoint/fixpoint/reduce/internal/build"
)

// A Build is what became of a command of clang, rustc or lld.
type Build struct {
	// Result is unknown if the command finishes, and slow if it only needs more time or memory.
	Result oracle.Result
	// Command is the one that was run, without its launchers. Version is that of its compiler.
	Command, Version string
	// Stage is "frontend", "opt" or "llc". It and the fields below are empty unless the command hangs or crashes.
	Stage string
	// Source is the file whose compilation fails, as the command names it. Path leads to it from the current folder.
	Source, Path string
	// Program is what the stage was given: IR, or preprocessed source. Extension is that of a file for it.
	Program   []byte
	Extension string
	// Target fails on Program as the build does, and is for the caller to close. It is nil if nothing that reads IR does.
	Target *oracle.Target
	// Notes are sentences on what could not be done, such as which package is missing.
	Notes []string

	outcome build.Outcome
}

// IsBuild reports whether the arguments of a command line are for [ExamineBuild] rather than files of IR.
func IsBuild(args []string) bool { return build.Is(args) }

// ExamineBuild runs a build under the watchdogs, with its outputs in a scratch folder, and finds the stage that hangs
// or crashes. The arguments are a command as a build log shows it, clang's crash reproducer script, an entry of
// compile_commands.json, or that file and any sources to choose from it. A build that ends with an ordinary error is
// an error.
func ExamineBuild(ctx context.Context, args []string, limits oracle.Limits) (Build, error) {
	commands, err := build.Read(args)
	if err != nil {
		return Build{}, err
	}
	o, err := build.Examine(ctx, commands, limits)
	if err != nil {
		return Build{}, err
	}
	return Build{o.Result, o.Command.String(), o.Version, o.Stage, o.Source, o.Command.Path(o.Source), o.Program, o.Extension, o.Target, o.Notes, o}, nil
}

// Script returns an interestingness test for C-Vise, given the paths at which it and the program are saved. It returns
// nil unless the front end is at fault.
func (b Build) Script(script, program string) []byte {
	if b.Stage != build.Frontend {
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
	if b.Target == nil {
		text += (&Explanation{Result: b.Result, Target: b.Source, Exhibits: oracle.Exhibits{Stderr: b.outcome.Stderr}}).String()
	}
	return text + strings.Join(append(b.Notes[:len(b.Notes):len(b.Notes)], ""), "\n")
}

func (b Build) stage() string {
	return map[string]string{build.Frontend: "the front end", build.Opt: "the optimizer", build.Llc: "the code generator"}[b.Stage]
}
