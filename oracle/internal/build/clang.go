package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"
)

// clang runs the jobs that clang would, one at a time. Only clang knows what all its options mean, so they
// are read from what it prints for -###.
func (s *session) clang(ctx context.Context) (*Outcome, error) {
	plan, err := s.plan(ctx)
	if err != nil {
		return nil, err
	}
	moved, source := map[string]string{}, ""
	for _, words := range plan {
		program, args := words[0], arguments(words[1:])
		for i, word := range args {
			args[i] = cmp.Or(moved[word], word)
		}
		var o *Outcome
		if len(args) > 0 && args[0] == "-cc1" {
			if args.value("-o ") == "" { // as in a crash reproducer
				args = slices.Insert(args, 1, "-o", "output")
			}
			c := cc1{session: s, program: program, args: s.redirect(args, cc1Outputs(), moved)}
			source = cmp.Or(source, c.source())
			o, err = c.examine(ctx)
		} else {
			o, err = s.afterCompiling(ctx, program, args, source, moved)
		}
		if o != nil || err != nil {
			return o, err
		}
	}
	return nil, nil
}

func (s *session) plan(ctx context.Context) (jobs [][]string, err error) {
	if len(s.Words) > 1 && s.Words[1] == "-cc1" {
		words, err := s.expand(s.Words, shellquote.Split)
		return [][]string{words}, err
	}
	// clang itself writes these.
	args := arguments(s.Words[1:]).without("-MJ ", "-MJ*", "--serialize-diagnostics ", "-gen-cdb-fragment-path ", "-gen-reproducer*")
	printed, err := s.ask(ctx, slices.Concat(s.Words[:1], []string{"-###"}, args)...)
	if match := driverError.FindStringSubmatch(printed); match != nil { // before 18, the exit status does not tell
		err = errors.New(match[1])
	}
	if err != nil {
		return nil, fmt.Errorf("%s refuses the command: %w", s.Words[0], err)
	}
	for line := range strings.Lines(printed) {
		if words, err := shellquote.Split(line); err == nil && strings.HasPrefix(line, ` "`) {
			jobs = append(jobs, words)
		}
	}
	if len(jobs) == 0 {
		return nil, fmt.Errorf("%s compiles nothing", s.Command)
	}
	return jobs, nil
}

var driverError = regexp.MustCompile(`(?m)^\S+: error: (.*)`)

// redirect sends the files that the named options write to the scratch folder, and notes where they went.
func (s *session) redirect(args arguments, outputs []string, moved map[string]string) arguments {
	return args.withValues(outputs, func(file string) string {
		path := s.inScratch(file)
		if file != "-" && file != os.DevNull {
			moved[file] = path
		}
		return path
	})
}

// afterCompiling runs an assembler or a linker.
func (s *session) afterCompiling(ctx context.Context, program string, args arguments, source string, moved map[string]string) (*Outcome, error) {
	if banner, _ := s.ask(ctx, program, "--version"); lldBanner.MatchString(banner) { // some tools have no such option
		return s.link(ctx, program, banner, args, source)
	}
	r, err := s.run(ctx, s.job(program, s.redirect(args, linkerOutputs(), moved)), 0)
	if err == nil && r.kind() != "" {
		err = fmt.Errorf("the build may %s in %s, which Fixpoint cannot look into; for LTO, link with -fuse-ld=lld", r.kind(), program)
	}
	return nil, cmp.Or(err, r.refusal())
}
