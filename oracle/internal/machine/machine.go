// Package machine runs a code generator's output, natively or under qemu-user, against the interpreter.
//
// One link and one process serve a whole batch. Each function runs only on inputs that the interpreter has
// shown to be well defined and free of calls that leave the module.
package machine

import (
	"cmp"
	"context"
	"errors"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/layout"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// Compile turns a module into a relocatable ELF object.
type Compile func(context.Context, *ir.Module) ([]byte, error)

// Code is what the compiler under test made of some programs.
type Code struct {
	Object []byte
	// Assembly returns the same as text, or nothing. It is called only to look into a difference under an emulator.
	Assembly func() []byte
}

// Config says what a Runner runs.
type Config struct {
	Processes          *proc.Runner
	Triple, DataLayout string
	// Compile compiles the harness, with the calling conventions of the code under test.
	Compile Compile
	// Plain compiles for any processor of the architecture.
	Plain Compile
	// List, if set, returns the assembly of a program as Compile would make it for a function with that "target-cpu"
	// and those "target-features". Both may be empty.
	List func(program, cpu, features string) (string, error)
	// LeastVectorBits is the size that the command tells the compiler to assume of scalable vector registers, or 0.
	LeastVectorBits int
	// Unusable, if set, names library functions that the code under test would call in the wrong way.
	Unusable func(symbol string) bool
	// NeedsLibc says that the compiler has no inline assembly, so that system calls and helpers must come from libraries.
	NeedsLibc bool
}

// Runner runs machine code. It may be used from several goroutines.
type Runner struct {
	config   Config
	platform platform
	layout   *layout.Layout
	// unfit and fits are the platform's patterns unfit and libraries.
	unfit, fits *regexp.Regexp
	// version returns that of the emulator.
	version func() int
	// missing holds the symbols that no library has.
	missing sync.Map
	// carried holds, for each trivial function that was tested, whether it came through.
	carried sync.Map
	// works is set once the runtime alone has been linked and started.
	works atomic.Bool
	// unconfined says why the kernel does not confine the code, if it does not.
	unconfined error
}

// New returns a runner, or says why code for the triple cannot be run on this machine.
func New(config Config) (r *Runner, err error) {
	r = &Runner{config: config, unconfined: config.Processes.CanConfine()}
	r.platform, err = findPlatform(config.Triple)
	if err != nil {
		return nil, err
	}
	if config.NeedsLibc && r.platform.libc == "" {
		return nil, errors.New("the static libc and libgcc are not installed")
	}
	if r.unconfined != nil && !errors.Is(r.unconfined, proc.ErrCannotConfine) {
		return nil, setupError(r.unconfined)
	}
	r.layout, err = layout.Parse(config.DataLayout)
	if err != nil {
		return nil, err
	}
	if r.layout.LaneBits(ir.Ptr()) != 8*r.platform.wordBytes {
		return nil, errors.New("its pointers are narrower than the machine's")
	}
	r.version = sync.OnceValue(r.emulatorVersion)
	r.unfit, r.fits = matcher(r.platform.unfit), matcher(r.platform.libraries)
	_, err = r.processorFor(nil, ir.NewFunc("", ir.Void()))
	if err != nil {
		return nil, Classify(err)
	}
	return r, nil
}

// job is the running of one function.
type job struct {
	program   int
	module    *ir.Module
	fn        *ir.Func
	processor processor
	trials    refine.Trials
	frame     *frame
	thunk     string
	script
	calls        []call
	variables    map[string]variable
	observations []refine.Observation
	// skipped says why the function has no observations, or fewer than samples.
	skipped string
	// result is the verdict on the observations.
	result verdict.Result
}

// NotRun is the verdict on a program whose machine code could not be run.
func NotRun(why string) verdict.Result {
	return verdict.Result{Verdict: verdict.Unknown, Reason: "it compiles, but behaviour was not checked: " + why}
}

// Judge runs programs that were compiled together into one object, and gives each its verdict.
// The programs use opaque pointers. It fails only if ctx ends or with ErrSetup, and even then has a result for each.
func (r *Runner) Judge(ctx context.Context, programs []*ir.Module, code Code, o judge.Options) ([]verdict.Result, error) {
	results, err := r.judge(ctx, programs, code, o)
	for i, result := range results {
		if result.Verdict != verdict.Miscompile {
			continue
		}
		fault, failure := r.harnessFault(ctx, programs[i], programs[i].Func(result.Function))
		if fault != "" {
			results[i], err = NotRun(fault), cmp.Or(err, failure)
		}
	}
	return results, cmp.Or(ctx.Err(), err)
}

func (r *Runner) judge(ctx context.Context, programs []*ir.Module, code Code, o judge.Options) (_ []verdict.Result, setup error) {
	checker := refine.New(o.Effort)
	jobs := r.plan(checker, programs, o)
	runnable := slices.DeleteFunc(slices.Clone(jobs), func(j *job) bool { return j.skipped != "" })
	if len(runnable) > 0 {
		err := r.runAll(ctx, checker, runnable, programs, code)
		if err != nil {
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
		if len(j.observations) == 0 {
			j.result = NotRun(j.skipped)
		}
		summaries[j.program].AddCode(j.fn, j.result, j.trials.Samples[:len(j.observations)])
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
	processors := processors{runner: r, flags: sharedFlags(programs), known: map[string]processor{}}
	for i, program := range programs {
		m := *program
		m.DataLayout = r.config.DataLayout
		entries := slices.DeleteFunc(slices.Collect(m.Definitions()), func(f *ir.Func) bool {
			return !interp.IsEntry(f)
		})
		refusal := unrunnableModule(&m)
		if r.unconfined != nil && !o.Generated {
			refusal = "machine code from a file is run only under confinement, and " + r.unconfined.Error()
		}
		for _, f := range entries {
			n := quickSamples
			// A witness cannot be tried by itself, but the thorough samples begin with the quick ones.
			if o.Effort == judge.Thorough || o.Hint != nil {
				n = max(n, thoroughSamples/len(entries))
			}
			j := &job{program: i, module: &m, fn: f, skipped: cmp.Or(refusal, unrunnableFunc(f, f))}
			if j.skipped == "" {
				j.skipped = j.prepare(checker, &processors, n)
			}
			jobs = append(jobs, j)
		}
	}
	return jobs
}

// prepare gives a job its processor and n samples, or says why it is not run.
func (j *job) prepare(checker *refine.Checker, processors *processors, n int) (reason string) {
	var err error
	j.processor, err = processors.get(j.fn)
	if err != nil {
		return err.Error()
	}
	j.trials, reason = checker.Trials(j.module, j.fn, j.processor.Processor, n)
	for _, f := range j.trials.Funcs {
		reason = cmp.Or(reason, unrunnableFunc(f, j.fn))
	}
	for _, g := range j.trials.Globals {
		reason = cmp.Or(reason, unrunnableGlobal(g))
	}
	return reason
}

// runAll links the jobs' code with a harness, runs it and gives each job its result.
func (r *Runner) runAll(ctx context.Context, checker *refine.Checker, jobs []*job, programs []*ir.Module, code Code) error {
	objects, err := r.objects(ctx, jobs, programs, code.Object)
	if err != nil {
		return err
	}
	fitsLibraries := !slices.ContainsFunc(jobs, func(j *job) bool { return !j.processor.fitsLibraries })
	err = r.withProgram(ctx, objects, fitsLibraries, func(e *executable) error {
		var ready []*job
		for _, j := range jobs {
			err := j.writeScript(&r.platform.architecture, e)
			if err != nil {
				j.skipped = err.Error()
			} else {
				ready = append(ready, j)
			}
		}
		err := r.execute(ctx, e, ready)
		if err != nil {
			return err
		}
		return r.judgeJobs(ctx, checker, e, ready, code)
	})
	if err != nil && !errors.Is(err, ErrSetup) {
		return cmp.Or(r.checkSetup(ctx), err)
	}
	return err
}

// objects compiles a harness, and returns it after the code under test, both ready to link.
func (r *Runner) objects(ctx context.Context, jobs []*job, programs []*ir.Module, compiled []byte) ([]object, error) {
	called, err := r.platform.undefinedIn(compiled)
	if err != nil {
		return nil, err
	}
	harness, err := r.compileHarness(ctx, r.config.Compile, jobs, programs, called)
	if err != nil {
		return nil, err
	}
	tested, err := r.platform.isolate(compiled, testedPrefix, harness.defined)
	return []object{tested, harness}, err
}

// judgeJobs gives each job that has run its result.
func (r *Runner) judgeJobs(ctx context.Context, checker *refine.Checker, e *executable, jobs []*job, code Code) error {
	// A program is reported for its first wrong function, so its later ones are not run again.
	failed := map[int]bool{}
	for i, j := range jobs {
		j.result = checker.Judge(j.module, j.fn, j.trials, j.observations)
		if j.result.Verdict != verdict.Miscompile || failed[j.program] {
			continue
		}
		wrong := r.misemulated(j, code)
		if wrong != "" {
			j.observations, j.skipped = nil, wrong
			continue
		}
		// An earlier function may have spoiled the memory or the processor's state.
		if i > 0 {
			err := r.execute(ctx, e, []*job{j})
			if err != nil {
				return err
			}
			j.result = checker.Judge(j.module, j.fn, j.trials, j.observations)
		}
		failed[j.program] = j.result.Verdict == verdict.Miscompile
	}
	return nil
}
