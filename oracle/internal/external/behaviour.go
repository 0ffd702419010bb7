package external

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
	"github.com/fixpoint/fixpoint/oracle/internal/machine"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// behaviour compares what a finished run made of one program with that program.
func (t *Tool) behaviour(ctx context.Context, p judge.Program, r ending.Run, o judge.Options) (out judge.Outcome, err error) {
	out.Verdict = verdict.OK
	switch {
	case o.Effort == judge.Skip && !o.Costs:
	case p.Module == nil:
		out.Result = machine.NotRun("the input could not be read")
	case t.traits().MachineCode:
		if o.Costs {
			out.Cost = countInstructions(r.Stdout)
		}
		if o.Effort != judge.Skip {
			out.Result, err = t.runCode(ctx, p, o)
			out.Result = t.withMarkers(ctx, p.Module, out.Result)
		}
	default:
		out.Output, out.Result = t.readOutput(ctx, r)
		reason := t.changesMeaning()
		if out.Output != nil && reason != nil {
			out.Result = machine.NotRun(reason.Error())
		} else if out.Output != nil && o.Effort != judge.Skip {
			out.Result = refine.New(o.Effort).Check(ctx, p.Module, o.Hint, out.Output)[0]
		}
		if out.Output != nil && o.Costs {
			out.Cost = out.Output.Size()
		}
	}
	if p.Module != nil {
		out.Functions = refine.CountFunctions(p.Module)
	}
	return out, cmp.Or(err, ctx.Err())
}

// changesMeaning says why the output need not behave as the input does, if there is a reason.
func (t *Tool) changesMeaning() error {
	effect, name := t.driver.Command().Effect()
	if effect == toolcmd.Changes {
		return errors.New(name + " changes what a program means")
	}
	return nil
}

// doubted turns a miscompile into unknown if one of the command's options or passes may allow the difference.
func (t *Tool) doubted(m *ir.Module, r verdict.Result) verdict.Result {
	if r.Verdict != verdict.Miscompile {
		return r
	}
	doubt := verdict.Result{Verdict: verdict.Unknown, Function: r.Function, Functions: r.Functions, Compared: max(0, r.Compared-1)}
	switch effect, name := t.driver.Command().Effect(); {
	case effect == toolcmd.Unlisted:
		doubt.Reason = fmt.Sprintf("behaviour differs, but %s is not known to preserve it; if it must, use the filter: env %s",
			name, t.driver.Command().Plus(strings.Fields(t.traits().Text)...))
	case effect == toolcmd.RelaxesFloats && usesFloats(m):
		doubt.Reason = fmt.Sprintf("behaviour differs, but %s lets floating-point results change", name)
	default:
		return r
	}
	return doubt
}

func usesFloats(m *ir.Module) bool {
	for f := range m.Definitions() {
		for op := range f.Ops() {
			if slices.ContainsFunc(op.Args, func(v *ir.Value) bool { return v.Type.Scalar().IsFloat() }) {
				return true
			}
		}
	}
	return false
}

// readOutput returns no module, and the verdict that follows from that, if the tool printed no good IR.
func (t *Tool) readOutput(ctx context.Context, r ending.Run) (*ir.Module, verdict.Result) {
	if r.Flooded {
		return nil, unknown(t.name() + " printed too much output to read")
	}
	output, err := t.Read(ctx, judge.Program{Name: "output", Text: r.Stdout})
	if err == nil {
		output.RefCounted = output.MLIR && strings.Contains(t.driver.Command().String(), "async-runtime-ref-counting")
		return output, verdict.Result{Verdict: verdict.OK}
	}
	// A standard tool has verified its own output, so there the fault can only be the reader's.
	syntax, ok := errors.AsType[*irfile.SyntaxError](err)
	if ok && syntax.Invalid && !t.traits().Standard {
		return nil, verdict.Result{Verdict: verdict.Crash, Reason: verdict.InvalidOutput + syntax.Message}
	}
	return nil, unknown(fmt.Sprintf("cannot read what %s printed: %v", t.name(), err))
}
