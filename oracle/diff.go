package oracle

import (
	"context"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle/internal/diff"
)

// DiffOptions say which two ways of compiling are compared. The fields are:
//
//   - Target, Baseline string: the commands; the baseline is by default the target's
//   - Lit bool: the RUN lines of each file give the commands instead, and run confined
//   - Bin, BaselineBin string: the folders in which each side finds its programs, in place of PATH
//   - Orders []string: the baseline's worklist order and the target's, or none
//   - Jobs int: how many files are compiled at once
//   - Progress func(done, files int): if set, it is called after each file
type DiffOptions = diff.Options

// Differ compares two ways of compiling. Its method Files(ctx, paths) takes files and folders and returns a
// [DiffReport], and Close removes its temporary files.
type Differ = diff.Differ

// NewDiffer checks the options, and the commands if they name any.
func NewDiffer(ctx context.Context, o DiffOptions, limits Limits) (*Differ, error) {
	limits.Confined = limits.Confined || o.Lit
	return diff.New(ctx, o, limits.orDefault().CPU, func(ctx context.Context, c toolcmd.Command) (judge.Target, error) {
		return open(ctx, c, limits)
	})
}

// DiffReport is what a [Differ] found. Its fields are:
//
//   - Files, Runs int: how many files were read, and how many commands were run both ways
//   - Functions []FunctionDiff: one for each function under each command, in the order of the files
//   - Skipped []SkippedTest
//   - Compared int: how many changed functions had their behaviour held against their source
//
// Its method Groups returns a [DiffGroup] for each cause, new failures first and regressions next.
type DiffReport = diff.Report

// DiffGroup holds the functions that change or fail in the same way. Its fields are:
//
//   - Status Status
//   - New bool
//   - Cause string
//   - Functions []FunctionDiff: the gravest first
type DiffGroup = diff.Group

// GraverDiff is for sorting functions: new failures come first, and then the regressions, the worst first.
func GraverDiff(a, b FunctionDiff) int { return diff.Graver(a, b) }

// FunctionDiff is what becomes of one function under one command. Its fields are:
//
//   - File, Part string: the file, and the part of it if it is split
//   - Line int: where the RUN line is, or 0
//   - Function string: empty for what is outside all functions, or for the whole program
//   - Status Status
//   - New bool: the status is a failure or a refusal, and the baseline does not fail in that way
//   - Reason string: why it is unknown, or how it fails
//   - Cause string: the same for all functions that change or fail in the same way
//   - Command, Order, Baseline, BaselineOrder string: how each side compiles it
//   - Before, After *Code: what each side made of it, if that differs
//   - Failure *Result: the target's, or the baseline's if only that fails
//
// For a function that changed, its method Growth returns by how many instructions and cycles it grew, Costs spells
// those, Diff returns a unified diff, and Source the function as both sides were given it.
type FunctionDiff = diff.Function

// Code is what a compiler made of a function. Its fields are:
//
//   - Instructions int
//   - Cycles int: llvm-mca's estimate, or 0
//   - Text string: without comments and debug information
type Code = diff.Code

// SkippedTest is a file or a RUN line that a [Differ] left out. Its fields are:
//
//   - File, Reason string
//   - Line int: 0 for the whole file
type SkippedTest = diff.Skipped

// Status is what the target does to a function, measured against the baseline. It is a string: one of the constants
// below, or "hang", "crash" or "miscompile", for which its method IsFailure is true.
type Status = diff.Status

// The statuses that are no failures.
const (
	Same   = diff.Same
	Better = diff.Better
	Worse  = diff.Worse
	// Slower means that a pass takes far more time or memory on it. It has a line of its own beside that for the code.
	Slower = diff.Slower
	// Changed means other code of the same cost, or of costs that disagree.
	Changed = diff.Changed
	// Refused means that only the baseline compiles it. That counts as a new failure.
	Refused = diff.Refused
	// NotCompared is spelled "unknown": a side did not compile the function, and the reason says why.
	NotCompared = diff.Unknown
)
