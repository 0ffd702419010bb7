// Package ending is the one judge of how a run of a compiler ended, be it on a file, a batch or a build.
//
// It keeps three things apart: the compiler passed, the compiler failed, and nothing was tested. [Of] says which from one
// run. A run that reached a limit is only a suspect, and [Judge] runs the compiler again to tell a hang from slow progress.
package ending

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

// Run is an execution with what only the oracle needs to know of it.
type Run struct {
	judge.Execution
	Complaint diagnose.Message
	// Flooded says that Stdout lacks its middle.
	Flooded bool
	// Untraced is why the invocation's setups did not hold to the end, or nil.
	Untraced error
	// Dumped says that the stack was printed whole, even if it names no function.
	Dumped bool
	// Command is what ran.
	Command toolcmd.Command
	// Seen is what watching the run showed, and Lasting names the tool's own functions among its calls.
	Seen    observe.Report
	Lasting []string
	// Samples holds those of a run that was profiled.
	Samples []observe.Sample
	// Place says how far a job of a build came. It is the same for two runs that were stopped in one step.
	Place string
}

// Facts are what is known of a process that has ended.
type Facts struct {
	proc.Result
	Command toolcmd.Command
	Seen    observe.Report
	// MemoryLimit is the one that it ran under, in bytes.
	MemoryLimit uint64
}

// Of says how a run ended. Its error wraps [judge.ErrSetup], and says why the run shows nothing about the compiler.
func Of(f Facts) (Run, error) {
	r := Run{Flooded: f.Flooded, Seen: f.Seen, Untraced: f.Seen.SetupError, Command: f.Command}
	r.CPU, r.PeakMemory, r.Stdout, r.Stderr = f.CPU, f.PeakMemory, f.Stdout, f.Stderr
	if f.Succeeded() && !diagnose.MayAssert(f.Stderr) {
		return r, nil
	}
	stderr := string(f.Stderr)
	err := setupFault(f, stderr)
	if err != nil {
		return Run{}, err
	}
	dump := r.locate(f, stderr)
	r.Complaint = diagnose.ReadMessage(stderr)
	r.Ending, r.Message = classify(f, r.Complaint, dump)
	if !r.Ending.IsFailure() && r.Ending != judge.Rejected {
		return r, nil
	}
	denied := diagnose.DeniedAccess(stderr)
	switch {
	case denied != "" && f.Watchdog == proc.None:
		r.Ending, r.Message = judge.Rejected, denied
	case r.Ending.IsFailure() && runsProgram(r.Frames):
		r.Ending, r.Message = judge.Rejected, "it runs the program, and the program does not end well"
	case r.Complaint.Kind == diagnose.InvalidOutput && r.Ending == judge.Crashed:
		r.Pass, r.Frames = "", nil // those are the verifier's
	}
	return r, nil
}

// locate notes the pass, the function and the calls at which the run was.
func (r *Run) locate(f Facts, stderr string) diagnose.Dump {
	dump, stopped := diagnose.ReadDump(stderr), f.Watchdog != proc.None
	r.Lasting = ownFunctions(f.Seen.Calls)
	if f.Seen.Cycle {
		dump = diagnose.ReadStopped(stderr, f.Seen.Running, r.Lasting)
		dump.Function = cmp.Or(dump.Function, strings.Trim(f.Seen.Function, `"`))
	}
	if stopped && !f.Seen.Cycle && (len(r.Lasting) == 0 || !f.Seen.ToTheEnd) {
		pass := diagnose.CloningPass(stderr)
		if pass != "" {
			dump.Pass, dump.Frames, r.Lasting = pass, nil, nil
		}
	}
	r.Pass, r.Frames, r.Dumped = toolcmd.PassName(dump.Pass), dump.Frames, dump.Whole
	if stopped && !dump.Whole {
		r.Frames = nil // samples are compared from the outer end, which a kill has cut off
	}
	if dump.Function != "" {
		r.Function = llvm.SpellName(dump.Function)
	}
	return dump
}

func ownFunctions(calls []observe.Call) []string {
	symbols := make([]string, len(calls))
	for i, call := range calls {
		symbols[i] = call.Symbol
	}
	return diagnose.OwnFunctions(symbols)
}

