// Package build finds the stage at which a command of clang, rustc or lld hangs or crashes. It captures what that
// stage was given, and looks for a command of opt or llc that fails on it in the same way. Each compiler has a file.
package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"strings"

	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/oracle/internal/driver"
)

// The stages. The last two are named for the tools that repeat them.
const (
	Frontend = "frontend"
	Opt      = toolcmd.Opt
	Llc      = toolcmd.Llc
)

// Outcome is what became of a build. Unless its verdict is a failure, it has only that, Command and Version.
type Outcome struct {
	Command Command
	// Version is the first line of what the compiler says of itself.
	Version string
	Result  verdict.Result
	Stage   string
	// Source is the file whose compilation fails, or the output of a link.
	Source string
	// Program is what the stage was given: IR, or preprocessed source. Extension is that of a file for it.
	Program   []byte
	Extension string
	// Target is a command that fails on Program as the build does, under Limits. It is empty if nothing that reads IR does.
	Target string
	Limits judge.Limits
	// Rerun, if there is no target, is the command that should fail once it is given the program's file.
	Rerun Command
	// Stderr is what the build printed as it failed.
	Stderr string
	Notes  []string
}

// A compiler is a kind of program that builds run. It is known by what it answers to --version.
type compiler struct {
	banner *regexp.Regexp
	// examine returns nil if the command finishes.
	examine func(*session, context.Context) (*Outcome, error)
}

func compilers() []compiler {
	return []compiler{
		{regexp.MustCompile(`(?m)^.*\bclang version .*`), (*session).clang},
		{regexp.MustCompile(`(?m)^rustc \d.*`), (*session).rustc},
		{lldBanner, (*session).lld},
	}
}

// A session examines one command.
type session struct {
	Command
	limits judge.Limits
	// launcher is env, through which one target runs every job with its own variables.
	launcher driver.Driver
	// scratch is the only folder that jobs may write, where the kernel can see to that.
	scratch string
	// version is the compiler's banner.
	version string
}

// Examine runs commands under the watchdogs until one fails. One that is in error does not hide a later failure.
func Examine(ctx context.Context, commands []Command, limits judge.Limits) (best Outcome, err error) {
	processes, err := proc.NewRunner()
	if err != nil {
		return best, err
	}
	defer processes.Close()
	// Options that were copied from the build must not make opt write into the user's tree either.
	limits.Confined = processes.CanConfine() == nil
	launcher, err := driver.Open(ctx, toolcmd.New("env"), limits)
	if err != nil {
		return best, err
	}
	defer launcher.Close()
	var refusal error
	for _, c := range commands {
		s := &session{Command: c, limits: limits, launcher: launcher}
		s.scratch, err = processes.Scratch()
		if err != nil {
			return best, err
		}
		outcome, err := s.examine(ctx)
		err = errors.Join(err, os.RemoveAll(s.scratch))
		switch {
		case ctx.Err() != nil:
			return best, ctx.Err()
		case err != nil:
			refusal = cmp.Or(refusal, err)
		case outcome.Result.Verdict.IsFailure():
			return outcome, nil
		case best.Result.Verdict != verdict.Slow:
			best = outcome
		}
	}
	return best, refusal
}

func (s *session) examine(ctx context.Context) (Outcome, error) {
	if info, err := os.Stat(cmp.Or(s.Dir, ".")); err != nil || !info.IsDir() {
		return Outcome{}, fmt.Errorf("the build runs in %s, which is no folder here", s.Dir)
	}
	if err := s.mayRun(); err != nil {
		return Outcome{}, err
	}
	banner, err := s.ask(ctx, s.invocation().plus("--version")...)
	if err != nil {
		return Outcome{}, fmt.Errorf("cannot run %s: %w", s.Words[0], err)
	}
	for _, d := range compilers() {
		s.version = strings.TrimSpace(d.banner.FindString(banner))
		if s.version == "" {
			continue
		}
		o, err := d.examine(s, ctx)
		if err != nil {
			return Outcome{}, err
		}
		if o == nil {
			o = &Outcome{Result: verdict.Result{Verdict: verdict.Unknown, Reason: "it compiles, but behaviour was not checked"}}
		}
		o.Command, o.Version, o.Result, o.Limits = s.Command, s.version, verdict.Signed(o.Result), s.limits
		return *o, nil
	}
	return Outcome{}, fmt.Errorf("%s is not clang, rustc or lld: give the command that the build tool prints, as with make V=1, ninja -v or cargo -v", s.Words[0])
}
