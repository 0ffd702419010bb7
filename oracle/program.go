package oracle

import (
	"context"
	"errors"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/oracle/internal/build"
	"github.com/fixpoint/fixpoint/oracle/internal/rebuild"
)

// ProgramOptions say how to run a program, and what to compare it with. Its fields are:
//
//   - Run string: a line for the shell, which is run in the build's folder
//   - Baseline string: a compiler with any further flags; if it is empty, the reference is the build without optimization
//   - Jobs int: how many files may be compiled at once
//   - Activity func(string): if it is set, it is told what is being done
type ProgramOptions = rebuild.Options

// ProgramOutcome is what was learned about a whole program. Package reduce takes it further. Its fields are:
//
//   - Result Result: ok, a miscompile that the only suspect shows, or unknown
//   - Command: the build, without its launchers
//   - Version string: the first line of what its compiler says of itself
//   - Expected, Actual string: what the reference and the build did, where they differ
//   - Undefined *Undefined: set if the program is at fault; the fields below are then empty
//   - Source string: the file that goes wrong, or the output of a link with LTO
//   - Stage string: "opt" or "llc"
//   - Pass, Function string: the first pass after which the program misbehaves, and the function that it worked on
//   - Before, After []byte: the module that the pass was given, and the IR or the assembly that became of it
//   - HiddenBy []string: the flags, such as -fwrapv, under which the program behaves
//   - Workaround []string: words with which the build was seen to give a program that behaves
//   - Suspects []Suspect: the programs on which a witness was sought, or only the one that has it
//   - Notes []string: sentences on what could not be done
type ProgramOutcome = rebuild.Outcome

// Undefined is undefined behaviour that a run of a program was seen to have. Its fields are:
//
//   - What string
//   - File string: empty if no place is known
//   - Line int
//   - FoundBy string: a sanitizer, or the interpreter
type Undefined = rebuild.Undefined

// A Suspect is a part of a program, with a command that does to it what the build did. Its fields are:
//
//   - Target string
//   - Program []byte
type Suspect = rebuild.Suspect

// CheckProgram builds a program with one command of clang or rustc, in a scratch folder, and runs it and its reference.
// If they differ, it looks for undefined behaviour, and then for the file, the pass and a witness. The limits are
// those of each run of the program.
func CheckProgram(ctx context.Context, args []string, limits Limits, options ProgramOptions) (ProgramOutcome, error) {
	commands, err := build.Read(args)
	if err != nil {
		return ProgramOutcome{}, err
	}
	if len(commands) != 1 {
		return ProgramOutcome{}, errors.New("--run needs one command of clang or rustc that builds the whole program")
	}
	return rebuild.Examine(ctx, commands[0], judge.Limits(limits.orDefault()), options)
}
