package external

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/machine"
	"github.com/fixpoint/fixpoint/oracle/internal/refine"
)

// behaviour compares what a finished run made of one program with that program.
func (t *Tool) behaviour(ctx context.Context, s subject, r run, o judge.Options) (out judge.Outcome, err error) {
	out.Verdict = verdict.OK
	switch {
	case o.Effort == judge.Skip && !o.Costs:
	case s.module == nil:
		out.Result = machine.NotRun("the input could not be read")
	case t.family == judge.Llc:
		if o.Costs {
			out.Cost = countInstructions(r.Stdout)
		}
		if o.Effort != judge.Skip {
			out.Result, err = t.runCode(ctx, s, o)
		}
	default:
		out.Output, out.Result = t.readOutput(ctx, r)
		if reason := t.changesMeaning(); out.Output != nil && reason != "" {
			out.Result = machine.NotRun(reason)
		} else if out.Output != nil && o.Effort != judge.Skip {
			out.Result = refine.New(o.Effort).Check(ctx, s.module, o.Hint, out.Output)[0]
		}
		if out.Output != nil && o.Costs {
			out.Cost = out.Output.Size()
		}
	}
	return out, cmp.Or(err, ctx.Err())
}

var (
	// instruments matches the passes of opt whose job is to change what a program does.
	instruments = regexp.MustCompile(`\b(\w*san(cov|md)?|memprof\S*|instrprof|pgo-instr-gen|insert-gcov-profiling|\S*ee-instrument|` +
		`bounds-checking|kcfi|safe-stack|stack-protector|lower-?invoke|metarenamer|extract-blocks|\S*-safepoints|rewrite-statepoints-for-gc)\b|` +
		`fp-math|force-attribute`)
	// relaxes matches the options of llc under which correct code may differ from the IR, or from the libraries.
	relaxes = regexp.MustCompile(`fp-math|fp-contract=fast|soft|vector-bits|[=,]-(sse|fp-armv8|neon|x87)`)
)

// changesMeaning says why the output need not behave as the input does, if there is a reason.
func (t *Tool) changesMeaning() string {
	for _, option := range t.options {
		if t.family == judge.Opt && instruments.MatchString(option) || t.family == judge.Llc && relaxes.MatchString(option) {
			return option + " changes what a program means"
		}
	}
	return ""
}

// readOutput returns no module, and the verdict that follows from that, if the tool printed no good IR.
func (t *Tool) readOutput(ctx context.Context, r run) (*ir.Module, verdict.Result) {
	if r.flooded {
		return nil, unknown(t.name + " printed too much output to read")
	}
	output, err := t.Read(ctx, judge.Program{Name: "output", Text: r.Stdout})
	if err == nil {
		output.RefCounted = output.MLIR && strings.Contains(strings.Join(t.options, " "), "async-runtime-ref-counting")
		return output, verdict.Result{Verdict: verdict.OK}
	}
	// opt has verified its own output, so there the fault can only be the reader's.
	var syntax *irfile.SyntaxError
	if errors.As(err, &syntax) && syntax.Invalid && t.family == judge.Filter {
		return nil, verdict.Result{Verdict: verdict.Crash, Reason: verdict.InvalidOutput + syntax.Message}
	}
	return nil, unknown(fmt.Sprintf("cannot read what %s printed: %v", t.name, err))
}
