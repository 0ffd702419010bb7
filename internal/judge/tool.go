package judge

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/proc/ptrace"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// ErrRejected marks input that a compiler refuses to read.
var ErrRejected = errors.New("input rejected")

// ErrSetup marks a run that shows nothing about the compiler, since the machine let it down.
var ErrSetup = errors.New("nothing was tested")

// Reject returns an error that reads like its cause and is also ErrRejected.
func Reject(cause error) error { return marked{cause, ErrRejected} }

// Missing returns an error that reads like its cause and is also ErrSetup.
func Missing(cause error) error { return marked{cause, ErrSetup} }

type marked struct {
	error
	mark error
}

func (m marked) Unwrap() []error { return []error{m.error, m.mark} }

// Tool is a Target that is another program. It can also be run once with nothing judged.
type Tool interface {
	Meter
	// Close removes the temporary files of the tool, and of those that With made.
	Close()
	Run(ctx context.Context, in Invocation) (Execution, error)
	// Read parses a program, with the tool's help if it is bitcode or has the syntax of a foreign dialect.
	Read(ctx context.Context, p Program) (*ir.Module, error)
	// Respell returns a printed module as the tool's users would write it, which is mostly as it is.
	Respell(ctx context.Context, text []byte) ([]byte, error)
	// With returns the same binary, with the same limits, under another command line. It does not probe again.
	With(toolcmd.Command) Tool
	// Untrusted is With for options that come from a file. It fails unless the tool is confined or they are harmless.
	Untrusted(toolcmd.Command) (Tool, error)
	// Orders is that field of the profile, which takes fewer probes alone.
	Orders() []string
	// BackEnd names the machine that a code generator compiles a program for. It is empty for other tools.
	BackEnd(program []byte) string
	// Cycles estimates how long each sequence of instructions takes on the processor that a program is compiled for.
	// The error wraps ErrRejected if one of the instructions is at fault.
	Cycles(ctx context.Context, program []byte, sequences [][]string) ([]int, error)
	// Sibling returns the path of another tool of the same installation.
	Sibling(name string) (string, error)
	// InOrder returns the tool with its order switch set, so that Run and RUN lines have the order too.
	InOrder(order string) Tool
	// Coverage returns the set of blocks that is shared with the tools that With makes, or says why there is none.
	Coverage() (Coverage, error)
	// Passes lists the passes that the tool runs, if it can be told to run others.
	Passes(ctx context.Context) ([]toolcmd.Pass, error)
	WithPasses([]toolcmd.Pass) Tool
	// Settings asks the tool what it has of the things to vary. The caller must not change the list.
	Settings(vary []string) []Setting
	// Harness returns a module that shows a miscompile of a code generator without Fixpoint, and the commands that build
	// and run it. It returns nothing if no other module can call the function on the witness.
	Harness(ctx context.Context, p Program, failure verdict.Result) (text string, commands []string)
	// Steps names each run of an optional pass, in order, as far as the tool comes in that time.
	Steps(ctx context.Context, program []byte, cpu time.Duration) ([]string, error)
	// InputOf returns the program as a step is given it, counting from 1. It returns nil if that takes more time.
	InputOf(ctx context.Context, program []byte, step int, cpu time.Duration) (*ir.Module, error)
	// Isolate finds the pass at which a program fails, and returns what that pass was given, or nil if it cannot.
	Isolate(ctx context.Context, p Program, failure verdict.Result) (pass string, input *ir.Module, err error)
}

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
