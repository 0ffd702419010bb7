package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/verdict"
	"github.com/fixpoint/fixpoint/internal/workaround"
	"github.com/fixpoint/fixpoint/oracle/internal/ending"
	"github.com/fixpoint/fixpoint/oracle/internal/observe"
)

// A compiler is a kind of program whose outputs can be sent elsewhere. It is known by what it answers to --version.
type compiler struct {
	banner *regexp.Regexp
	kind   workaround.Compiler
	// jobs returns the processes that do the work of the session's command.
	jobs func(*session, context.Context) ([]job, error)
}

// These match the line of a compiler's answer to --version that names it. That of lld is for the linker of ELF.
var (
	ClangBanner = regexp.MustCompile(`(?m)^.*\bclang version .*`)
	RustcBanner = regexp.MustCompile(`(?m)^rustc \d.*`)
	lldBanner   = regexp.MustCompile(`(?m)^.*\bLLD \d.*GNU linkers.*`)
)

func compilers() []compiler {
	return []compiler{
		{ClangBanner, workaround.Clang, (*session).clang},
		{RustcBanner, workaround.Rustc, (*session).rustc},
		{lldBanner, workaround.Lld, (*session).lld},
	}
}

// compilerName matches the programs that are asked for their version. Any other might take that for an order to start.
var compilerName = regexp.MustCompile(`clang|rustc|lld|^ld$|(cc|\+\+|cxx|icx|icpx)(-[\d.]+)?$`)

func (c Command) mayBeCompiler() bool {
	program := c.Locate(c.Words[0])
	return compilerName.MatchString(filepath.Base(program)) || compilerName.MatchString(filepath.Base(installed.Resolve(program)))
}

// errNoCompiler is part of the error for a command that cannot be run with its outputs in a scratch folder.
var errNoCompiler = errors.New("is not clang, rustc or lld")

// isSingle reports whether a command line is one for clang, rustc or lld. It has no commands if it could not be read.
func (e *examination) isSingle(ctx context.Context, args []string, commands []Command) bool {
	if len(commands) == 0 {
		return slices.ContainsFunc(strings.Fields(strings.Join(args, " ")), func(word string) bool {
			return !strings.Contains(word, "=") && compilerName.MatchString(filepath.Base(word))
		})
	}
	if !commands[0].mayBeCompiler() {
		return false
	}
	// A compiler that cannot run gets its error as a single one.
	return !errors.Is(e.withSession(ctx, commands[0], func(*session) error { return nil }), errNoCompiler)
}

// A session runs one command of a compiler.
type session struct {
	*examination
	Command
	compiler compiler
	// scratch is the only folder that jobs may write, where the kernel can see to that.
	scratch string
	// version is the compiler's banner.
	version string
}

// withSession finds out which compiler a command runs, and calls f.
func (e *examination) withSession(ctx context.Context, c Command, f func(*session) error) (err error) {
	info, err := os.Stat(cmp.Or(c.Dir, "."))
	if err != nil || !info.IsDir() {
		return fmt.Errorf("the build runs in %s, which is no folder here", c.Dir)
	}
	s := &session{examination: e, Command: c}
	s.scratch, err = e.runner.Scratch()
	if err != nil {
		return err
	}
	defer os.RemoveAll(s.scratch)
	banner, err := s.banner(ctx)
	if err != nil {
		return err
	}
	for _, s.compiler = range compilers() {
		s.version = strings.TrimSpace(s.compiler.banner.FindString(banner))
		if s.version != "" {
			return f(s)
		}
	}
	return fmt.Errorf("%s %w", s.Words[0], errNoCompiler)
}

// banner returns what the program says of its version. A database has thousands of entries for the same few.
func (s *session) banner(ctx context.Context) (string, error) {
	key := fmt.Sprint(s.Dir, s.Env, s.invocation())
	s.mu.Lock()
	defer s.mu.Unlock()
	banner, known := s.banners[key]
	if known {
		return banner, nil
	}
	banner, err := s.ask(ctx, s.invocation().plus("--version")...)
	if err != nil {
		return "", fmt.Errorf("cannot run %s: %w", s.Words[0], err)
	}
	s.banners[key] = banner
	return banner, nil
}

