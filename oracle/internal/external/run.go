package external

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
)

const (
	// Output may be this much larger than the input, and then some, before it counts as a flood.
	outputGrowth = 16
	leastOutput  = 32 << 20
	keptStderr   = 16 << 20
)

// run is an execution with what only this package needs to know of it.
type run struct {
	judge.Execution
	message diagnose.Message
	flooded bool
	// dumped says that the stack was printed whole, even if it names no function.
	dumped bool
}

// Run runs the tool once.
func (t *Tool) Run(ctx context.Context, in judge.Invocation) (judge.Execution, error) {
	r, err := t.run(ctx, in)
	return r.Execution, err
}

func (t *Tool) run(ctx context.Context, in judge.Invocation) (run, error) {
	r, err := t.execute(ctx, in)
	if err == nil && t.family == judge.MLIROpt && r.Ending == judge.Rejected && r.message.Line > 0 {
		err = t.sortMLIRError(ctx, in, &r)
	}
	return r, err
}

func (t *Tool) execute(ctx context.Context, in judge.Invocation) (run, error) {
	c := t.command(t.path, in.Input)
	c.Args, c.CPU, c.Abort = t.arguments(in), cmp.Or(in.CPU, c.CPU), in.Dump
	if slices.ContainsFunc(c.Args, func(arg string) bool { return strings.Contains(arg, inputFile) }) {
		dir, err := t.runner.Scratch()
		if err != nil {
			return run{}, err
		}
		defer os.RemoveAll(dir)
		path := filepath.Join(dir, "input"+irtext.Extension(in.Input))
		if err := os.WriteFile(path, in.Input, 0o600); err != nil {
			return run{}, err
		}
		for i, arg := range c.Args {
			c.Args[i] = strings.ReplaceAll(arg, inputFile, path)
		}
	}
	result, err := t.runner.Run(ctx, c)
	if err := cmp.Or(ctx.Err(), t.unchanged(), err); err != nil {
		return run{}, err
	}
	return t.classify(result), nil
}

func (b *binary) command(path string, input []byte) proc.Command {
	return proc.Command{
		Path: path, Stdin: input, CPU: b.limits.CPU, Memory: b.limits.Memory,
		Stdout: leastOutput + outputGrowth*len(input), Stderr: keptStderr,
		// A symbolizer takes seconds, and release builds have only the symbols that are printed anyway.
		Env: []string{"LLVM_DISABLE_SYMBOLIZATION=1", "LLVM_DISABLE_CRASH_REPORT=1"},
	}
}

func (t *Tool) arguments(in judge.Invocation) []string {
	args := slices.Concat(t.options, in.Extra)
	if t.pointerFlag != "" && !slices.Contains(args, t.pointerFlag) && llvm.HasOpaquePointers(in.Input) {
		args = append(args, t.pointerFlag)
	}
	if t.family == judge.MLIROpt && !slices.Contains(args, oneThread) {
		args = append(args, oneThread)
	}
	switch {
	case t.family == judge.Filter:
		return args
	case t.family != judge.Opt && in.Discard:
		return append(args, "-o", os.DevNull)
	case t.family != judge.Opt:
		return append(args, "-o", "-")
	case in.Discard:
		return append(args, "-disable-output")
	}
	return append(args, "-S")
}

