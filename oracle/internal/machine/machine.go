// Package machine runs a code generator's output, natively or under qemu-user, against the interpreter.
//
// One link and one process serve a whole batch. Each function runs only on inputs that the interpreter has
// shown to be well defined and free of calls that leave the module.
package machine

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/layout"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
	"github.com/fixpoint/fixpoint/oracle/internal/proc"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

//go:embed runtime.ll
var runtimeText []byte

// Compile turns a module into a relocatable ELF object.
type Compile func(context.Context, *ir.Module) ([]byte, error)

// Config says what a Runner runs.
type Config struct {
	Processes          *proc.Runner
	Triple, DataLayout string
	// Thunks compiles the callers of the code under test, with the same calling conventions.
	Thunks Compile
	// Runtime compiles the program around them, which must run on any processor of the architecture.
	Runtime Compile
	// Unusable, if set, names library functions that the code under test would call in the wrong way.
	Unusable func(symbol string) bool
}

// Runner runs machine code. It may be used from several goroutines.
type Runner struct {
	config   Config
	platform platform
	layout   *layout.Layout
	runtime  []byte
	// missing holds the symbols that no library has.
	missing sync.Map
}

// New compiles the runtime. Its error says why code for the triple cannot be run on this machine.
func New(ctx context.Context, config Config) (r *Runner, err error) {
	r = &Runner{config: config}
	if r.platform, err = findPlatform(config.Triple); err != nil {
		return nil, err
	}
	if r.layout, err = layout.Parse(config.DataLayout); err != nil {
		return nil, err
	}
	runtime, err := llvm.Parse("runtime.ll", runtimeText)
	if err != nil {
		return nil, err
	}
	runtime.Triple = config.Triple
	r.runtime, err = config.Runtime(ctx, runtime)
	return r, err
}

// job is the running of one function.
type job struct {
	program int
	module  *ir.Module
	fn      *ir.Func
	samples []refine.Sample
	frame   *frame
	thunk   string
	script
	observations []refine.Observation
	// skipped says why the function has no observations, or fewer than samples.
	skipped string
}

// NotRun is the verdict on a program whose machine code could not be run.
func NotRun(why string) verdict.Result {
	return verdict.Result{Verdict: verdict.Unknown, Reason: "it compiles, but behaviour was not checked: " + why}
}

// Judge runs programs that were compiled together into one object, and gives each its verdict.
// The programs use opaque pointers. It fails only if ctx ends.
func (r *Runner) Judge(ctx context.Context, programs []*ir.Module, object []byte, o judge.Options) ([]verdict.Result, error) {
	checker := refine.New(o.Effort)
	jobs := r.plan(checker, programs, o)
	runnable := slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.skipped != "" })
	if len(runnable) > 0 {
		if err := r.runAll(ctx, runnable, programs, object); err != nil {
			for _, j := range runnable {
				j.observations, j.skipped = nil, err.Error()
			}
		}
	}
	results := make([]verdict.Result, len(programs))
	for _, j := range jobs {
		result := NotRun(j.skipped)
		if len(j.observations) > 0 {
			result = checker.Judge(j.module, j.fn, j.samples, j.observations)
		}
		if sofar := results[j.program]; sofar.Verdict == "" || verdict.Graver(result.Verdict, sofar.Verdict) {
			results[j.program] = result
			result = sofar
		}
		results[j.program].Judged = results[j.program].Judged || result.Judged
	}
	for i := range results {
		if results[i].Verdict == "" {
			results[i] = NotRun("no function can be called from outside the module")
		}
	}
	return results, ctx.Err()
}

// How many inputs a function gets. Thorough ones are shared among the functions of a program.
const quickSamples, thoroughSamples = 24, 4000

func (r *Runner) plan(checker *refine.Checker, programs []*ir.Module, o judge.Options) (jobs []*job) {
	for i, program := range programs {
		m := *program
		m.DataLayout = r.config.DataLayout
		entries := slices.DeleteFunc(slices.Collect(m.Definitions()), func(f *ir.Func) bool {
			return interp.IsInternal(f.Attrs.Lead) || f.Attrs.Lead.Has("available_externally")
		})
		for _, f := range entries {
			n := quickSamples
			// A witness cannot be tried by itself, but the thorough samples begin with the quick ones.
			if o.Effort == judge.Thorough || o.Hint != nil {
				n = max(n, thoroughSamples/len(entries))
			}
			j := &job{program: i, module: &m, fn: f, skipped: unrunnable(&m)}
			if j.skipped == "" {
				j.samples, j.skipped = checker.Samples(&m, f, n)
			}
			jobs = append(jobs, j)
		}
	}
	return jobs
}

// unrunnable names what makes a module's code differ from its IR by design, or depend on the processor.
func unrunnable(m *ir.Module) string {
	for _, g := range m.Globals {
		if g.Lead.Has("available_externally") || g.Lead.Has("extern_weak") {
			return "@" + g.Name + " is defined elsewhere"
		}
	}
	for f := range m.Definitions() {
		for _, a := range f.Attrs.Fn {
			relaxed := a.Arg() == `"true"` && (strings.HasSuffix(a.Name(), `fp-math"`) || a.Name() == `"use-soft-float"`)
			if relaxed || a.Name() == "vscale_range" || a == "naked" || strings.Contains(a.Arg(), "soft-float") {
				return "a function has the attribute " + a.Name()
			}
		}
	}
	return ""
}

