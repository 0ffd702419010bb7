package judge

import (
	"context"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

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
