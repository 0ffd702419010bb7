package minimize

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/record"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle"
)

// relevanceOf finds out how much an explained case matters. It returns nil unless the target is one of LLVM's own tools.
func relevanceOf(ctx context.Context, target judge.Target, bug record.Case) (*record.Relevance, error) {
	tool, external := target.(judge.Tool)
	if !external || !tool.Profile().Tool.Standard {
		return nil, nil
	}
	r := &record.Relevance{Since: retest.Regression(bug.Versions)}
	if tool.Profile().Tool.MLIR {
		return r, nil // it has no default pipeline, and no machines
	}
	a := assessment{tool, bug}
	switch shows, err := a.showsByDefault(ctx); {
	case err != nil:
		return nil, err
	case !shows:
		r.Needs = append(r.Needs, record.Options)
	}
	if toolcmd.IsRare(bug.Result.Machine) || bigEndian.MatchString(tool.Profile().Machine) {
		r.Needs = append(r.Needs, record.RareMachine)
	}
	switch gone, err := a.goesWhenOptimized(ctx); {
	case err != nil:
		return nil, err
	case gone:
		r.Needs = append(r.Needs, record.Unoptimized)
	}
	program, _ := bug.Smallest()
	m, err := irtext.ParseAny("", []byte(program))
	if err != nil {
		return r, nil //nolint:nilerr // nothing more is seen
	}
	for _, need := range needsOf(m, toolcmd.MachineOf(bug.Result.Machine)) {
		if !slices.Contains(r.Needs, need) {
			r.Needs = append(r.Needs, need)
		}
	}
	r.Traits = traitsOf(m, bug.Result.Machine)
	return r, nil
}

// bigEndian matches the triples of that form of ARM, which few use.
var bigEndian = regexp.MustCompile(`^(aarch64_be|armeb|thumbeb)`)

// An assessment has the tool with the command on which the smallest program of a case fails.
type assessment struct {
	tool judge.Tool
	bug  record.Case
}

// isDefault reports whether an option is one that a compiler's driver sets in an ordinary build.
func isDefault(o toolcmd.Option) bool {
	return o.IsLevel() || o.Is("mtriple", "march", "mcpu", "mtune", "mattr", "target-abi", "float-abi", "relocation-model", "filetype") ||
		o.IsPipeline() && strings.HasPrefix(o.Value(), "default<") && !strings.Contains(o.Value(), ",")
}

// isPlain reports whether a command has only such options, and opt's a pipeline.
func isPlain(c toolcmd.Command) bool {
	options := c.WithoutFiles().Options
	hasPipeline := slices.ContainsFunc(options, func(o toolcmd.Option) bool { return o.IsLevel() || o.IsPipeline() })
	return len(c.Where(isDefault).Options) == len(options) && (hasPipeline || c.Tool.MachineCode)
}

// showsByDefault tries the reduced program and the original, since a pipeline may fold the smaller one away.
func (a assessment) showsByDefault(ctx context.Context) (bool, error) {
	if a.bug.Result.Imposed {
		return false, nil
	}
	command := a.tool.Profile().Command
	found, err := toolcmd.Split(a.bug.Target)
	if isPlain(command) || err == nil && isPlain(found) {
		return true, nil
	}
	plain := command.Where(isDefault)
	commands := []toolcmd.Command{plain}
	if !command.Tool.MachineCode {
		plain = plain.Where(func(o toolcmd.Option) bool { return !o.IsLevel() && !o.IsPipeline() })
		commands = []toolcmd.Command{plain.Plus("-O2"), plain.Plus("-O3")}
	}
	smallest, _ := a.bug.Smallest()
	for _, program := range slices.Compact([]string{smallest, a.bug.Original}) {
		for _, c := range commands {
			answer, err := a.answer(ctx, a.tool.With(c), []byte(program))
			if answer == verdict.Fails || err != nil {
				return err == nil, err
			}
		}
	}
	return false, nil
}

// goesWhenOptimized reports whether a back end is seen to pass on the program as real code would arrive.
func (a assessment) goesWhenOptimized(ctx context.Context) (bool, error) {
	profile := a.tool.Profile()
	path, missing := a.tool.Sibling(toolcmd.Opt)
	if !profile.Tool.MachineCode || profile.Has("O0") || missing != nil {
		return false, nil //nolint:nilerr // without opt, nothing is seen
	}
	machine := profile.Only("mtriple", "mcpu", "mattr").Arguments()
	opt, err := oracle.NewTarget(ctx, toolcmd.New(path, "-O2").Plus(machine...).String(), oracle.Limits(profile.Limits))
	if err != nil {
		return false, ctx.Err() // its opt may lack the back end
	}
	defer opt.Close()
	optimizer, _ := sealed.Open(opt).(judge.Tool) // it is another program
	smallest, _ := a.bug.Smallest()
	for _, program := range slices.Compact([]string{smallest, a.bug.Original}) {
		optimized, err := optimizer.Run(ctx, judge.Invocation{Input: []byte(program)})
		if err != nil || optimized.Ending != judge.Finished {
			return false, err
		}
		answer, err := a.answer(ctx, a.tool, optimized.Stdout)
		if answer == verdict.Fails || answer == verdict.CannotTell || err != nil {
			return false, err
		}
	}
	return true, nil
}

func (a assessment) answer(ctx context.Context, tool judge.Tool, program []byte) (verdict.Answer, error) {
	r, err := retest.Bug{Program: judge.Program{Name: "the case", Text: program}, Result: a.bug.Result}.On(ctx, tool)
	return r.Answer, err
}
