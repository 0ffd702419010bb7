package explain

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

// Exhibits runs the compiler once more, for what it prints as it crashes or miscompiles.
func Exhibits(ctx context.Context, c judge.Case) (e verdict.Exhibits, err error) {
	tool, external := c.Target.(judge.Tool)
	if external {
		e.Command, err = plainCommand(ctx, tool, c)
		if err != nil {
			return e, err
		}
	}
	switch kind := c.Result.Verdict; {
	case kind == verdict.Crash && external:
		run, err := tool.Run(ctx, judge.Invocation{Input: c.Text, Discard: true})
		if run.Ending == judge.Crashed {
			e.Stderr = string(run.Stderr)
		}
		return e, err
	case kind != verdict.Miscompile:
		return e, nil
	case c.Target.Profile().Tool.MachineCode:
		run, err := tool.With(tool.Profile().Without("filetype")).Run(ctx, judge.Invocation{Input: c.Text})
		e.Output = string(run.Stdout)
		e.Driver, e.DriverCommands = tool.Harness(ctx, c.Program, c.Result)
		return e, cmp.Or(err, ctx.Err())
	}
	outcome, err := c.Target.Check(ctx, c.Program, c.Options(judge.Quick))
	if err != nil || outcome.Output == nil {
		return e, err
	}
	output := irtext.Print(outcome.Output)
	if external {
		output, err = tool.Respell(ctx, output)
		if err != nil {
			return e, err
		}
	}
	e.Output = string(output)
	if !c.Module.MLIR {
		e.Pair = pair(ctx, c.Text, output, c.Result.Function)
	}
	return e, ctx.Err()
}

// plainCommand returns a command that shows the failure without Fixpoint's help, or "" if the tool's own does.
func plainCommand(ctx context.Context, tool judge.Tool, c judge.Case) (string, error) {
	profile := tool.Profile()
	command := profile.Command
	passes := command.Pipeline()
	if c.Result.Verdict == verdict.Miscompile && len(passes) > 0 {
		// InstCombine's check for a fixpoint may end the run before there is an output.
		run, err := tool.Run(ctx, judge.Invocation{Input: c.Text, Discard: true})
		if err != nil {
			return "", err
		}
		for i, p := range passes {
			if run.Ending == judge.Rejected && p.Name() == toolcmd.InstCombine {
				passes[i].Text = toolcmd.InstCombine + "<" + strings.TrimPrefix(p.Parameters()+";no-verify-fixpoint", ";") + ">"
				command = tool.WithPasses(passes).Profile().Command
			}
		}
	}
	command = profile.Reading(command, c.Text)
	if command.String() == profile.String() {
		return "", nil
	}
	return command.String(), nil
}

var metadataNumber = regexp.MustCompile(`!(\d+)\b`)

// pair returns the source with a function as @src and that function's output as @tgt. It returns "" unless the two show
// the miscompile by themselves, which they may not if a pass has changed a callee or a variable too.
func pair(ctx context.Context, source, output []byte, function string) string {
	// The two modules must not share a number.
	next := 0
	for _, match := range metadataNumber.FindAllSubmatch(source, -1) {
		n, _ := strconv.Atoi(string(match[1])) // only digits were matched
		next = max(next, n+1)
	}
	output = metadataNumber.ReplaceAllFunc(output, func(name []byte) []byte {
		n, _ := strconv.Atoi(string(name[1:]))
		return []byte("!" + strconv.Itoa(n+next))
	})
	from, errFrom := llvm.ParseOpaque("source", source)
	to, errTo := llvm.ParseOpaque("output", output)
	if errFrom != nil || errTo != nil || from.Func(function) == nil || to.Func(function) == nil {
		return ""
	}
	castAs(from, function, "src")
	castAs(to, function, "tgt")
	for _, f := range to.Funcs {
		if from.Func(f.Name) == nil {
			from.Funcs = append(from.Funcs, f)
		}
	}
	for _, g := range to.Globals {
		if from.Global(g.Name) == nil {
			from.Globals = append(from.Globals, g)
		}
	}
	from.Metadata = append(from.Metadata, slices.DeleteFunc(to.Metadata, func(node ir.Metadata) bool { return !metadataNumber.MatchString(node.Name) })...)
	from.SourceName, from.SplatSyntax = "", from.SplatSyntax || to.SplatSyntax
	text := llvm.Print(from)
	r, err := oracle.ComparePair(ctx, "pair", text)
	if err != nil || r.Verdict != verdict.Miscompile {
		return ""
	}
	return string(text)
}

// castAs names a function after its role in a pair, and moves any other symbol out of the way of the two roles.
func castAs(m *ir.Module, function, role string) {
	llvm.Rename(m, func(name string) string {
		switch name {
		case function:
			return role
		case "src", "tgt":
			return name + ".other"
		}
		return name
	})
}
