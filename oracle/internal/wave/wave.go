// Package wave judges a uniformity analysis, by running a function in several lanes as a GPU would.
//
// Lanes run one after another. Two executions of an operation count as made together if they are in the same
// round of every loop around it, which is LLVM's maximal convergence where control flow is reducible.
package wave

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/interp"
)

const (
	threadID      = "llvm.amdgcn.workitem.id.x"
	readFirstLane = "llvm.amdgcn.readfirstlane"
)

// The sizes of a check.
const (
	lanes         = 6
	quickWaves    = 4
	thoroughWaves = 256
	laneSteps     = 5000
)

// Checker is scratch space for one goroutine.
type Checker struct {
	waves   int
	loader  interp.Loader
	machine interp.Machine
	trace
}

// New returns a checker.
func New(effort judge.Effort) *Checker {
	c := &Checker{waves: quickWaves, trace: newTrace()}
	if effort == judge.Thorough {
		c.waves = thoroughWaves
	}
	c.machine.Watch, c.machine.Supply = c.watch, c.supply
	return c
}

// isSink reports whether op is a call that gives nothing back, and so tells the analysis nothing.
func isSink(op *ir.Op) bool { return op.Code == ir.Call && op.Callee() != "" && len(op.Results) == 0 }

// Obstacle says why a function cannot be run as a wave, or returns "".
func Obstacle(f *ir.Func) string {
	// These can promise that a wave has a single lane.
	_, sized := f.Meta.Get("reqd_work_group_size")
	if sized || f.Attrs.Fn.Has(`"amdgpu-flat-work-group-size"`) {
		return "the function limits the size of its work group"
	}
	if slices.ContainsFunc(f.Params, func(p *ir.Value) bool { return p.Type.IsPointer() || p.Type.IsAggregate() }) {
		return "lanes do not share memory here, and the function takes a pointer or an aggregate"
	}
	for op := range f.Ops() {
		args := op.Args
		callee := op.Callee()
		if callee == threadID || isSink(op) || strings.HasPrefix(callee, readFirstLane) {
			args = args[1:]
		} else if op.Code.Is(ir.Reads|ir.Writes|ir.Pad) || op.Code == ir.Alloca || len(op.Regions) > 0 {
			return "lanes do not share memory here, and the function has a " + op.Code.String()
		}
		if slices.ContainsFunc(args, func(v *ir.Value) bool { return v.Type.IsPointer() || v.Kind >= ir.ConstGlobal }) {
			return "lanes do not share memory here, and the function uses an address"
		}
	}
	return ""
}

// Check runs f, which has no Obstacle, on several waves. It reports a miscompile if an operation for which
// uniform holds gives different results, or takes different ways, in lanes that execute it together.
func (c *Checker) Check(m *ir.Module, f *ir.Func, uniform func(*ir.Op) bool, hint *verdict.Witness) verdict.Result {
	result := verdict.Result{Verdict: verdict.Unknown, Function: f.Name}
	c.loops, c.uniform = f.Body.Dominators().Loops(), uniform
	if c.loops == nil {
		result.Reason = "control flow is irreducible"
		return result
	}
	err := c.loader.Reset(m.DataLayout)
	if err != nil {
		result.Reason = err.Error()
		return result
	}
	fn := c.loader.Load(new(interp.Index(m)), f, interp.Source)
	draw := newDrawer(fn)
	waves := c.waves
	if hint != nil {
		waves = max(waves, thoroughWaves/8) // a failure was seen on a program like this one
	}
	for range waves {
		inputs := draw.wave()
		if !c.run(fn, inputs) {
			continue
		}
		result.Judged = true
		if c.split != nil {
			result = c.split.report(fn, inputs)
			result.Pass = "uniformity " + c.setting(c.split.op)
			return verdict.Signed(result)
		}
	}
	if !result.Judged {
		result.Reason = "no wave ran without undefined behaviour: " + c.machine.Reason + c.machine.Doubt
		return result
	}
	return verdict.Result{Verdict: verdict.OK, Judged: true}
}

// run reports whether the whole wave was well defined. Otherwise the compiler owed it nothing.
func (c *Checker) run(fn *interp.Function, inputs [lanes]laneInput) bool {
	c.startWave()
	for i := range inputs {
		c.startLane(i, inputs[i].id)
		c.machine.Run(fn, &inputs[i].Input, interp.Plan{Steps: laneSteps})
		if c.machine.Ending != interp.Returned || c.machine.Doubt != "" {
			return false
		}
	}
	return true
}

// setting says which part of an analysis should have caught op, so that its bugs get different signatures.
func (c *Checker) setting(op *ir.Op) string {
	outside := func(b *ir.Block) bool { return !c.loops.Holds(c.loops.Of(b), op.Block()) }
	switch loop := c.loops.Of(op.Block()); {
	case slices.ContainsFunc(op.From, outside):
		return "at a loop exit"
	case slices.ContainsFunc(op.Args, func(v *ir.Value) bool { return v.Kind == ir.Result && outside(v.Def.Block()) }):
		return "after a loop"
	case op.Code != ir.Phi:
		return "of data"
	case loop != nil && loop.Header == op.Block():
		return "at a loop header"
	}
	return "at a join"
}

// split is an operation called uniform on which two lanes disagreed.
type split struct {
	op    *ir.Op
	lanes [2]int
	saw   [2]string
}

func (s *split) report(fn *interp.Function, inputs [lanes]laneInput) verdict.Result {
	what := fmt.Sprintf("the %v in block %%%s", s.op.Code, s.op.Block().Name)
	v := s.op.Result()
	if v != nil && v.Name != "" {
		what = fmt.Sprintf("the %v %%%s", s.op.Code, v.Name)
	} else if s.op.Block().Name == "" {
		what = "a " + s.op.Code.String()
	}
	first, second := inputs[s.lanes[0]], inputs[s.lanes[1]]
	return verdict.Result{
		Verdict: verdict.Miscompile, Evidence: verdict.WrongValue, Judged: true, Function: fn.IR.Name,
		Reason: what + " is called uniform, but differs between lanes that execute it together",
		Witness: &verdict.Witness{
			Args:    first.spell(fn),
			Setting: fmt.Sprintf("that is lane %d; lane %d of the same wave has (%s)", first.id, second.id, strings.Join(second.spell(fn), ", ")),
			Source:  fmt.Sprintf("%s in lane %d, and %s in lane %d", s.saw[0], first.id, s.saw[1], second.id),
			Output:  "the same in both lanes",
		},
	}
}
