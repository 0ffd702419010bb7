package build

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/external"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

// outcome is what can be said of a suspect before any tool has been tried.
func (e *examination) outcome(sus suspect) *Outcome {
	o := &Outcome{
		Command: sus.command, Version: sus.name(), Result: sus.known, Stage: Frontend, Source: sus.source, Others: sus.others,
		Limits: e.Limits, Stderr: sus.stderr, foreign: sus.isForeign(),
	}
	if sus.seen.Version != "" {
		o.Version += " (LLVM " + sus.seen.Version + ")"
	}
	if len(sus.seen.Tools) > 0 {
		o.Stage = sus.seen.Tools[0]
	}
	programs := sus.seen.Programs()
	if len(programs) > 0 {
		o.Program, o.Extension = programs[0], ".ll"
		if o.Stage == MLIROpt {
			o.Extension = irfile.MLIR.Extension()
		}
		// The tool must get through all the functions in front of the one that fails. A whole pipeline takes under
		// 200 µs and 8 KiB for a line of IR.
		lines := bytes.Count(o.Program, []byte("\n"))
		o.Limits.CPU = max(o.Limits.CPU, (time.Duration(lines) * 200 * time.Microsecond).Truncate(time.Second))
		o.Limits.Memory = max(o.Limits.Memory, uint64(lines)<<13)
	}
	return o
}

// repeat looks for a command that fails on a suspect's IR as its compiler did. It tries the tools of the compiler's own release,
// then the compiler's last resorts, and then the tools of other releases.
func (e *examination) repeat(ctx context.Context, sus suspect) (*Outcome, error) {
	o, llvm, trials := e.outcome(sus), sus.installation(), sus.trials()
	if o.Program == nil {
		if o.Stage != Frontend {
			o.note("Its IR could not be taken out of the process.")
		}
		return o, nil
	}
	tools := map[string]string{}
	for _, stage := range sus.seen.Tools {
		tools[stage] = llvm.Tool(ctx, e.runner, stage)
	}
	r := &replay{examination: e, suspect: sus, found: o}
	for _, t := range trials {
		if tools[t.stage] != "" && r.try(ctx, tools[t.stage], t, retest.OtherTool) {
			return o, r.err
		}
	}
	own := tools[o.Stage]
	if own != "" {
		o.note("%s does not fail on the IR as the build does.", own)
	} else if llvm.Major != "" {
		o.note("No %s of LLVM %s is installed: %s.", o.Stage, llvm.Major, llvm.remedy(o.Stage))
	}
	if r.tryLastResorts(ctx, own) || r.tryOtherReleases(ctx, llvm, trials) {
		return o, r.err
	}
	if r.refusal != nil && own != "" {
		o.note("%v.", r.refusal)
	}
	o.note("The IR is kept and is not reduced, since no command was seen to fail on it. It needs %s.", o.Version)
	return o, nil
}

// repeatSlow tries only the likeliest command on a compiler that did not fail. It returns nil if its pass was merely long.
func (e *examination) repeatSlow(ctx context.Context, sus suspect) (*Outcome, error) {
	o, trials := e.outcome(sus), sus.trials()
	r := &replay{examination: e, suspect: sus, found: o}
	if len(trials) > 0 {
		tool := sus.installation().Tool(ctx, e.runner, trials[0].stage)
		if tool != "" && r.try(ctx, tool, trials[0], retest.OtherTool) {
			return o, r.err
		}
	}
	if sus.seen.Cause == observe.Long {
		return nil, nil
	}
	if o.Program == nil {
		o.Stage = ""
	}
	return o, nil
}

// A replay is the search for the target of one outcome.
type replay struct {
	*examination
	suspect suspect
	found   *Outcome
	// err ends the search, and refusal is the first error of a tool that would not read the IR or take its options.
	err, refusal error
	// slow counts the trials that used up their time and showed nothing.
	slow int
}

