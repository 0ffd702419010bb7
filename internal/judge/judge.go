// Package judge is the oracle as the reducer and campaigns see it: in terms of IR rather than text.
// sealed.Open gives the Target inside an oracle.Target.
package judge

import (
	"context"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Target is a compiler under watchdogs. Its methods may be called from several goroutines.
// They return an error only when the fault is not the compiler's: a tool that is gone, a cancelled context.
type Target interface {
	Profile() Profile
	// Abilities takes many more runs of the compiler, and is only for writing programs that fit it.
	Abilities() Abilities
	// Check judges one program. Input that the compiler refuses gives an error that wraps ErrRejected.
	Check(ctx context.Context, p Program, o Options) (Outcome, error)
	// CheckBatch judges many small programs at once and leaves them unchanged. Every failure has been
	// confirmed alone, and a program that is refused is unknown. Programs share a process where they define
	// different names, and agree on declarations, triple and data layout.
	CheckBatch(ctx context.Context, programs []*ir.Module, o Options) ([]Outcome, error)
}

// The orders. The built-in compiler also has "random:SEED".
const (
	Topological = "topological"
	Reverse     = "reverse"
	Written     = "written"
	Permuted    = "permuted"
)

// Profile is what is known of a target, from its command line and from probing.
type Profile struct {
	// Command is the command line as the user gave it, with the traits of its tool.
	toolcmd.Command
	// Version tells builds of the tool apart.
	Version string
	// Machine is the triple that code is generated for, if the command line or the tool names one.
	Machine string
	// ShardSize is how many generated programs the target judges in about a second.
	ShardSize int
	// Capacity is how many instructions take as long to compile as the tool takes to start. It is 0 if a run that
	// fails does not say in which function.
	Capacity int
	// Orders lists what a campaign tries. A single check of a tool with no order switch tries only Written.
	Orders []string
	// PointerFlag is the option, if any, that the tool needs in order to read `ptr`. Fixpoint adds it itself.
	PointerFlag string
	Limits      Limits
}

// Reading returns a command of the tool with the option, if any, that it needs to read a program.
func (p Profile) Reading(c toolcmd.Command, program []byte) toolcmd.Command {
	if p.PointerFlag != "" && !c.Has("opaque-pointers") && llvm.HasOpaquePointers(program) {
		return c.Plus(p.PointerFlag)
	}
	return c
}

// Abilities says which programs a target takes.
type Abilities struct {
	Profile
	// Reads says which newer or older syntax the tool accepts.
	Reads ir.Syntax
	// RunsCode, if it is set, reports whether the target's machine code can be run here. That may take a run of the tool.
	RunsCode func() bool
	// OnlyJudged asks for no program that can never be run, since a hang or a crash would be no finding.
	OnlyJudged bool
	// Compiles, if it is set, runs the tool once, and returns how many of a module's functions, from the first on, call
	// only intrinsics that it knows and takes.
	Compiles func(*ir.Module) int
}

// Limits are the watchdogs' settings for one program.
type Limits struct {
	CPU    time.Duration
	Memory uint64 // bytes
	// Confined keeps the compiler from writing files, opening sockets and starting programs.
	Confined bool
}

// Program is one input. At least one of Text and Module is set; Text goes to an external tool as it is.
type Program struct {
	// Name is used in error messages.
	Name   string
	Text   []byte
	Module *ir.Module
}

// Effort is how many inputs are spent on behaviour.
type Effort uint8

// The efforts.
const (
	// Thorough is for a user's own file.
	Thorough Effort = iota
	// Quick is for one program of a campaign, or one candidate of a reduction.
	Quick
	// Careful is for a program of a campaign that the compiler has rewritten in a new way.
	Careful
	// Skip looks only for hangs and crashes.
	Skip
)

// Options adjust one check.
type Options struct {
	// Orders defaults to the target's own.
	Orders []string
	Effort Effort
	// Hint is a witness to try first, as far as it still fits the program.
	Hint *verdict.Witness
	// Hints, if set, has the hint for each program of a batch whose output is IR.
	Hints []*verdict.Witness
	// IsNovel, if set, is shown each program of a tool's batch with the IR that it became. If it answers true, the
	// two are compared with the effort Careful.
	IsNovel func(source, output *ir.Module) bool
	// Costs asks for the order and slow verdicts, which take extra work.
	Costs bool
	// Keep has a batch fill Outcome.Output or Outcome.Digest whatever the effort.
	Keep bool
	// Generated says that no part of the programs comes from a file, so their machine code may run unconfined.
	Generated bool
	// Disposable lets a batch leave a program `unknown` that has got past the pass in which another failed.
	Disposable bool
	// Feedback asks for Outcome.Rules.
	Feedback bool
	// Trace may be set for a batch of a tool that has coverage.
	Trace *Trace
	// SkipConfirm, if set, is asked about a suspect in a batch, which has the signature of a single short run.
	// If it answers true the suspect is returned unconfirmed, so that a frequent known bug costs little.
	SkipConfirm func(suspect verdict.Result) bool
	// Until, if set, ends a tool's batch at the first suspect that it accepts. Other programs may then have no verdict.
	Until func(suspect verdict.Result) bool
	// Slack says how often the short time limits of a batch are multiplied by four.
	Slack int
}

// Outcome is what a check learned.
type Outcome struct {
	verdict.Result
	// Unconfirmed marks a suspect that Options.SkipConfirm let through. It must not become a new finding.
	Unconfirmed bool
	// Refused marks a program of a batch that the tool would not read or compile.
	Refused bool
	// Failing is the program that failed, if that is not the one given: its permuted form.
	Failing *ir.Module
	// Output is the compiled program in the first order, if the target prints IR and it was read.
	Output *ir.Module
	// Digest stands for the machine code of the first order if Options.Keep asks for it, and is otherwise 0.
	Digest uint64
	// Rules lists the built-in compiler's rules as they fired in the first order.
	Rules []string
	// Cost counts the instructions of the output if Options.Costs asks for it, and is otherwise 0.
	Cost int
	// Reach lists the blocks that ran for the first time, if Options.Trace is set and the program compiled.
	Reach []Block
}

// Compiled reports whether the compiler took the program and ran to its end.
func (o Outcome) Compiled() bool {
	return !o.Refused && o.Verdict != verdict.Hang && o.Verdict != verdict.Crash
}
