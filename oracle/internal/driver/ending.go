package driver

import (
	"cmp"
	"fmt"
	"strings"
	"syscall"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

// classify says how a run ended, as far as that is the same for every tool.
func classify(result proc.Result, seen observe.Report, tool toolcmd.Tool) Run {
	r := Run{Flooded: result.Flooded, Seen: seen, Untraced: seen.SetupError}
	r.CPU, r.PeakMemory, r.Stdout, r.Stderr = result.CPU, result.PeakMemory, result.Stdout, result.Stderr
	if result.Succeeded() && !diagnose.MayAssert(result.Stderr) {
		return r
	}
	stderr := string(result.Stderr)
	dump := diagnose.ReadDump(stderr)
	for _, call := range seen.Calls {
		r.Lasting = append(r.Lasting, call.Symbol)
	}
	r.Lasting = diagnose.OwnFunctions(r.Lasting)
	if seen.Cycle {
		dump = diagnose.ReadStopped(stderr, seen.Running, r.Lasting)
		dump.Function = cmp.Or(dump.Function, strings.Trim(seen.Function, `"`))
	}
	if result.Watchdog != proc.None && !seen.Cycle && (len(r.Lasting) == 0 || !seen.ToTheEnd) {
		if pass := diagnose.CloningPass(stderr); pass != "" {
			dump.Pass, dump.Frames, r.Lasting = pass, nil, nil
		}
	}
	r.Complaint = diagnose.ReadMessage(stderr)
	r.Pass, r.Frames, r.Message = toolcmd.PassName(dump.Pass), dump.Frames, r.Complaint.Text
	r.Dumped = dump.Whole
	if result.Watchdog != proc.None && !dump.Whole {
		r.Frames = nil // samples are compared from the outer end, which a kill has cut off
	}
	if dump.Function != "" {
		r.Function = llvm.SpellName(dump.Function)
	}
	switch kind, signal := r.Complaint.Kind, crashSignal(result); {
	case result.Watchdog == proc.CPUTime || seen.Cycle:
		r.Ending, r.Message = judge.OutOfTime, ""
	case result.Watchdog == proc.Memory || kind == diagnose.OutOfMemory && !result.Succeeded():
		r.Ending, r.Message = judge.OutOfMemory, ""
	case result.Watchdog == proc.Idle:
		r.Ending, r.Message = judge.Stalled, "it slept without using the processor"
	case kind == diagnose.Assertion:
		r.Ending = judge.Crashed // a sanitizer may go on, and exit with any status
	case result.Succeeded():
		r.Message = ""
	case kind == diagnose.InvalidOutput:
		r.Ending, r.Message, r.Pass, r.Frames = judge.Crashed, verdict.InvalidOutput+r.Message, "", nil
	case kind == diagnose.NoFixpoint:
		r.Ending = judge.Rejected
	case kind == diagnose.Fatal && signal == 0 && tool.Standard:
		r.Ending = judge.Unsupported // LLVM exits without aborting when the fault is not its own
	case kind == diagnose.Fatal:
		r.Ending = judge.Crashed
	case signal != 0 && dump.Overflow:
		r.Ending, r.Message = judge.Crashed, "stack overflow"
	case signal != 0:
		r.Ending, r.Message = judge.Crashed, signal.String()
	case result.Signal != 0:
		r.Ending, r.Message = judge.Stalled, "something else ended it: "+result.Signal.String()
	default:
		r.Ending, r.Message = judge.Rejected, cmp.Or(r.Message, fmt.Sprintf("exit status %d", result.Status))
	}
	return r
}

// crashSignal returns the signal that ended a process or, as a shell reports it, the command that it ran.
func crashSignal(result proc.Result) syscall.Signal {
	const shellOffset = 128
	for _, signal := range []syscall.Signal{syscall.SIGSEGV, syscall.SIGABRT, syscall.SIGBUS, syscall.SIGILL, syscall.SIGFPE, syscall.SIGTRAP} {
		if result.Signal == signal || result.Status == shellOffset+int(signal) {
			return signal
		}
	}
	return 0
}
