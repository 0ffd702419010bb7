package reduce

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/fixpoint/fixpoint/oracle"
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

	outcome oracle.BuildOutcome
}

// IsBuild reports whether the words after "--" on a command line are for [ExamineBuild] rather than files of IR.
func IsBuild(args []string) bool { return oracle.IsBuild(args) }

// ExamineBuild runs a build under the watchdogs, with its outputs in a scratch folder, and finds the stage that hangs
// or crashes. The arguments are a command as a build log shows it, clang's crash reproducer script, an entry of
// compile_commands.json, or that file and any sources to choose from it. A build that ends with an ordinary error is
// an error.
func ExamineBuild(ctx context.Context, args []string, limits oracle.Limits) (Build, error) {
	o, err := oracle.CheckBuild(ctx, args, limits)
	if err != nil {
		return Build{}, err
	}
	b := Build{
		Result: o.Result, Command: o.Command.String(), Version: o.Version, Stage: o.Stage, Source: o.Source, Path: o.Command.Path(o.Source),
		Program: o.Program, Extension: o.Extension, Notes: o.Notes, outcome: o,
	}
	if o.Target != "" {
		b.Target, err = oracle.NewTarget(ctx, o.Target, oracle.Limits(o.Limits))
	}
	return b, err
}

// Script returns an interestingness test for C-Vise, given the paths at which it and the program are saved. It returns
// nil unless the front end is at fault.
func (b Build) Script(script, program string) []byte {
	if b.Stage != "frontend" {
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
	for _, note := range b.Notes {
		text += note + "\n"
	}
	return text
}

func (b Build) stage() string {
	return map[string]string{"frontend": "the front end", "opt": "the optimizer", "llc": "the code generator"}[b.Stage]
}