func (t *Tool) classify(result proc.Result) run {
	r := run{flooded: result.Flooded}
	r.CPU, r.PeakMemory, r.Stdout, r.Stderr = result.CPU, result.PeakMemory, result.Stdout, result.Stderr
	if result.Succeeded() {
		return r
	}
	stderr := string(result.Stderr)
	dump := diagnose.ReadDump(stderr)
	r.message = diagnose.ReadMessage(stderr)
	r.Pass, r.Frames, r.Message = dump.Pass, dump.Frames, r.message.Text
	if r.dumped = dump.Whole; result.Watchdog != proc.None && !dump.Whole {
		r.Frames = nil // samples are compared from the outer end, which a kill has cut off
	}
	if dump.Function != "" {
		r.Function = llvm.SpellName(dump.Function)
	}
	switch {
	case result.Watchdog == proc.CPUTime:
		r.Ending, r.Message = judge.OutOfTime, ""
	case result.Watchdog == proc.Memory || r.message.Kind == diagnose.OutOfMemory:
		r.Ending, r.Message = judge.OutOfMemory, ""
	case result.Watchdog == proc.Idle:
		r.Ending, r.Message = judge.Stalled, "it slept without using the processor"
	default:
		t.classifyFailure(&r, result, dump.Overflow)
	}
	if only := t.onlyPass(); only != "" && r.Ending != judge.Rejected {
		r.Pass = only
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

func (t *Tool) classifyFailure(r *run, result proc.Result, overflow bool) {
	kind, signal := r.message.Kind, crashSignal(result)
	switch {
	case kind == diagnose.InvalidOutput:
		r.Ending, r.Message, r.Pass, r.Frames = judge.Crashed, verdict.InvalidOutput+r.Message, "", nil
	case kind == diagnose.NoFixpoint:
		r.Ending = judge.Rejected
	case kind == diagnose.Fatal && t.family == judge.Llc && diagnose.OnlyUnsupported(r.Message):
		r.Ending = judge.Unsupported
	case kind == diagnose.Fatal && signal == 0 && t.family != judge.Filter:
		r.Ending = judge.Unsupported // LLVM exits without aborting when the fault is not its own
	case kind == diagnose.Fatal:
		r.Ending = judge.Crashed
	case signal != 0 && overflow:
		r.Ending, r.Message = judge.Crashed, "stack overflow"
	case signal != 0:
		r.Ending, r.Message = judge.Crashed, signal.String()
	case result.Signal != 0:
		r.Ending, r.Message = judge.Stalled, "something else ended it: "+result.Signal.String()
	case t.family == judge.Llc && kind == diagnose.Plain && codegenError(result.Stderr):
		r.Ending = judge.Unsupported
	default:
		r.Ending, r.Message = judge.Rejected, cmp.Or(r.Message, fmt.Sprintf("exit status %d", result.Status))
	}
}

// codegenError recognizes an error about a function that was read well, such as one in its inline assembly.
func codegenError(stderr []byte) bool {
	return bytes.HasPrefix(stderr, []byte("error: ")) || bytes.Contains(stderr, []byte("\nerror: ")) ||
		bytes.Contains(stderr, []byte("<inline asm>"))
}

// onlyPass returns the pass that the tool is told to run, if it is told to run just one.
func (t *Tool) onlyPass() string {
	if t.family == judge.MLIROpt {
		if passes := t.mlirPasses(); len(passes) == 1 {
			return passes[0]
		}
	}
	pipeline := optionValue(t.options, "passes", "p")
	name, _, _ := strings.Cut(pipeline, "<")
	if t.family != judge.Opt || strings.ContainsAny(pipeline, ",(") || name == "default" || strings.Contains(name, "lto") {
		return ""
	}
	return name
}

// Sibling runs another tool of the same installation on an input, and returns what it prints.
func (t *Tool) Sibling(ctx context.Context, name string, options []string, input []byte) ([]byte, error) {
	path, err := t.sibling(name)
	if err != nil {
		return nil, err
	}
	c := t.command(path, input)
	c.Args, c.CPU, c.Stdout = options, max(c.CPU, time.Minute), irfile.MaxSize
	result, err := t.runner.Run(ctx, c)
	if err != nil {
		return nil, err
	}
	if !result.Succeeded() || result.Flooded {
		return nil, fmt.Errorf("%s failed: %s", name, cmp.Or(diagnose.ReadMessage(string(result.Stderr)).Text, "it passed a limit"))
	}
	return result.Stdout, nil
}
