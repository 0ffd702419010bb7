package pipeline

import (
	"context"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/compiler/internal/pass"
	"github.com/fixpoint/fixpoint/internal/engine"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/verdict"
)

// Compile runs the passes on a copy of each function in turn, until one fails.
func (p *Pipeline) Compile(ctx context.Context, src *ir.Module, run engine.Run) (engine.Compiled, error) {
	p = p.fitted(src)
	out := engine.Compiled{Module: src.ShallowClone()}
	out.Module.RefCounted = src.RefCounted || p.has(asyncEnd)
	for i, f := range src.Funcs {
		if f.IsDeclaration() || len(p.steps) == 0 || !src.MLIR && f.HasUnknown() {
			continue
		}
		err := ctx.Err()
		if err != nil {
			return engine.Compiled{}, err
		}
		c := &pass.Context{Run: run, Module: src, Func: f.Clone()}
		failure := p.run(c, func(stage int) {
			if stage == len(out.Stages) {
				out.Stages = append(out.Stages, src.ShallowClone())
			}
			out.Stages[stage].Funcs[i] = c.Func.Clone()
		})
		out.Module.Funcs[i], out.Rewrites = c.Func, out.Rewrites+c.Rewrites
		out.Work = append(out.Work, c.Work...)
		if c.Loop != nil {
			failure = p.diagnose(f, c)
		}
		if failure != nil {
			failure.Pass, failure.Function = c.Pass, f.Name
			out.Failure, out.Module, out.Stages = new(verdict.Signed(*failure)), nil, nil
			break
		}
	}
	return out, nil
}

// run takes one function through the passes. It returns a crash, and leaves a hang in c.Loop.
func (p *Pipeline) run(c *pass.Context, stageEnded func(stage int)) (crash *verdict.Result) {
	defer func() {
		thrown := recover()
		if thrown != nil {
			crash = &verdict.Result{Verdict: verdict.Crash, Reason: fmt.Sprint(thrown), Frames: panicFrames()}
		}
	}()
	ended := 0
	for i, s := range p.steps {
		if c.KeepStages && i > 0 && s.stage != p.steps[i-1].stage {
			stageEnded(ended)
			ended++
		}
		c.Pass = s.name
		s.run(c)
		c.Ended()
		if c.Loop != nil {
			break
		}
		if !c.Verify {
			continue
		}
		invalid, ok := errors.AsType[*ir.InvalidError](c.Func.Verify())
		if ok {
			return &verdict.Result{Verdict: verdict.Crash, Reason: verdict.InvalidOutput + invalid.Err.Error()}
		}
	}
	return nil
}

// panicFrames names the functions between a panic and run, innermost first.
func panicFrames() (names []string) {
	const ownFrames = 3 // Callers, this function and the deferred one
	var callers [32]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(ownFrames, callers[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		name := path.Base(frame.Function)
		if strings.HasSuffix(name, "(*Pipeline).run") {
			break
		}
		if !strings.HasPrefix(name, "runtime.") {
			names = append(names, name)
		}
	}
	return slices.Compact(names) // the depth of a recursion depends on the program
}