func (r *Runner) runAll(ctx context.Context, jobs []*job, programs []*ir.Module, object []byte) error {
	thunks, err := r.config.Thunks(ctx, r.harness(jobs, programs))
	if err != nil {
		return err
	}
	dir, err := r.config.Processes.Scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	e, err := r.link(ctx, dir, r.runtime, thunks, object)
	if err != nil {
		return err
	}
	command := proc.Command{Path: e.path, Memory: 2 << 30, Stderr: 4096}
	if r.platform.emulator != "" {
		options, err := r.platform.emulatorOptions(object)
		if err != nil {
			return err
		}
		command.Path, command.Args = r.platform.emulator, append(options, e.path)
	}
	var ready []*job
	for _, j := range jobs {
		if err := j.writeScript(e); err != nil {
			j.skipped = err.Error()
		} else {
			ready = append(ready, j)
		}
	}
	return r.execute(ctx, command, e, ready)
}

// harness returns a thunk for each signature, and a definition of each variable that is only declared.
func (r *Runner) harness(jobs []*job, programs []*ir.Module) *ir.Module {
	m := &ir.Module{Triple: r.config.Triple}
	first := map[string]*job{}
	for _, j := range jobs {
		key := signature(j.fn)
		if first[key] == nil {
			first[key], j.frame, j.thunk = j, newFrame(r.layout, j.fn), "fixpoint.thunk"+strconv.Itoa(len(first))
			m.Funcs = append(m.Funcs, j.frame.thunk(j.thunk, j.fn))
		}
		j.frame, j.thunk = first[key].frame, first[key].thunk
	}
	seen := map[string]bool{}
	for _, program := range programs {
		for _, t := range program.Types {
			if !seen[t.Name()] {
				seen[t.Name()], m.Types = true, append(m.Types, t)
			}
		}
		for _, g := range program.Globals {
			if g.Init == nil && !seen[g.Name] && !g.Lead.Has("thread_local") {
				storage := ir.Array(max(1, min(arenaSize, r.layout.AllocSize(g.Type))), ir.Int(8))
				seen[g.Name] = true
				m.Globals = append(m.Globals, &ir.Global{Name: g.Name, Keyword: "global", Type: storage, Init: ir.Zero(storage), Trail: ir.Attrs{"align 256"}})
			}
		}
	}
	return m
}

const (
	// missingStatus is how the runtime exits when a function that no library has is called.
	missingStatus = 77
	// trappedStatus plus a signal is how it exits on that signal.
	trappedStatus = 100
	// runCPU is far more than any function needs for inputs that the interpreter finished.
	runCPU = 3 * time.Second
)

// execute runs the scripts in one process, and starts another after each function that does not return.
func (r *Runner) execute(ctx context.Context, command proc.Command, e *executable, jobs []*job) error {
	// A greeting shows that the program works at all, so that its death can be laid on a function.
	greeting := script{replies: []int{0}}
	greeting.show(e.symbols["fixpoint.arena"].Value, 1)
	greeting.order(flushOrder, 0, 0)
	var orders []byte
	replies := 0
	for _, j := range jobs {
		orders = append(orders, j.orders...)
		for _, size := range j.replies {
			replies += size
		}
	}
	orders = append(make([]byte, len(greeting.orders)), orders...)
	for len(jobs) > 0 {
		copy(orders, greeting.orders)
		command.Stdin, command.Stdout, command.CPU = orders, 2*replies+pageSize, runCPU
		result, err := r.config.Processes.Run(ctx, command)
		if err != nil {
			return err
		}
		if len(result.Stdout) == 0 || result.Flooded {
			return errors.New("the linked program does not start")
		}
		for output, first := result.Stdout[1:], true; len(jobs) > 0; first = false {
			j := jobs[0]
			output = j.readReplies(output)
			unfinished := len(j.observations) < len(j.replies)
			if unfinished && result.Watchdog != proc.None && !first {
				break // others used some of the time, so it gets a process of its own
			}
			if jobs, orders = jobs[1:], orders[len(j.orders):]; unfinished {
				j.died(result)
				break
			}
		}
	}
	return nil
}

// died records how the process ended during the job's next sample.
func (j *job) died(result proc.Result) {
	switch signal := syscall.Signal(result.Status - trappedStatus); {
	case result.Watchdog == proc.CPUTime && len(j.observations) < quickSamples:
		j.observations = append(j.observations, refine.Observation{Trap: "an endless loop"})
	case result.Watchdog != proc.None:
		j.skipped = "running it passed a limit"
	case slices.Contains([]syscall.Signal{syscall.SIGSEGV, syscall.SIGBUS, syscall.SIGFPE, syscall.SIGTRAP}, signal):
		j.observations = append(j.observations, refine.Observation{Trap: signal.String()})
	case signal == syscall.SIGILL:
		j.skipped = "the processor lacks one of its instructions"
	case result.Status == missingStatus:
		j.skipped = "it calls a helper that the libraries lack"
	}
	j.skipped = cmp.Or(j.skipped, "the linked program ended early")
}