// classify returns the ending with its message.
func classify(f Facts, complaint diagnose.Message, dump diagnose.Dump) (judge.Ending, string) {
	kind, message, signal, tool := complaint.Kind, complaint.Text, crashSignal(f.Result), f.Command.Tool
	// An optimizer sets up the back end too, to ask it about costs.
	inBackEnd := tool.MachineCode || slices.Contains(dump.Frames, "TargetIRAnalysis::run")
	inVerifier := kind == diagnose.InvalidOutput || dump.Pass == "Module Verifier"
	switch {
	case f.Watchdog == proc.CPUTime || f.Seen.Cycle:
		return judge.OutOfTime, ""
	case f.Watchdog == proc.Memory:
		return judge.OutOfMemory, ""
	case kind == diagnose.OutOfMemory && !f.Succeeded():
		// Memory that grows has been used. One request for a garbage size may well be granted without a limit.
		const usedShare = 8
		if f.PeakMemory < f.MemoryLimit/usedShare {
			return judge.Unsupported, "it asked for more memory at once than --memory allows"
		}
		return judge.OutOfMemory, ""
	case f.Watchdog != proc.None:
		return judge.Stalled, "it slept without using the processor"
	case kind == diagnose.Assertion:
		return judge.Crashed, message // a sanitizer may go on, and exit with any status
	case f.Succeeded():
		return judge.Finished, ""
	case kind == diagnose.InvalidOutput && slices.ContainsFunc(dump.Frames, reader.MatchString):
		return judge.Rejected, message
	case inVerifier && tool.MachineCode && codegenError.Match(f.Stderr):
		return judge.Unsupported, message // a pass that has declined a function may leave it half done
	case kind == diagnose.InvalidOutput:
		return judge.Crashed, verdict.InvalidOutput + message
	case kind == diagnose.NoFixpoint:
		return judge.Rejected, message
	case kind == diagnose.Fatal && signal == 0 && tool.Standard:
		return judge.Unsupported, message // LLVM exits without aborting when the fault is not its own
	case kind == diagnose.Fatal && inBackEnd && diagnose.OnlyUnsupported(message):
		return judge.Unsupported, message
	case kind == diagnose.Fatal && signal == 0 && diagnose.IsUsersFatalError(string(f.Stderr)):
		return judge.Rejected, message
	case kind == diagnose.Fatal:
		return judge.Crashed, message
	case signal != 0 && dump.Overflow:
		return judge.Crashed, "stack overflow"
	case signal != 0:
		return judge.Crashed, signal.String()
	case kind == diagnose.Plain && tool.MachineCode && codegenError.Match(f.Stderr):
		return judge.Unsupported, message
	}
	return judge.Rejected, cmp.Or(message, fmt.Sprintf("exit status %d", f.Status))
}

// reader matches the calls in which LLVM verifies an input with debug information, and aborts if that is invalid.
var reader = regexp.MustCompile(`UpgradeDebugInfo|LLParser::|parseIR`)

// codegenError matches an error about a function that was read well, such as one in its inline assembly.
var codegenError = regexp.MustCompile(`(?m)^error: |<inline asm>`)

// AfterReading judges an error of a tool that reports bad input, a pass that declines and invalid output alike. The tool
// has been seen to read the input, and unverified is the same run with its verifier off.
func AfterReading(r, unverified Run) Run {
	r.Ending = judge.Unsupported
	if unverified.Ending == judge.Finished {
		r.Ending, r.Message = judge.Crashed, verdict.InvalidOutput+r.Message
	}
	return r
}

var (
	// executor matches the functions with which a JIT or an interpreter runs the program that it was given.
	executor = regexp.MustCompile(`^(orc::runAs\w+|\w+::runFunction\w*|Interpreter::|mlir::ExecutionEngine::invoke)`)
	// lazyCompiler matches those with which it compiles a function when the program first calls it.
	lazyCompiler = regexp.MustCompile(`^orc::\w*(Compile|Transform|CallThrough)`)
)

// runsProgram reports whether a stack is that of the program under test, and not of its compiler.
func runsProgram(frames []string) bool {
	for _, frame := range frames {
		switch {
		case lazyCompiler.MatchString(frame):
			return false
		case strings.HasPrefix(frame, "mlir::JitRunnerMain"):
			return len(frames) == 1 // it compiles too, in the functions that it calls
		case executor.MatchString(frame):
			return !slices.ContainsFunc(frames, func(f string) bool { return strings.HasSuffix(f, "::finalizeObject") })
		}
	}
	return false
}
