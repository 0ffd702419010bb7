package driver

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
)

const (
	logPasses  = "-debug-pass-manager=quiet"
	noVerifier = "-disable-verify"
	// A log of every pass costs a long pipeline several times its own time, unless the input is smaller than this.
	smallInput = 32 << 10
	// From this size on, -O2 takes about 0.2 s, which is worth saving.
	largeInput = 512 << 10
)

type opt struct{ llvmTool }

func (t opt) start(ctx context.Context) error {
	r, err := t.tryTrivial(ctx)
	// Some passes exist only for modules that name a machine.
	for _, arch := range []string{"x86_64", "amdgcn", "aarch64", "riscv64", "nvptx64"} {
		if err == nil && t.refusal(r) != nil {
			r, err = t.tryOn(ctx, tripleText(arch)+plainProgram)
		}
	}
	return cmp.Or(err, t.refusal(r))
}

func (t opt) Profile() judge.Profile {
	p := t.profile(t.banner(versionLine))
	p.Capacity, p.ShardSize = 2400, 2500
	if t.command.HasDefaultPipeline() {
		p.ShardSize = 1000
	}
	return p
}

func (t opt) Syntax() ir.Syntax { return t.syntax(t.bare()) | ir.ScalableVectors }

// Run has the tool log its passes where its stack dump does not name the pass and the function.
func (t opt) Run(ctx context.Context, in judge.Invocation) (ending.Run, error) {
	c := t.withoutFixpointCheck(t.reading(in), in.Fixpoint).Plus("-S")
	if in.Discard {
		c = c.Without("S").Plus("-disable-output")
	}
	logged := c.Without("debug-pass-manager").Plus(logPasses)
	if in.Profile || in.Dump && (len(in.Input) < smallInput && t.OnlyPass() == "" || t.silentDumps.Load() && t.OnlyPass() != "") {
		return t.execute(ctx, logged, in)
	}
	if in.Dump && len(in.Input) >= largeInput {
		c = verifyingFunctions(c)
	}
	r, err := t.execute(ctx, c, in)
	wholeModule := r.Complaint.Kind == diagnose.InvalidOutput && !slices.Contains(in.Extra, noVerifier)
	// A dump names all the passes of a loop pipeline at once.
	if err != nil || !in.Dump || !r.Dumped || wholeModule || r.Function != "" && !strings.Contains(r.Pass, ",") {
		return r, err
	}
	t.silentDumps.Store(r.Function == "")
	if in.CPU == 0 && r.Ending != judge.Crashed && !r.Seen.Cycle {
		return r, nil // the samples that follow will tell
	}
	in.CPU *= 2
	again, err := t.execute(ctx, logged, in)
	if again.Ending == r.Ending {
		return again, err
	}
	return r, err
}

// verifyingFunctions has a command such as `opt -O2` verify each function at the end. Invalid output then comes with
// the name of its function, which saves a second run.
func verifyingFunctions(c toolcmd.Command) toolcmd.Command {
	passes := c.Pipeline()
	levels := c.Where(toolcmd.Option.IsLevel).Options
	if len(levels) == 1 && len(passes) == 0 {
		passes = []toolcmd.Pass{{Text: "default<" + levels[0].Name() + ">"}}
	}
	// An older opt takes passes as switches too, but not beside -passes.
	switches := c.Without("S", "disable-output", "opaque-pointers").Where(func(o toolcmd.Option) bool { return o.Value() == "" && !o.IsLevel() })
	if len(passes) != 1 || passes[0].Name() != "default" || len(switches.Options) > 0 || c.Has("enable-new-pm") {
		return c
	}
	return withPipeline(c, append(passes, toolcmd.Pass{Within: []string{"function"}, Text: "verify"}))
}

func (t opt) withoutFixpointCheck(c toolcmd.Command, check judge.FixpointCheck) toolcmd.Command {
	const unchecked = "no-verify-fixpoint"
	passes, changed := c.Pipeline(), false
	for i, p := range passes {
		if check == judge.AsWritten || p.Name() != toolcmd.InstCombine || strings.Contains(p.Parameters(), unchecked) {
			continue
		}
		parameters := p.Parameters() + ";" + unchecked
		if check == judge.TwoIterations && !strings.Contains(parameters, "max-iterations") {
			parameters += ";max-iterations=2"
		}
		passes[i].Text, changed = toolcmd.InstCombine+"<"+strings.TrimPrefix(parameters, ";")+">", true
	}
	if !changed || t.probe(t.bare("-passes="+toolcmd.InstCombine+"<"+unchecked+">"), plainProgram).Ending != judge.Finished {
		return c
	}
	return withPipeline(c, passes)
}

func (t opt) Culprit(ctx context.Context, in judge.Invocation, r ending.Run) (string, error) {
	if r.Complaint.Kind != diagnose.InvalidOutput {
		return t.filter.Culprit(ctx, in, r)
	}
	// The verifier of a module names no function, and -verify-each takes quadratic time. That of a function does.
	passes, err := t.Passes(ctx)
	if err != nil {
		return "", err
	}
	in.Extra, in.Discard, in.Setups = []string{noVerifier}, true, nil
	again, err := t.WithPasses(append(passes, toolcmd.Pass{Within: []string{"function"}, Text: "verify"})).Run(ctx, in)
	if again.Complaint.Kind != diagnose.InvalidOutput {
		return "", err
	}
	return again.Function, err
}

func (t opt) Lacks(text []byte, _ ending.Run) string {
	triple := t.triple(text)
	switch m := toolcmd.MachineOf(triple); {
	case len(m.Arches) == 0:
		return ""
	case usesScalable(text) && !m.Scalable:
		return noScalable
	default:
		return foreign(text, m)
	}
}

func (t opt) OnlyPass() string { return t.command.OnlyPass() }

func (t opt) Passes(ctx context.Context) ([]toolcmd.Pass, error) {
	if !t.command.HasDefaultPipeline() {
		return t.command.Pipeline(), nil
	}
	r, err := t.Run(ctx, judge.Invocation{Input: []byte("\n"), Extra: []string{"-print-pipeline-passes"}})
	printed, _, _ := strings.Cut(string(r.Stdout), "\n")
	if strings.HasPrefix(printed, ";") {
		printed = "" // the legacy pass manager ignores the option
	}
	return slices.DeleteFunc(toolcmd.ParsePipeline(printed), func(p toolcmd.Pass) bool {
		return slices.Contains([]string{"verify", "print", "BitcodeWriterPass", "PrintModulePass"}, p.Text) // opt adds these
	}), err
}

func (t opt) WithPasses(passes []toolcmd.Pass) Driver { return t.With(withPipeline(t.command, passes)) }

func withPipeline(c toolcmd.Command, passes []toolcmd.Pass) toolcmd.Command {
	return c.Where(func(o toolcmd.Option) bool { return !o.IsPipeline() && !o.IsLevel() }).Plus("-passes=" + toolcmd.SpellPipeline(passes))
}
