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

// clang returns the jobs that clang would run. Only clang knows what all its options mean, so they are read from what it
// prints for -###.
func (s *session) clang(ctx context.Context) (jobs []job, _ error) {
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
		if len(args) == 0 || args[0] != "-cc1" {
			j, err := s.link(program, args, source, moved)
			if err != nil {
				return nil, err
			}
			jobs = append(jobs, j)
			continue
		}
		if args.value("-o ") == "" { // as in a crash reproducer
			args = slices.Insert(args, 1, "-o", "output")
		}
		c := cc1{session: s, program: program, args: s.redirect(args, cc1Outputs(), moved)}
		source = cmp.Or(source, c.source())
		j := s.job(program, c.args)
		j.source, j.withoutIR, j.lastResort, j.compile = c.source(), c.withoutIR, c.lastResorts, &c
		jobs = append(jobs, j)
	}
	return jobs, nil
}

func (s *session) plan(ctx context.Context) (jobs [][]string, err error) {
	if len(s.Words) > 1 && s.Words[1] == "-cc1" {
		words, err := s.Expand(s.Words, shellquote.Split)
		return [][]string{words}, err
	}
	// clang itself writes these.
	args := arguments(s.Words[1:]).without("-MJ ", "-MJ*", "--serialize-diagnostics ", "-gen-cdb-fragment-path ", "-gen-reproducer*")
	printed, err := s.ask(ctx, slices.Concat(s.Words[:1], []string{"-###"}, args)...)
	match := driverError.FindStringSubmatch(printed)
	if match != nil { // before 18, the exit status does not tell
		err = errors.New(match[1])
	}
	if err != nil {
		return nil, fmt.Errorf("%s refuses the command: %w", s.Words[0], err)
	}
	for line := range strings.Lines(printed) {
		words, err := shellquote.Split(line)
		if err == nil && strings.HasPrefix(line, ` "`) {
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
