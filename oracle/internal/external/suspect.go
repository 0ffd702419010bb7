package external

import (
	"bytes"
	"context"
	"errors"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/pack"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
)

// locate finds the member at which a run failed, by the function or the line that the tool names.
func (b *batch) locate(ctx context.Context, p *pack.Pack, in judge.Invocation, r run) (int, error) {
	if len(p.Members) == 1 {
		return 0, nil
	}
	function := r.Function
	switch {
	case r.message.Line > 0:
		function = functionAt(in.Input, r.message.Line)
	case function != "" || b.tool.family != judge.Opt || r.Ending == judge.Finished || r.Ending == judge.Rejected:
	case r.message.Kind == diagnose.InvalidOutput:
		// The verifier names no function, and -verify-each takes quadratic time. Fixpoint's reader gives a line.
		in.Extra, in.Discard = []string{"-disable-verify"}, false
		again, err := b.tool.run(ctx, in)
		if err != nil {
			return 0, err
		}
		_, err = llvm.Parse("output", again.Stdout)
		if invalid, ok := errors.AsType[*irfile.SyntaxError](err); ok {
			function = functionAt(again.Stdout, invalid.Line)
		}
	default:
		if len(in.Extra) == 0 {
			b.tool.silentDumps.Store(true)
			in.Extra, in.CPU = []string{logPassesOption}, 2*in.CPU
		}
		again, err := b.tool.run(ctx, in)
		if err != nil {
			return 0, err
		}
		function = again.Function
	}
	if owner, ok := p.Owners[function]; ok {
		return owner, nil
	}
	return nobodyNamed, nil
}

// functionAt names the function whose definition holds a line of a printed module.
func functionAt(text []byte, line int) (name string) {
	for content := range bytes.Lines(text) {
		if bytes.HasPrefix(content, []byte("define ")) || bytes.HasPrefix(content, []byte("func.func ")) {
			_, rest, _ := bytes.Cut(content, []byte("@"))
			before, _, _ := bytes.Cut(rest, []byte("("))
			name = string(before)
		}
		if line--; line == 0 {
			return name
		}
		if bytes.HasPrefix(content, []byte("}")) {
			name = ""
		}
	}
	return ""
}

// suspect judges alone a program at which a pack failed. A short run comes first, to see if it is a known bug.
func (b *batch) suspect(ctx context.Context, place int) error {
	s := printed(b.programs[place])
	in := judge.Invocation{Input: s.text, CPU: min(b.tool.limits.CPU, b.tool.pace.budget(s.size(""))), Dump: true}
	r, err := b.tool.run(ctx, in)
	if err != nil {
		return err
	}
	glimpse := located(verdict.Crash, r)
	switch r.Ending {
	case judge.Finished:
		b.tool.pace.relax()
	case judge.Rejected, judge.Unsupported:
		b.outcomes[place] = judge.Outcome{Result: unknown(b.tool.name + " refuses it: " + r.Message), Refused: true}
		return nil
	case judge.OutOfTime, judge.OutOfMemory:
		glimpse.Verdict = verdict.Hang
		fallthrough
	case judge.Crashed:
		if glimpse = verdict.Signed(glimpse); b.options.Settled != nil && b.options.Settled(glimpse) {
			b.outcomes[place] = judge.Outcome{Result: glimpse, Unconfirmed: true}
			return nil
		}
	}
	return b.confirm(ctx, place, nil)
}

// confirm replaces a program's outcome by that of a check on its own.
func (b *batch) confirm(ctx context.Context, place int, hint *verdict.Witness) (err error) {
	o := b.options
	o.Hint = hint
	out, err := b.alone.checkAlone(ctx, printed(b.programs[place]), o)
	if errors.Is(err, judge.ErrRejected) {
		out, err = judge.Outcome{Result: unknown("program" + err.Error()), Refused: true}, nil
	}
	if out.Verdict == verdict.Order && !o.Costs {
		out.Result = verdict.Result{Verdict: verdict.OK, Judged: out.Judged}
	}
	b.outcomes[place], b.confirmed[place] = out, true
	return err
}

// judged records a verdict on behaviour. A miscompile counts only if it shows again outside its pack.
func (b *batch) judged(ctx context.Context, place int, result verdict.Result) error {
	if b.outcomes[place].Result = result; result.Verdict != verdict.Miscompile {
		return nil
	}
	result.Pass = b.tool.onlyPass()
	if result = verdict.Signed(result); b.options.Settled != nil && b.options.Settled(result) {
		b.outcomes[place].Result, b.outcomes[place].Unconfirmed = result, true
		return nil
	}
	return b.confirm(ctx, place, result.Witness)
}
