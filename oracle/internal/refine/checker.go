// Package refine tests whether compiled functions do only what their source may do.
//
// Both run on the same inputs. Where they differ, the source's other choices are searched. The verdict is
// miscompile only if the search shows that none of them gives the output's behaviour.
package refine

import (
	"cmp"
	"context"
	"hash/maphash"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/flatten"
	"github.com/fixpoint/fixpoint/oracle/internal/inputs"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

// budget is what a check may spend. It counts steps and runs, never time, so that results repeat.
type budget struct {
	// enough is how many informative inputs end the test of a function.
	enough int
	// exhaustive is the largest space that is tried in full.
	exhaustive int
	// runSteps bounds a run, and longSteps the few that are repeated when it was too little.
	runSteps, longSteps int
	// steps bounds the whole check, but each function gets leastSteps.
	steps, leastSteps int
	// variants is how many ways of choosing an output gets on each input.
	variants int
	// searchRuns bounds the search for a source behaviour, and narrow is the most bits that it enumerates at once.
	searchRuns, narrow int
	shrinkTries        int
	steers             bool
}

func budgetFor(effort judge.Effort) budget {
	if effort == judge.Thorough {
		return budget{
			enough: 30_000, exhaustive: 257 * 257 * 3, runSteps: 1 << 13, longSteps: 8 << 20,
			steps: 12 << 20, leastSteps: 1 << 15, variants: 8, searchRuns: 1200, narrow: 8, shrinkTries: 2000, steers: true,
		}
	}
	// A dozen inputs show 70% of the miscompiles that 200 do, and a hundred show 99%. Fewer lose more than they save.
	quick := budget{
		enough: 12, exhaustive: 27, runSteps: 1 << 11, longSteps: 1 << 16,
		steps: 3 << 10, leastSteps: 3 << 10, variants: 2, searchRuns: 24, narrow: 2, shrinkTries: 64,
	}
	if effort == judge.Careful {
		const times = 8
		quick.enough *= times
		quick.steps *= times
	}
	return quick
}

// Checker holds the scratch space of checks. It serves one goroutine.
type Checker struct {
	// vscale, if not zero, is the vscale of all runs. Otherwise each function gets one that its attributes allow.
	vscale int

	budget budget
	loader interp.Loader
	// source makes the first choices, and other those that the search tries.
	source, other, output interp.Machine
	// exposed runs an output beside another thread.
	exposed   interp.Machine
	generator inputs.Generator
	steering  *inputs.Steering
	// compared is steering.Compared.
	compared   func(op *ir.Op, a, b uint64)
	explorer   *inputs.Explorer
	comparison comparison
	// targets are the blocks that differ, of which unrun have not run yet. Only a thorough check lists them.
	targets []inputs.Target
	unrun   int
	seed    maphash.Seed

	modules  []interp.Module
	fn       *interp.Function
	subjects []subject
	files    []Summary
	loaded   []*interp.Function
	print    fingerprint
	// spent counts the steps taken for the current function.
	spent int
}

// subject is one compiled form of the function under test.
type subject struct {
	module *interp.Module
	ir     *ir.Func
	print  fingerprint
	// fn is nil if the subject need not be run: its result is known, or is that of an equal one, or it is the source.
	fn          *interp.Function
	duplicateOf *subject
	// skipped says that the function is gone from the output, or that another one is already wrong there.
	unchanged, skipped bool
	result             verdict.Result
	// undecided counts the inputs on which the search gave up.
	undecided int
	// differs says that on one of them the output was seen to behave in another way, which may or may not be allowed.
	differs bool
	// partial says that a block which differs was never run, or that what differs is not modelled.
	partial bool
	// longRuns counts the runs that were repeated with more steps. Once one was endless, all get extraSteps.
	longRuns, extraSteps int
	// called lists the source's functions that took part in a run which the subject matched.
	called []*ir.Func
}

// New returns a checker that spends the given effort.
func New(effort judge.Effort) *Checker {
	c := &Checker{budget: budgetFor(effort)}
	if c.budget.steers {
		c.steering, c.explorer, c.seed = new(inputs.Steering), new(inputs.Explorer), maphash.MakeSeed()
		c.compared = c.steering.Compared
		c.source.KeepsPath, c.output.KeepsPath = true, true
	}
	return c
}

// Within returns a thorough checker that shares about that many steps among the functions of a program.
func Within(steps int) *Checker {
	c := New(judge.Thorough)
	c.budget.steps, c.budget.longSteps, c.budget.leastSteps = steps, steps, budgetFor(judge.Quick).leastSteps
	return c
}

// Check returns a result for each output: whether its functions refine those of the same name in src.
// Functions that only the module itself can call are judged through their callers, since a compiler may fit them
// to those calls. The hint, which may be nil, is tried first.
func (c *Checker) Check(ctx context.Context, src *ir.Module, hint *verdict.Witness, outputs ...*ir.Module) []verdict.Result {
	if slices.ContainsFunc(outputs, func(m *ir.Module) bool { return m.MLIR != src.MLIR }) {
		return slices.Repeat([]verdict.Result{unknown("LLVM IR and MLIR cannot be compared with each other")}, len(outputs))
	}
	written := src
	src, outputs = flatten.Pair(src, outputs)
	c.index(src, outputs)
	entries := 0
	for f := range src.Definitions() {
		if interp.IsEntry(f) {
			entries++
		}
	}
	c.files = slices.Grow(c.files[:0], len(outputs))[:len(outputs)]
	for i := range c.files {
		c.files[i].reset()
	}
	for f := range src.Definitions() {
		if !interp.IsEntry(f) {
			continue
		}
		c.setSubjects(func(m *interp.Module) *ir.Func { return m.Func(f.Name) })
		for i := range c.subjects {
			s := &c.subjects[i]
			s.skipped = c.files[i].worst.Verdict == verdict.Miscompile || s.ir == nil && interp.IsDiscardable(f)
			if s.skipped {
				s.result.Verdict = verdict.OK
			}
		}
		c.checkFunction(ctx, f, hint, max(c.budget.steps/entries, c.budget.leastSteps))
		for i := range c.files {
			c.files[i].add(f, &c.subjects[i])
		}
	}
	results := make([]verdict.Result, len(outputs))
	for i := range results {
		// With a hint the program is known to have failed, maybe in the very function that is now unknown.
		results[i] = c.files[i].Result(written, hint != nil || ctx.Err() != nil)
	}
	return results
}

// CheckPair reports whether one function refines another, whatever their names and linkage.
func (c *Checker) CheckPair(ctx context.Context, src *ir.Module, from *ir.Func, output *ir.Module, to *ir.Func) verdict.Result {
	src, outputs := flatten.Pair(src, []*ir.Module{output})
	from, to = src.Func(from.Name), outputs[0].Func(to.Name)
	c.index(src, outputs)
	c.setSubjects(func(*interp.Module) *ir.Func { return to })
	c.checkFunction(ctx, from, nil, c.budget.steps)
	var file Summary
	file.add(from, &c.subjects[0])
	r := file.Result(src, true)
	r.Functions, r.Compared = 1, min(1, r.Compared)
	return r
}

// The reasons for an unknown verdict that hold of IR and of machine code alike.
const (
	sourceTooLong  = "the source runs out of steps"
	neverDefined   = "the source is undefined on every input tried"
	mayBeAllowedBy = "a difference may be allowed by "
)

func unknown(reason string) verdict.Result {
	return verdict.Result{Verdict: verdict.Unknown, Reason: reason}
}

func graver(a, b verdict.Result) verdict.Result {
	if verdict.Graver(b.Verdict, a.Verdict) {
		a, b = b, a
	}
	a.Judged = a.Judged || b.Judged
	return a
}

func (c *Checker) index(src *ir.Module, outputs []*ir.Module) {
	c.modules = append(c.modules[:0], interp.Index(src))
	for _, m := range outputs {
		c.modules = append(c.modules, interp.Index(m))
	}
}

// setSubjects makes a subject of one function of each output.
func (c *Checker) setSubjects(find func(*interp.Module) *ir.Func) {
	n := len(c.modules) - 1
	c.subjects = slices.Grow(c.subjects[:0], n)[:n]
	for i := range c.subjects {
		m := &c.modules[i+1]
		c.subjects[i] = subject{module: m, ir: find(m), print: c.subjects[i].print}
	}
}

// checkFunction gives each subject that has no result yet its result.
func (c *Checker) checkFunction(ctx context.Context, f *ir.Func, hint *verdict.Witness, steps int) {
	if !slices.ContainsFunc(c.subjects, func(s subject) bool { return !s.skipped }) {
		return
	}
	c.loader.Uninterpreted = c.budget.steers
	reason := c.loadSource(f)
	defer func() { c.loader.Uninterpreted = false }()
	if reason != "" {
		for i := range c.subjects {
			c.subjects[i].result = graver(c.subjects[i].result, unknown(reason))
		}
	} else {
		c.loadSubjects()
		c.test(ctx, hint, steps)
	}
	for i := range c.subjects {
		s := &c.subjects[i]
		if s.unchanged && c.loader.Symbols() > 0 {
			s.called = c.reached()
		}
		if s.duplicateOf != nil {
			s.result, s.differs, s.partial, s.called = s.duplicateOf.result, s.duplicateOf.differs, s.duplicateOf.partial, s.duplicateOf.called
		}
	}
}

// reached returns the source's function and the definitions that it may call.
func (c *Checker) reached() (funcs []*ir.Func) {
	for f := range c.fn.Reached {
		funcs = append(funcs, f.IR)
	}
	return funcs
}

// loadSource returns why f cannot be run, if it cannot.
func (c *Checker) loadSource(f *ir.Func) (reason string) {
	// A compiler completes the data layout from the triple, and then reads the source by it.
	dataLayout := cmp.Or(c.modules[len(c.modules)-1].DataLayout, c.modules[0].DataLayout)
	least, most := interp.VScaleRange(f)
	c.loader.VScale = cmp.Or(c.vscale, min(max(least, interp.UsualVScale), most))
	err := c.loader.Reset(dataLayout)
	if err != nil {
		return err.Error()
	}
	c.fn, c.spent = c.loader.Load(&c.modules[0], f, interp.Source), 0
	for _, shape := range c.fn.Params {
		if !shape.Modelled {
			return notModelled("the type " + shape.Type.String())
		}
	}
	return ""
}

func notModelled(what string) string { return "not modelled: " + what }

func (c *Checker) loadSubjects() {
	c.loaded = c.loaded[:0]
	c.print.reset(c.fn.IR)
	for i := range c.subjects {
		s := &c.subjects[i]
		switch {
		case s.result.Verdict != "":
			continue
		case s.ir == nil || s.ir.IsDeclaration():
			s.result = unknown("the output does not define the function")
			continue
		}
		s.print.reset(s.ir)
		s.unchanged = (s.print.equal(&c.print) || c.alike(c.fn.IR, s.ir)) && c.sameSymbols(&c.modules[0], s.module)
		if s.unchanged {
			continue
		}
		for j := range i {
			t := &c.subjects[j]
			if t.fn != nil && t.print.equal(&s.print) && c.sameSymbols(t.module, s.module) {
				s.duplicateOf = t
			}
		}
		if s.duplicateOf != nil {
			continue
		}
		fn := c.loader.Load(s.module, s.ir, interp.Output)
		reason := incomparable(c.fn, fn, &c.modules[0], s.module)
		if reason != "" {
			s.result = unknown(reason)
			continue
		}
		s.fn, c.loaded = fn, append(c.loaded, fn)
	}
}
