package build

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/kballard/go-shellquote"
)

func linkerOutputs() []string {
	return []string{
		"-o ", "--output ", "--output=*", "--lto-obj-path=*", "-plugin-opt=obj-path=*", "-plugin-opt=dwo_dir=*", "-Map ", "--Map ", "-Map=*", "--Map=*",
		"--dependency-file ", "--dependency-file=*", "-split-dwarf-output ",
	}
}

func (s *session) lld(context.Context) ([]job, error) {
	j, err := s.link(s.Words[0], s.Words[1:], "", map[string]string{})
	return []job{j}, err
}

// link returns the job of an assembler or a linker, which need not be lld.
func (s *session) link(program string, args arguments, source string, moved map[string]string) (job, error) {
	given := len(args)
	args, err := s.Expand(args, shellquote.Split)
	if err != nil {
		return job{}, err
	}
	long := len(args) != given
	output := args.value("-o ", "--output ", "--output=*")
	if output == "" {
		output = "a.out"
		args = args.plus("-o", output)
	}
	// A cache would hide what was compiled before, and the others write beside the inputs.
	args = args.without("--thinlto-cache-dir=*", "--thinlto-cache-dir ", "-plugin-opt=cache-dir=*", "--save-temps*", "-plugin-opt=save-temps",
		"--reproduce ", "--reproduce=*")
	args = s.redirect(args, linkerOutputs(), moved)
	if long { // the words of a response file may not fit a command line
		file := s.inScratch("response.txt")
		err = os.WriteFile(file, []byte(shellquote.Join(args...)), 0o600)
		args = arguments{"@" + file}
	}
	j := s.job(program, args)
	j.source, j.links = cmp.Or(source, output), true
	j.withoutIR = func(_ context.Context, r run) (*Outcome, error) {
		if r.unwatched != nil {
			return nil, fmt.Errorf("the build may %s in %s, which Fixpoint cannot look into: %w", r.kind(), filepath.Base(program), r.unwatched)
		}
		return nil, fmt.Errorf("the build may %s in %s, but outside the passes of LTO", r.kind(), filepath.Base(program))
	}
	return j, err
}
