// Package machine runs a code generator's output, natively or under qemu-user, against the interpreter.
//
// One link and one process serve a whole batch. Each function runs only on inputs that the interpreter has
// shown to be well defined and free of calls that leave the module.
package machine

import (
	"context"
	_ "embed"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/layout"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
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
	// carried holds, for each type that was tested, whether thunks pass it unharmed.
	carried sync.Map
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
	results := r.judge(ctx, programs, object, o)
	for i, result := range results {
		if result.Verdict != verdict.Miscompile {
			continue
		}
		f := programs[i].Func(result.Function)
		for _, t := range append(ir.TypesOf(f.Params), f.Ret) {
			if !r.carries(ctx, t, programs[i].Types) {
				results[i] = NotRun("the code generator garbles a " + t.String() + " in the harness itself")
			}
		}
	}
	return results, ctx.Err()
}

// carries tests a thunk on the identity function, so that its faults are not laid on the function that it calls.
func (r *Runner) carries(ctx context.Context, t ir.Type, named []ir.Type) bool {
	if !t.IsVector() && !t.IsAggregate() && t.Bits() <= 64 && t.Kind() != ir.HalfKind && t.Kind() != ir.BFloatKind {
		return true
	}
	if known, ok := r.carried.Load(t); ok {
		return known == true
	}
	identity := ir.NewFunc("identity", t)
	ir.At(identity.Body.NewBlock("")).Op(ir.Ret, ir.Void(), identity.AddParam(t, "x"))
	m := &ir.Module{Triple: r.config.Triple, Types: named, Funcs: []*ir.Func{identity}}
	object, err := r.config.Thunks(ctx, m)
	unharmed := err == nil && r.judge(ctx, []*ir.Module{m}, object, judge.Options{Effort: judge.Thorough})[0].Verdict != verdict.Miscompile
	if ctx.Err() == nil {
		r.carried.Store(t, unharmed)
	}
	return unharmed
}

func (r *Runner) judge(ctx context.Context, programs []*ir.Module, object []byte, o judge.Options) []verdict.Result {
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
	return results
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
		command.Path, command.Args = r.platform.emulator, slices.Concat(options, []string{e.path})
	}
	var ready []*job
	// Each of these would cost a start of the emulator.
	doomed := callersOf(object, e.missing)
	for _, j := range jobs {
		if doomed[j.fn.Name] {
			j.skipped = lacksHelper
		} else if err := j.writeScript(e); err != nil {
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
