package judge

import (
	"cmp"
	"time"

	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
)

// Invocation is one run of a tool.
type Invocation struct {
	Input []byte
	// Extra options follow the target's own.
	Extra []string
	// CPU replaces the target's limit if it is not zero.
	CPU time.Duration
	// Dump asks for a stack dump when time runs out, which takes some milliseconds more than a kill.
	Dump bool
	// Discard drops the tool's output, which saves printing it.
	Discard bool
	// Setups are given the traced tool before it has read its input.
	Setups []func(*ptrace.Tracee) error
	// Profile has the tool log its passes, and samples its stack. It goes with neither Setups nor Watch.
	Profile bool
	// Packed says that a failure will be run again alone, so that this run may have a faster heap.
	Packed bool
	// Object asks a code generator for an object file in place of assembly.
	Object   bool
	Watch    Watch
	Fixpoint FixpointCheck
}

// Watch asks for a run to be watched for a loop, and ended as out of time if its rewrites repeat.
type Watch struct {
	// From is the CPU time at which to start looking, or 0 for never.
	From time.Duration
	// Size is that of the program in instructions, which bounds how often a rewrite may recur.
	Size int
	// Quick believes the first recurrence. Such a run gives only a suspect.
	Quick bool
	// Stuck, if it is set, is how long one pass may stay on one function before From. The run is then out of time.
	Stuck time.Duration
}

// FixpointCheck says what becomes of InstCombine's check that a second iteration changes nothing, which ends a run.
type FixpointCheck uint8

// The choices.
const (
	AsWritten FixpointCheck = iota
	// OneIteration drops the check, and the iteration with it.
	OneIteration
	// TwoIterations keeps the second iteration, which may be the one to fail.
	TwoIterations
)

// Ending is how a run ended.
type Ending uint8

// The endings.
const (
	Finished Ending = iota
	// Rejected is an error about the input or the options.
	Rejected
	// Unsupported is an error that only says that valid input cannot be compiled for this machine.
	Unsupported
	Crashed
	OutOfTime
	OutOfMemory
	// Stalled is a run that used up its wall time without using its CPU time.
	Stalled
)

// IsFailure reports whether the compiler crashed or reached a limit. Otherwise it finished, or nothing was tested.
func (e Ending) IsFailure() bool { return e == Crashed || e == OutOfTime || e == OutOfMemory }

// Execution is what one run did.
type Execution struct {
	Ending Ending
	CPU    time.Duration
	// PeakMemory is in bytes.
	PeakMemory uint64
	// Stdout is complete. Stderr keeps its start and its end if the tool floods it.
	Stdout, Stderr []byte
	// Message is the tool's error in one line.
	Message string
	// Pass, Function and Frames come from the tool's stack dump. Frames is innermost first.
	Pass, Function string
	Frames         []string
}

// Why says in a sentence why the named compiler gave no output.
func (e Execution) Why(name string) string {
	switch e.Ending {
	case Rejected:
		return name + " refuses it: " + e.Message
	case Unsupported:
		return name + " cannot compile it: " + e.Message
	}
	return name + " did not finish: " + cmp.Or(e.Message, "it passed a limit")
}
