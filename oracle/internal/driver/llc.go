package driver

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
)

var (
	defaultTripleLine = regexp.MustCompile(`Default target: (\S+)`)
	layoutLine        = regexp.MustCompile(`target datalayout = "(.*)"`)
	inFunction        = regexp.MustCompile(`\bin function:? ([\w.]+)`)
)

type llc struct{ llvmTool }

func (t llc) start(ctx context.Context) error {
	r, err := t.tryTrivial(ctx)
	for line := range strings.Lines(string(r.Stderr)) {
		// It only warns of these, and would go on for another machine than the one that was meant.
		complaint, _, _ := strings.Cut(line, " (ignoring")
		if strings.Contains(line, "is not a recognized") {
			return fmt.Errorf("%s: %s", t.name, complaint)
		}
	}
	return cmp.Or(err, t.refusal(r))
}

func (t llc) Profile() judge.Profile {
	p := t.profile(t.banner(versionLine))
	p.Machine, p.Capacity = t.machine(nil), 800
	return p
}

// machine returns the triple that a program is compiled for.
func (t llc) machine(text []byte) string {
	triple := t.triple(text)
	if triple != "" {
		return triple
	}
	return t.banner(defaultTripleLine)
}

func (t llc) BackEnd(text []byte) string { return toolcmd.MachineOf(t.machine(text)).Name }

// printing makes the tool print the module as it read it.
func printing(c toolcmd.Command) toolcmd.Command { return c.Plus("-O0", "-stop-after=verify") }

func (t llc) Syntax() ir.Syntax {
	reads := t.syntax(printing(t.bare()))
	m := toolcmd.MachineOf(t.machine(nil))
	if (m.Scalable || len(m.Arches) == 0) && t.probe(t.command, scalableProgram).Ending == judge.Finished {
		reads |= ir.ScalableVectors
	}
	return reads
}

func (t llc) Run(ctx context.Context, in judge.Invocation) (ending.Run, error) {
	c := t.reading(in).Plus(toOutput(in)...)
	if !c.Has("x") && irfile.FormatOf("", in.Input) == irfile.MIR {
		c = c.Plus("-x=mir") // llc goes by the name of a file, and standard input has none
	}
	if in.Profile {
		c = c.Without("debug-pass").Plus("-debug-pass=Executions")
	}
	if in.Profile && len(in.Input) < smallInput {
		c = c.Plus("-pass-remarks-analysis=size-info") // it counts the whole module after each pass
	}
	if in.Object {
		c = c.Without("filetype").Plus("-filetype=obj")
	} else if !in.Discard {
		c = c.Without("filetype", "asm-verbose") // a listing is cut into functions at its comments
	}
	return t.inOrder(ctx, c, in)
}

// Culprit also knows the errors that name a function, which come with no stack dump.
func (t llc) Culprit(ctx context.Context, in judge.Invocation, r ending.Run) (string, error) {
	name := firstGroup(inFunction, r.Stderr)
	if name != "" && r.Function == "" {
		return llvm.SpellName(name), nil
	}
	return t.filter.Culprit(ctx, in, r)
}

func (t llc) Lacks(text []byte, r ending.Run) string {
	m := toolcmd.MachineOf(t.machine(text))
	// A function may switch features on for itself.
	if usesScalable(text) && (!m.Scalable || llvm.FirstWord(text, `"target-features"`) == "") &&
		t.probe(t.command, tripleText(toolcmd.TripleOf(text))+scalableProgram).Ending != judge.Finished {
		return noScalable
	}
	// This is how type legalization meets an intrinsic whose feature is off.
	name := ownIntrinsic(text, m)
	if name != "" && (strings.HasPrefix(r.Message, verdict.Unlegalized) || t.failsAlone(text, m)) {
		return name + " may need a feature that is off"
	}
	return foreign(text, m)
}
