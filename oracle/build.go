package oracle

import (
	"context"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/oracle/internal/build"
)

// BuildOutcome is what became of a build. Package reduce takes it further. Its fields are:
//
//   - Command: the command that ran, without its launchers
//   - Version string: the first line of what its compiler says of itself
//   - Result Result
//   - Stage string: "frontend", "opt" or "llc"; it and the fields below are empty unless the build fails
//   - Source string: the file whose compilation fails, or the output of a link
//   - Program []byte: what the stage was given, which is IR or preprocessed source
//   - Extension string: that of a file for the program
//   - Target string: a command that fails on the program as the build does, if one was found
//   - Limits: those under which the target fails
//   - Rerun: if there is no target, the command that should fail once it is given the program's file
//   - Stderr string: what the build printed as it failed
//   - Notes []string: sentences on what could not be done
type BuildOutcome = build.Outcome

// IsBuild reports whether the words after "--" on a command line are for [CheckBuild] rather than files of IR.
func IsBuild(args []string) bool { return build.Is(args) }

// CheckBuild runs a build under the watchdogs, with its outputs in a scratch folder, and finds the stage that fails.
func CheckBuild(ctx context.Context, args []string, limits Limits) (BuildOutcome, error) {
	commands, err := build.Read(args)
	if err != nil {
		return BuildOutcome{}, err
	}
	return build.Examine(ctx, commands, judge.Limits(limits.orDefault()))
}
