// Package driver holds all that is particular to one tool: how it is run, probed and told which passes to run. Each tool has a file.
package driver

import (
	"context"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle/internal/coverage"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
	"github.com/fixpoint/fixpoint/oracle/internal/machine"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

// Driver is a binary with options. It may be used from several goroutines.
type Driver interface {
	Command() toolcmd.Command
	Limits() judge.Limits
	// With returns the same binary under another command line. It keeps what has been probed.
	With(toolcmd.Command) Driver
	// MayRun refuses a command that should be confined and cannot be, unless it is known to be harmless.
	MayRun(toolcmd.Command) error
	// Close removes the temporary files of the binary.
	Close()

	// start runs the tool on a trivial program, so that a wrong option is an error and never a finding.
	start(ctx context.Context) error
	// Startup is about how much CPU time the tool takes to start.
	Startup() time.Duration
	Profile() judge.Profile
	Syntax() ir.Syntax
	// Compiles is [judge.Abilities.Compiles].
	Compiles(*ir.Module) int
	Orders() []string
	// Settings asks the tool what it has of the things to vary.
	Settings(vary []string) []judge.Setting
	// HasOrderSwitch reports whether the tool has an option for its order which the command leaves open.
	HasOrderSwitch() bool
	// InOrder returns the driver with its switch set for the topological or the reverse order.
	InOrder(topological bool) Driver
	// ImposesOrder reports whether the order is Fixpoint's doing, which the command alone does not repeat.
	ImposesOrder() bool

	Run(ctx context.Context, in judge.Invocation) (ending.Run, error)
	// Read parses a program, with the tool's help if need be.
	Read(ctx context.Context, p judge.Program) (*ir.Module, error)
	Respell(ctx context.Context, text []byte) ([]byte, error)
	// Culprit names the function at which a run failed, or returns "".
	Culprit(ctx context.Context, in judge.Invocation, r ending.Run) (string, error)
	// Source returns file:line for the innermost of some calls that the build has lines for, or "".
	Source(ctx context.Context, calls []observe.Call) string
	// Lacks names what a program that crashed needs and its machine does not have, or returns "".
	Lacks(text []byte, r ending.Run) string

	// Coverage returns the patched code that the binary's traced runs share, or says why there is none.
	Coverage() (*coverage.Map, error)

	// OnlyPass returns the pass that the tool is told to run, if it is told to run just one.
	OnlyPass() string
	Passes(ctx context.Context) ([]toolcmd.Pass, error)
	WithPasses([]toolcmd.Pass) Driver
	// Steps names each run of an optional pass, in order, as far as the tool comes in that time.
	Steps(ctx context.Context, text []byte, cpu time.Duration) ([]string, error)
	// FirstSteps returns the driver that leaves out all later steps.
	FirstSteps(n int) Driver

	// BackEnd names the machine that a code generator compiles a program for. It is empty for other tools.
	BackEnd(text []byte) string
	// Sibling finds another tool of the same installation.
	Sibling(name string) (string, error)
	// Cycles estimates how long each sequence of instructions takes on that machine.
	Cycles(ctx context.Context, text []byte, sequences [][]string) ([]int, error)
	// Runner returns what runs the code for modules with that triple. Its error says why there is none.
	Runner(ctx context.Context, triple string) (*machine.Runner, error)
}

// constructors has a row for each tool.
func constructors() map[string]func(filter) Driver {
	return map[string]func(filter) Driver{
		toolcmd.Filter:  func(f filter) Driver { return f },
		toolcmd.Opt:     func(f filter) Driver { return opt{llvmTool{f}} },
		toolcmd.Llc:     func(f filter) Driver { return llc{llvmTool{f}} },
		toolcmd.MLIROpt: func(f filter) Driver { return mlirOpt{f} },
	}
}

// Open finds the tool that a command line names, and checks that it takes its options.
func Open(ctx context.Context, c toolcmd.Command, limits judge.Limits) (Driver, error) {
	b, err := openBinary(ctx, c.Program, limits)
	if err != nil {
		return nil, err
	}
	if !c.Tool.Standard && builtOnMLIR(ctx, filter{binary: b, command: c}) {
		c.Tool = toolcmd.New(toolcmd.MLIROpt).Tool
	}
	d := filter{binary: b}.With(c)
	err = b.MayRun(c)
	if err == nil {
		err = d.start(ctx)
	}
	if err != nil {
		b.Close()
		return nil, err
	}
	return d, nil
}
