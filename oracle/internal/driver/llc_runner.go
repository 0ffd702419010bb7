package driver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle/internal/machine"
)

type runnerOrReason struct {
	runner *machine.Runner
	reason error
}

func (t llc) Runner(_ context.Context, triple string) (*machine.Runner, error) {
	// The harness is compiled with only the options that may change a calling convention.
	t.imposed = false
	calling, inKernel := t.command.Calling(), t.command.Value("code-model") == "kernel"
	found := t.runners.get(fmt.Sprintln(calling, triple, inKernel), func() (found runnerOrReason) {
		found.runner, found.reason = t.newRunner(calling, triple, inKernel)
		return found
	})
	return found.runner, found.reason
}

func (t llc) newRunner(calling toolcmd.Command, triple string, inKernel bool) (*machine.Runner, error) {
	printed := t.probe(printing(calling), tripleText(triple)).Stdout
	config := machine.Config{
		Processes: t.processes, DataLayout: firstGroup(layoutLine, printed), Triple: cmp.Or(toolcmd.TripleOf(printed), t.machine(nil)),
		Compile: compiler(t.With(calling)), Plain: compiler(t.With(calling.Only("mtriple", "march"))),
	}
	config.LeastVectorBits, _ = strconv.Atoi(calling.Value("aarch64-sve-vector-bits-min", "riscv-v-vector-bits-min")) // none is 0
	config.List = func(program, cpu, features string) (string, error) {
		r := t.probe(forFunction(calling, cpu, features), tripleText(config.Triple)+program)
		if r.Ending != judge.Finished {
			return "", errors.New("a small function does not compile for its processor: " + r.Message)
		}
		return string(r.Stdout), nil
	}
	config.Unusable = func(symbol string) bool {
		// Old code generators for x86 pass half in integer registers, and libgcc's helpers take it in others.
		const halfProgram = "define float @f(half %x) {\n  %y = fpext half %x to float\n  ret float %y\n}\n"
		if strings.HasPrefix(symbol, "__") && strings.Contains(symbol, "hf") && toolcmd.MachineOf(config.Triple).Name == "x86" {
			return bytes.Contains(t.probe(calling.Only("mtriple", "march"), tripleText(config.Triple)+halfProgram).Stdout, []byte("__gnu_h2f_ieee"))
		}
		// Code for a kernel looks for the stack protector's value where libc does not put it.
		return inKernel && symbol == "__stack_chk_fail"
	}
	return machine.New(config)
}

// forFunction returns a command that compiles everything as llc would a function with that processor and those features.
func forFunction(c toolcmd.Command, cpu, features string) toolcmd.Command {
	if cpu != "" {
		c = c.Without("mcpu").Plus("-mcpu=" + cpu)
	}
	if features != "" {
		// The command's features come last, and win.
		c = c.Without("mattr").Plus("-mattr=" + features).Plus(c.Only("mattr").Arguments()...)
	}
	return c
}

func compiler(d Driver) machine.Compile {
	return func(ctx context.Context, m *ir.Module) ([]byte, error) {
		const perInstruction = 300 * time.Microsecond
		return Object(ctx, d, llvm.Print(m), probeCPU+perInstruction*time.Duration(m.Size()))
	}
}

// Object compiles a program to an object file.
func Object(ctx context.Context, d Driver, text []byte, cpu time.Duration) ([]byte, error) {
	r, err := d.Run(ctx, judge.Invocation{Input: text, CPU: cpu, Object: true})
	if err == nil && r.Ending != judge.Finished {
		err = errors.New("compiling it to run failed: " + cmp.Or(r.Message, "it passed a limit"))
	}
	return r.Stdout, err
}

// MachineIR returns a program as a code generator has it after the last pass that changes instructions. It reports false if
// the command itself runs only some passes, or if the compiler fails, as some do when they print machine IR.
func MachineIR(ctx context.Context, d Driver, text []byte) ([]byte, bool) {
	c := d.Command()
	if c.Has("run-pass", "start-before", "start-after", "stop-before", "stop-after", "enable-new-pm") {
		return nil, false
	}
	stopped := d.With(c.Without("simplify-mir").Plus("-stop-after=livedebugvalues", "-simplify-mir"))
	r, err := stopped.Run(ctx, judge.Invocation{Input: text, CPU: 2 * d.Limits().CPU})
	return r.Stdout, err == nil && r.Ending == judge.Finished && !r.Flooded
}
