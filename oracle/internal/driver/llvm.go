package driver

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/oracle/internal/diagnose"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
)

const (
	plainProgram    = "define i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n"
	pointerProgram  = plainProgram + "declare void @g(ptr)\n"
	scalableProgram = "define <vscale x 4 x i32> @f(<vscale x 4 x i32> %x) {\n" +
		"  %y = add <vscale x 4 x i32> %x, %x\n  ret <vscale x 4 x i32> %y\n}\n"
)

var (
	bisectLine = regexp.MustCompile(`(?m)^BISECT: running pass \(\d+\) (.*?) on `)
)

func tripleText(triple string) string { return "target triple = \"" + triple + "\"\n" }

// llvmTool is what opt and llc have in common.
type llvmTool struct{ filter }

// tryTrivial runs a trivial program, and learns whether the tool needs an option to read `ptr`.
func (t llvmTool) tryTrivial(ctx context.Context) (ending.Run, error) {
	r, err := t.tryOn(ctx, pointerProgram)
	if err == nil && r.Ending == judge.Rejected && r.Complaint.Line > 0 {
		t.pointerFlag = "-opaque-pointers"
		return t.tryOn(ctx, plainProgram)
	}
	return r, err
}

func (t llvmTool) tryOn(ctx context.Context, program string) (ending.Run, error) {
	c := t.command.Without("x", "run-pass") // with these, llc takes only machine IR
	return t.With(c).Run(ctx, judge.Invocation{Input: []byte(program), CPU: probeCPU, Discard: true})
}

// reading returns the command with what it needs to read the input.
func (t llvmTool) reading(in judge.Invocation) toolcmd.Command {
	c := t.command.WithoutFiles()
	if t.pointerFlag != "" && !c.Has("opaque-pointers") && llvm.HasOpaquePointers(in.Input) {
		return c.Plus(t.pointerFlag)
	}
	return c
}

func (t llvmTool) Read(ctx context.Context, p judge.Program) (*ir.Module, error) {
	switch format := irfile.FormatOf("", p.Text); {
	case format.IsMLIR():
		return nil, fmt.Errorf("%s is %v, which %s does not read", p.Name, format, t.name)
	case format != irfile.Bitcode:
		return llvm.ParseAny(p.Name, p.Text)
	}
	text, err := t.disassemble(ctx, p.Text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", p.Name, err)
	}
	return llvm.ParseAny(p.Name, text)
}

func (t llvmTool) disassemble(ctx context.Context, bitcode []byte) ([]byte, error) {
	path, err := t.Sibling("llvm-dis")
	if err != nil {
		return nil, err
	}
	c := t.process(path, bitcode)
	c.CPU, c.Stdout = max(c.CPU, time.Minute), irfile.MaxSize
	result, err := t.processes.Run(ctx, c)
	if err == nil && (!result.Succeeded() || result.Flooded) {
		err = fmt.Errorf("it is damaged bitcode, or from a newer LLVM than %s, which says: %s",
			path, cmp.Or(diagnose.ReadMessage(string(result.Stderr)).Text, "nothing"))
	}
	return result.Stdout, err
}

// syntax offers every probe at once to a command that prints what it read, and takes out the one that each error names.
func (t llvmTool) syntax(printing toolcmd.Command) (reads ir.Syntax) {
	probes := llvm.Probes()
	for {
		var text strings.Builder
		for i, p := range probes {
			fmt.Fprintln(&text, strings.ReplaceAll(p.Line, "NAME", fmt.Sprint("probe", i)))
		}
		r := t.probe(printing, text.String())
		line := r.Complaint.Line
		if r.Ending == judge.Rejected && line > 0 && line <= len(probes) {
			probes = slices.Delete(probes, line-1, line)
			continue
		}
		for _, p := range probes {
			// A tool gives attributes to the intrinsics that it knows.
			known := regexp.MustCompile(`@` + regexp.QuoteMeta(p.Intrinsic) + `.*\) #\d`)
			if r.Ending == judge.Finished && (p.Intrinsic == "" || known.Match(r.Stdout)) {
				reads |= p.Feature
			}
		}
		return reads
	}
}

func (t llvmTool) Steps(ctx context.Context, text []byte, cpu time.Duration) (steps []string, err error) {
	// The largest limit of all turns the log off.
	r, err := t.FirstSteps(math.MaxInt32-1).Run(ctx, judge.Invocation{Input: text, CPU: cpu, Discard: true, Fixpoint: judge.TwoIterations})
	for _, match := range bisectLine.FindAllSubmatch(r.Stderr, -1) {
		steps = append(steps, toolcmd.PassName(string(match[1])))
	}
	return steps, err
}

func (t llvmTool) FirstSteps(n int) Driver {
	return t.With(t.command.Without("opt-bisect-limit").Plus("-opt-bisect-limit=" + strconv.Itoa(n)))
}

// triple returns the machine that the command or else the program names.
func (t llvmTool) triple(text []byte) string {
	return t.command.TripleFor(text)
}

func usesScalable(text []byte) bool {
	return llvm.HasKeyword(text, "vscale") || llvm.FirstWord(text, "@llvm.vscale.") != ""
}

const noScalable = "this machine has no scalable vectors"

// foreign names an intrinsic or a type of the program that belongs to another machine. LLVM crashes on those.
func foreign(text []byte, own toolcmd.Machine) string {
	for _, m := range toolcmd.Machines() {
		name := llvm.FirstWord(text, m.Own...)
		if name != "" && m.Name != own.Name {
			return name + " is for another machine"
		}
	}
	return ""
}