func (s *session) jobs(ctx context.Context) ([]job, error) {
	err := s.mayRun()
	if err != nil {
		return nil, err
	}
	return s.compiler.jobs(s, ctx)
}

// examineEach runs all commands. One that fails or is in error hides no other.
func (e *examination) examineEach(ctx context.Context, commands []Command) ([]Outcome, error) {
	var refusal error
	for i, c := range commands {
		e.Activity("running the build, to find the stage that fails")
		if len(commands) > 1 {
			e.Activity(fmt.Sprintf("compiling %s, entry %d of %d", c.File, i+1, len(commands)))
		}
		o, err := e.examineSingle(ctx, c)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil && len(commands) > 1:
			e.Notice(fmt.Sprintf("%s: %v", c.File, err))
			refusal = cmp.Or(refusal, err)
		case err != nil:
			refusal = err
		default:
			if len(commands) > 1 && o.Result.Verdict.IsFailure() {
				e.Notice(describe(o.Source, o.Result))
			}
			e.add(o)
		}
	}
	if refusal != nil && len(e.failures()) == 0 {
		return nil, refusal
	}
	return e.gravest(), nil
}

// examineSingle runs the jobs of a command until one fails.
func (e *examination) examineSingle(ctx context.Context, c Command) (Outcome, error) {
	o := &Outcome{Result: compiles()}
	err := e.withSession(ctx, c, func(s *session) error {
		jobs, err := s.jobs(ctx)
		if err != nil {
			return err
		}
		for _, j := range jobs {
			found, finished, err := s.examineJob(ctx, j)
			if err != nil {
				return err
			}
			if found != nil {
				o, found.inLink = found, j.links
			}
			if !finished {
				break
			}
		}
		o.Command, o.Version, o.Limits = c, s.version, cmp.Or(o.Limits, e.Limits)
		return nil
	})
	return *o, err
}

// examineJob has an outcome for a job that finishes only if that is slow.
func (s *session) examineJob(ctx context.Context, j job) (o *Outcome, finished bool, err error) {
	var early *earlyCheck
	defer func() { early.stop() }()
	r, seen, err := s.watch(ctx, j, func(seen observe.Sighting) {
		if seen.Cause == observe.Long && early == nil {
			early = s.checkEarly(ctx, j.suspect(seen, ending.OfSighting(ctx, seen, s.Limits)))
		}
	})
	if err != nil {
		return nil, false, err
	}
	var sus suspect
	if seen != nil {
		sus = j.suspect(*seen, ending.OfSighting(ctx, *seen, s.Limits))
		sus.stderr, sus.early = string(r.Stderr), early
	}
	crashedInPass := sus.known.Verdict == verdict.Crash && len(seen.Programs()) > 0
	switch {
	case r.finished() && seen != nil && seen.Cause == observe.Long:
		o, err = s.repeatSlow(ctx, sus)
		if o != nil {
			o.took = r.CPU
		}
	case r.finished():
	case r.stopped:
		o, err = s.repeat(ctx, sus)
	case crashedInPass && r.kind() == verdict.Crash:
		sus.known = r.suspect() // its own stack dump and message say more
		o, err = s.repeat(ctx, sus)
	case crashedInPass && r.kind() == "":
		// clang prints a fatal error of LLVM as it does one of the user's, so that counts only if a tool crashes too.
		o, err = s.repeat(ctx, sus)
		if err == nil && o.Target == "" {
			o, err = nil, r.refusal()
		}
	case r.kind() == "":
		err = r.refusal()
	default:
		o, err = j.withoutIR(ctx, r)
	}
	if err == nil && o != nil && o.Result.Verdict == verdict.Unknown && r.kind() == verdict.Crash {
		return nil, false, errors.New(o.Result.Reason)
	}
	return o, r.finished(), err
}