// try reports whether the search is over: the outcome has a target or is no failure after all, or there is an error.
func (r *replay) try(ctx context.Context, program string, t trial, distance retest.Distance) bool {
	// Each of these takes more than the time limit.
	const mostSlow = 2
	if r.slow >= mostSlow {
		return false
	}
	command := toolcmd.New(program, t.options...)
	checked, declined, err := r.check(ctx, command, t.program)
	known := r.suspect.known
	switch {
	case ctx.Err() != nil:
		r.err = ctx.Err()
		return true
	case errors.Is(err, judge.ErrSetup):
		r.err = err
		return true
	case err != nil:
		r.refusal = cmp.Or(r.refusal, err)
		return false
	case declined && distance == retest.OtherTool:
		// The compiler was asked for what its machine lacks, which is the user's error.
		r.found.Result = checked
		return true
	case known.Verdict == verdict.Slow:
		// A compiler that was stopped at a limit may have got stuck only just before it.
		stuckLater := checked.Verdict == verdict.Hang && r.suspect.mayBeSlow && r.suspect.seen.Cause != observe.Long
		if checked.Verdict != verdict.Slow && !stuckLater {
			return false
		}
	case checked.Verdict == verdict.Slow:
		r.slow++
		if !r.suspect.mayBeSlow || known.Verdict != verdict.Hang || distance != retest.OtherTool || !command.Tool.Standard {
			return false
		}
	case retest.Compare(known, checked, distance) != verdict.Fails:
		return false
	}
	r.found.Stage, r.found.Program, r.found.Target, r.found.Result = t.stage, t.program, command.String(), checked
	return true
}

// check also reports whether the tool has read the program, but says that it cannot be compiled for this machine.
func (r *replay) check(ctx context.Context, command toolcmd.Command, program []byte) (_ verdict.Result, declined bool, _ error) {
	early := r.suspect.early
	if early.isOf(command, program) {
		<-early.done
		return early.result, false, early.err
	}
	target, err := external.New(ctx, command, r.found.Limits)
	if err != nil {
		return verdict.Result{}, false, err
	}
	defer target.Close()
	options := judge.Options{Effort: judge.Skip, Orders: []string{judge.Written}}
	checked, err := target.Check(ctx, judge.Program{Name: "the IR of " + r.found.Source, Text: program}, options)
	if err == nil && checked.Verdict == verdict.Unknown && r.suspect.isFatalError() {
		again, err := target.Run(ctx, judge.Invocation{Input: program, Discard: true})
		return checked.Result, again.Ending != judge.Finished, err
	}
	return checked.Result, false, err
}

func (r *replay) tryLastResorts(ctx context.Context, tool string) bool {
	if r.suspect.lastResort == nil {
		return false
	}
	for _, resort := range r.suspect.lastResort(ctx, r.found.Stage) {
		program := cmp.Or(resort.program, tool)
		if program == "" || !r.try(ctx, program, trial{r.found.Stage, resort.options, r.found.Program}, retest.OtherTool) {
			continue
		}
		if resort.note == "" {
			r.found.Notes = nil
		} else {
			r.found.note("%s", resort.note)
		}
		return true
	}
	return false
}

// tryOtherReleases tries the likeliest commands with each. The failure must be in the same pass and look the same.
func (r *replay) tryOtherReleases(ctx context.Context, llvm Installation, trials []trial) bool {
	// That covers the pipeline and the lone pass.
	const mostTrials = 3
	if r.suspect.known.Verdict == verdict.Slow && r.suspect.seen.InPasses {
		return false
	}
	for _, stage := range r.suspect.seen.Tools {
		own := slices.DeleteFunc(slices.Clone(trials), func(t trial) bool { return t.stage != stage })
		for _, program := range llvm.others(ctx, r.runner, stage) {
			for _, t := range own[:min(mostTrials, len(own))] {
				if r.try(ctx, program, t, retest.OtherBuild) {
					r.found.note("It is reduced with %s, which is of another release and fails in the same way.", program)
					return true
				}
			}
		}
	}
	return false
}
