package build

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/retest"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/external"
)

// A suspect is a file of IR that a stage was given.
type suspect struct {
	stage, file string
	// options are those of the commands that may repeat the stage, the plainest first.
	options [][]string
}

// pipelines returns the options that have opt run each of the named pipelines at a level such as "O2".
func pipelines(level string, more []string, names ...string) (options [][]string) {
	for _, name := range names {
		options = append(options, append(option("passes", name+"<"+level+">"), more...))
	}
	return options
}

// codegen returns the options that have llc compile at a level. Only some failures need an object file.
func codegen(level string, more ...[]string) [][]string {
	if level == "Os" || level == "Oz" {
		level = "O2"
	}
	options := append([]string{"-" + level}, slices.Concat(more...)...)
	return [][]string{options, append(slices.Clip(options), "-filetype=obj")}
}

// An installation is the LLVM that a compiler is built on.
type installation struct {
	// bin is the folder that would hold its own opt and llc.
	bin   string
	major string
	// remedy says how to install those.
	remedy string
}

var majorVersion = regexp.MustCompile(`(?:version:?|LLD) (\d+)\.`)

func majorOf(banner string) string {
	if match := majorVersion.FindStringSubmatch(banner); match != nil {
		return match[1]
	}
	return ""
}

// installationOf returns that of clang or lld.
func installationOf(program, banner string) installation {
	major := majorOf(banner)
	return installation{filepath.Dir(installed.Resolve(program)), major, "install LLVM's tools, which Debian and Ubuntu have in the package llvm-" + major}
}

// tool returns the installation's opt or llc, by its name on PATH if it has one. Failing that, it returns one of the
// same release, or "".
func (s *session) tool(ctx context.Context, llvm installation, name string) string {
	own, onPath := filepath.Join(llvm.bin, name), installed.Versions(name)
	for _, program := range slices.Concat([]string{name + "-" + llvm.major}, onPath, []string{own}) {
		if installed.Same(program, own) {
			return program
		}
	}
	for _, program := range onPath {
		if banner, _ := s.ask(ctx, program, "--version"); llvm.major != "" && majorOf(banner) == llvm.major { // one that cannot run has none
			return program
		}
	}
	return ""
}

// replay gives an outcome the first command of opt or llc that fails on its program as the build did. It reports
// whether the outcome has a verdict, which is slow if the command only ran out of time.
func (s *session) replay(ctx context.Context, o *Outcome, seen run, llvm installation, options [][]string) (bool, error) {
	program := s.tool(ctx, llvm, o.Stage)
	if o.Rerun.Words == nil && len(options) > 0 {
		o.Rerun.Words = slices.Concat([]string{o.Stage}, options[0], []string{"-o", "/dev/null"})
	}
	if program == "" {
		o.note("No %s of LLVM %s is installed: %s.", o.Stage, llvm.major, llvm.remedy)
		return false, ctx.Err()
	}
	for _, words := range options {
		if found, err := s.try(ctx, o, seen, toolcmd.New(program, words...)); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func (s *session) try(ctx context.Context, o *Outcome, seen run, command toolcmd.Command) (bool, error) {
	target, err := external.New(ctx, command, s.limits)
	if err != nil {
		o.note("%v.", err)
		return false, ctx.Err()
	}
	defer target.Close()
	program := judge.Program{Name: "the IR of " + o.Source, Text: o.Program}
	checked, err := target.Check(ctx, program, judge.Options{Effort: judge.Skip, Orders: []string{judge.Written}})
	switch {
	case err == nil && retest.Compare(seen.suspect(), checked.Result, retest.OtherTool) == verdict.Fails:
		o.Target, o.Result = command.String(), checked.Result
		return true, nil
	case errors.Is(err, judge.ErrRejected):
		o.note("%v.", err)
	case err != nil:
		return false, err
	case checked.Verdict == verdict.Slow && seen.Ending == judge.OutOfTime && command.Tool.Standard:
		*o = Outcome{Result: checked.Result}
		return true, nil
	default:
		o.note("%s does not fail on the IR as the build does.", command.Program)
	}
	return false, nil
}

// unrepeated finishes an outcome that nothing but the build itself fails on.
func (s *session) unrepeated(ctx context.Context, o *Outcome, seen run) (_ *Outcome, err error) {
	o.Result, err = s.judge(ctx, seen)
	if !o.Result.Verdict.IsFailure() {
		return &Outcome{Result: o.Result}, err
	}
	o.Stderr = string(seen.Stderr)
	o.note("The IR is kept as the stage was given it, and is not reduced. No command was seen to fail on it.")
	return o, err
}

// firstRepeated replays suspects until one has a verdict. Otherwise it returns the first of them, and false.
func (s *session) firstRepeated(ctx context.Context, suspects []suspect, source string, seen run, llvm installation) (first *Outcome, found bool, err error) {
	for i, suspect := range suspects {
		o, err := suspect.outcome(source)
		if err == nil {
			found, err = s.replay(ctx, o, seen, llvm, suspect.options)
		}
		if found || err != nil {
			return o, found, err
		}
		if i == 0 {
			first = o
		}
	}
	return first, false, nil
}

func (o *Outcome) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(o.Notes, note) {
		o.Notes = append(o.Notes, note)
	}
}
