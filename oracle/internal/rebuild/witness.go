package rebuild

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/build"
	"github.com/fixpoint/fixpoint/oracle/internal/external"
)

// A Suspect is a part of the program, with a command of opt or llc that does to it what the build did.
type Suspect struct {
	Target  string
	Program []byte
}

// mostFunctions bounds how many of the functions that one step changed are tried alone.
const mostFunctions = 4

// search holds the tools with which a witness is sought.
type search struct {
	*unit
	*culprit
	opt, llc judge.Tool
}

// findWitness has the usual oracle judge what opt or llc makes of the function.
func (s *session) findWitness(ctx context.Context, u *unit, c *culprit) (err error) {
	if c.before == nil {
		return nil
	}
	h := search{unit: u, culprit: c}
	banner, err := s.execute(ctx, s.compiler.verbose())
	if err != nil {
		return err
	}
	installation := build.InstallationOf(s.Command.Locate(s.Command.Words[0]), llvmBanner(banner.Stdout))
	for name, tool := range map[string]*judge.Tool{toolcmd.Opt: &h.opt, toolcmd.Llc: &h.llc} {
		program := installation.Tool(ctx, s.processes, name)
		if program == "" {
			s.unsettled(fmt.Sprintf("No witness was sought, since that takes opt and llc of LLVM %s. "+
				"Debian and Ubuntu have them in the package llvm-%[1]s.", installation.Major))
			return ctx.Err()
		}
		limits := s.limits
		limits.Confined = true // options from the build must not make it write into the user's tree
		*tool, err = external.New(ctx, toolcmd.New(program), limits)
		if err != nil {
			return err
		}
		defer (*tool).Close()
	}
	stages := []func(context.Context) (bool, error){h.tryPass, h.tryRealCalls, h.tryPipeline, h.tryBackEnd}
	if c.inBackEnd {
		stages = stages[len(stages)-1:]
	}
	for _, try := range stages {
		found, err := try(ctx)
		if found || err != nil {
			return err
		}
	}
	if len(c.functions) > 1 && c.number > 0 {
		s.unsettled("The pass changes several functions: @" + strings.Join(c.functions, ", @") + ".")
	}
	return nil
}

// llvmBanner leaves out what rustc says before it comes to LLVM.
func llvmBanner(printed []byte) string {
	return string(printed[max(0, bytes.Index(printed, []byte("LLVM version"))):])
}

// with returns a tool under the build's own options for LLVM, and some more.
func (h search) with(tool judge.Tool, options ...string) judge.Tool {
	return tool.With(toolcmd.New(tool.Profile().Program, slices.Concat(options, h.compiler.llvmOptions())...))
}

// shows reports whether a tool miscompiles a module, and makes that the result if so. A witness that rests on undef
// proves too little here: the program may well be the one that reads uninitialized memory.
func (h search) shows(ctx context.Context, tool judge.Tool, m *ir.Module, hint *verdict.Witness) (bool, error) {
	text := llvm.Print(m)
	outcome, err := judge.CheckOrRefuse(ctx, tool, judge.Program{Name: h.name, Text: text}, judge.Options{Orders: []string{judge.Written}, Hint: hint})
	if err != nil || outcome.Refused {
		return false, err
	}
	suspect := Suspect{Target: tool.Profile().String(), Program: text}
	if outcome.Verdict != verdict.Miscompile || outcome.Witness != nil && outcome.Witness.Undef {
		h.Suspects = append(h.Suspects, suspect)
		return false, nil
	}
	h.Result, h.Suspects, h.Function, h.Notes = outcome.Result, []Suspect{suspect}, outcome.Function, nil
	if outcome.Pass != "" && outcome.Pass != h.pass {
		h.Pass = outcome.Pass
		if h.number > 0 {
			h.Notes = []string{"The program first misbehaves after " + h.pass + ", which brings the fault to light."}
		}
	}
	return true, nil
}

// showsAny tries each tool on each module.
func (h search) showsAny(ctx context.Context, tools []judge.Tool, modules []*ir.Module) (bool, error) {
	for _, m := range modules {
		for _, tool := range tools {
			found, err := h.shows(ctx, tool, m, nil)
			if found || err != nil {
				return found, err
			}
		}
	}
	return false, nil
}

// parts returns the suspected functions of a module, first alone and then with what they call.
func (h search) parts(m *ir.Module) (parts []*ir.Module) {
	names := slices.DeleteFunc(slices.Clone(h.functions), func(name string) bool { return m.Func(name) == nil || m.Func(name).IsDeclaration() })
	if len(names) > mostFunctions {
		return []*ir.Module{withEntries(m, names)}
	}
	for _, name := range names {
		parts = append(parts, alone(m, name))
	}
	if slices.ContainsFunc(names, func(name string) bool { return callsDefinition(m, m.Func(name)) }) {
		parts = append(parts, withEntries(m, names))
	}
	return parts
}

const pipeline = "-passes=default<O2>"

// passTools returns commands that run only the guilty pass: without parameters, and as the pipeline has it.
func (h search) passTools(ctx context.Context) ([]judge.Tool, error) {
	whole := h.with(h.opt, "-passes=default<O3>")
	passes, err := whole.Passes(ctx)
	tools, seen := []judge.Tool{whole.WithPasses([]toolcmd.Pass{{Text: h.pass}})}, map[string]bool{h.pass: true}
	for _, p := range passes {
		if p.Name() == h.pass && !seen[p.Text] {
			seen[p.Text], tools = true, append(tools, whole.WithPasses([]toolcmd.Pass{p}))
		}
	}
	return tools, err
}

func (h search) tryPass(ctx context.Context) (bool, error) {
	tools, err := h.passTools(ctx)
	if err != nil {
		return false, err
	}
	modules := h.parts(h.before)
	if h.function == "" || len(modules) == 0 {
		modules = append(modules, h.before) // a pass on a whole module may rely on knowing every caller
	}
	return h.showsAny(ctx, tools, modules)
}

// tryPipeline looks for an earlier pass that was wrong. Its fault, such as a flag that does not hold, may do no harm
// until the guilty pass rightly relies on it.
func (h search) tryPipeline(ctx context.Context) (bool, error) {
	tools := []judge.Tool{h.with(h.opt, pipeline)}
	texts, err := h.modules(ctx, h.limited(0))
	if unlessNotBuilt(err) != nil {
		return false, err
	}
	var modules []*ir.Module
	for _, text := range texts {
		m, err := llvm.ParseAny(h.name, text)
		if err == nil {
			modules = append(modules, h.parts(m)...)
		}
	}
	return h.showsAny(ctx, tools, modules)
}

// tryBackEnd also serves for a pass of the optimizer, which may have made valid code that the back end gets wrong. A
// back end whose passes are all skipped works much as at -O0.
func (h search) tryBackEnd(ctx context.Context) (bool, error) {
	options := []string{"-mtriple=" + h.after.Triple}
	if slices.ContainsFunc(h.after.Metadata, func(node ir.Metadata) bool { return strings.Contains(node.Text, `"PIC Level"`) }) {
		options = append(options, "-relocation-model=pic")
	}
	tools := []judge.Tool{h.with(h.llc, options...)}
	if !h.inBackEnd || h.number == 0 {
		tools = append(tools, h.with(h.llc, append(options, "-O0")...))
	}
	found, err := h.showsAny(ctx, tools, h.parts(h.after))
	if found {
		h.Stage = toolcmd.Llc
	}
	return found, err
}
