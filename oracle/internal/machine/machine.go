// Package machine runs a code generator's output, natively or under qemu-user, against the interpreter.
//
// One link and one process serve a whole batch. Each function runs only on inputs that the interpreter has
// shown to be well defined and free of calls that leave the module.
package machine

import (
	"bytes"
	"cmp"
	"context"
	"debug/elf"
	_ "embed"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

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
	// works is set once the runtime alone has been linked and started.
	works atomic.Bool
	// unconfined says why the kernel does not confine the code, if it does not.
	unconfined error
}

// New compiles the runtime. Its error says why code for the triple cannot be run on this machine.
func New(ctx context.Context, config Config) (r *Runner, err error) {
	r = &Runner{config: config, unconfined: config.Processes.CanConfine()}
	r.platform, err = findPlatform(config.Triple)
	if err != nil {
		return nil, err
	}
	if r.unconfined != nil && !errors.Is(r.unconfined, proc.ErrCannotConfine) {
		return nil, setupError(r.unconfined)
	}
	r.layout, err = layout.Parse(config.DataLayout)
	if err != nil {
		return nil, err
	}
	runtime, err := llvm.Parse("runtime.ll", runtimeText)
	if err != nil {
		return nil, err
	}
	runtime.Triple = config.Triple
	r.runtime, err = config.Runtime(ctx, runtime)
	if err != nil {
		return nil, Classify(err)
	}
	if _, err := elf.NewFile(bytes.NewReader(r.runtime)); err != nil {
		return nil, errNotELF
	}
	return r, nil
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
// The programs use opaque pointers. It fails only if ctx ends or with ErrSetup, and even then has a result for each.
func (r *Runner) Judge(ctx context.Context, programs []*ir.Module, object []byte, o judge.Options) ([]verdict.Result, error) {
	results, err := r.judge(ctx, programs, object, o)
	for i, result := range results {
		if result.Verdict != verdict.Miscompile {
			continue
		}
		f := programs[i].Func(result.Function)
		for _, t := range append(ir.TypesOf(f.Params), f.Ret) {
			if unharmed, failure := r.carries(ctx, t, programs[i].Types); !unharmed {
				err = cmp.Or(err, failure)
				results[i] = NotRun("the code generator garbles a " + t.String() + " in the harness itself")
			}
		}
	}
	return results, cmp.Or(ctx.Err(), err)
}

// carries tests a thunk on the identity function, so that its faults are not laid on the function that it calls.
func (r *Runner) carries(ctx context.Context, t ir.Type, named []ir.Type) (bool, error) {
	if !t.IsVector() && !t.IsAggregate() && t.Bits() <= 64 && t.Kind() != ir.HalfKind && t.Kind() != ir.BFloatKind {
		return true, nil
	}
	if known, ok := r.carried.Load(t); ok {
		return known == true, nil
	}
	identity := ir.NewFunc("identity", t)
	ir.At(identity.Body.NewBlock("")).Op(ir.Ret, ir.Void(), identity.AddParam(t, "x"))
	m := &ir.Module{Triple: r.config.Triple, Types: named, Funcs: []*ir.Func{identity}}
	object, err := r.config.Thunks(ctx, m)
	if err = Classify(err); errors.Is(err, ErrSetup) {
		return false, err
	}
	unharmed := err == nil
	if unharmed {
		results, err := r.judge(ctx, []*ir.Module{m}, object, judge.Options{Effort: judge.Thorough, Generated: true})
		if err != nil {
			return false, err
		}
		unharmed = results[0].Verdict != verdict.Miscompile
	}
	if ctx.Err() == nil {
		r.carried.Store(t, unharmed)
	}
	return unharmed, nil
}

func (r *Runner) judge(ctx context.Context, programs []*ir.Module, object []byte, o judge.Options) (_ []verdict.Result, setup error) {
	checker := refine.New(o.Effort)
	jobs := r.plan(checker, programs, o)
	runnable := slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.skipped != "" })
	if len(runnable) > 0 {
		if err := r.runAll(ctx, runnable, programs, object); err != nil {
			for _, j := range runnable {
				j.observations, j.skipped = nil, err.Error()
			}
			if errors.Is(err, ErrSetup) {
				setup = err
			}
		}
	}
	summaries := make([]refine.Summary, len(programs))
	for _, j := range jobs {
		result := NotRun(j.skipped)
		if len(j.observations) > 0 {
			result = checker.Judge(j.module, j.fn, j.samples, j.observations)
		}
		summaries[j.program].AddCode(j.fn, result, j.samples[:len(j.observations)])
	}
	results := make([]verdict.Result, len(programs))
	for i, program := range programs {
		results[i] = summaries[i].Result(program, o.Hint != nil)
	}
	return results, setup
}

// How many inputs a function gets. Thorough ones are shared among the functions of a program.
const quickSamples, thoroughSamples = 24, 4000

func (r *Runner) plan(checker *refine.Checker, programs []*ir.Module, o judge.Options) (jobs []*job) {
	for i, program := range programs {
		m := *program
		m.DataLayout = r.config.DataLayout
		entries := slices.DeleteFunc(slices.Collect(m.Definitions()), func(f *ir.Func) bool {
			return !interp.IsEntry(f)
		})
		refusal := unrunnable(&m)
		if r.unconfined != nil && !o.Generated {
			refusal = "machine code from a file is run only under confinement, and " + r.unconfined.Error()
		}
		for _, f := range entries {
			n := quickSamples
			// A witness cannot be tried by itself, but the thorough samples begin with the quick ones.
			if o.Effort == judge.Thorough || o.Hint != nil {
				n = max(n, thoroughSamples/len(entries))
			}
			j := &job{program: i, module: &m, fn: f, skipped: refusal}
			if j.skipped == "" {
				j.samples, j.skipped = checker.Samples(&m, f, n)
			}
			jobs = append(jobs, j)
		}
	}
	return jobs
}

func (r *Runner) runAll(ctx context.Context, jobs []*job, programs []*ir.Module, compiled []byte) error {
	harness, err := r.config.Thunks(ctx, r.harness(jobs, programs))
	if err != nil {
		return Classify(err)
	}
	thunks, err := isolate(harness, nil)
	if err != nil {
		return err
	}
	tested, err := isolate(compiled, thunks.defined)
	if err != nil {
		return err
	}
	err = r.withProgram(ctx, []object{thunks, tested}, func(command proc.Command, e *executable) error {
		return r.execute(ctx, command, e, writeScripts(jobs, e, compiled))
	})
	if err != nil && !errors.Is(err, ErrSetup) {
		return cmp.Or(r.checkSetup(ctx), err)
	}
	return err
}
