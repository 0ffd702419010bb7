package build

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/fixpoint/fixpoint/internal/judge"
)

// Module is the IR of one source file of a project.
type Module struct {
	Source string
	// Level is that of its optimization, such as "O2".
	Level string
	Text  []byte
	// Err says why there is no text.
	Err error
}

// Emission says how IR is made.
type Emission struct {
	// Clang, if it is set, takes the place of each command's compiler.
	Clang string
	// Optimized asks for the IR as the back end gets it, and not as the optimizer does.
	Optimized bool
	Jobs      int
	Limits    judge.Limits
}

// Modules returns the IR of each source that some arguments compile, as [Read] takes them. It writes nothing in the project.
func Modules(ctx context.Context, args []string, how Emission) ([]Module, error) {
	commands, err := Read(args)
	if err != nil {
		return nil, err
	}
	e, err := newExamination(Options{Limits: how.Limits})
	if err != nil {
		return nil, err
	}
	defer e.runner.Close()
	each := make([][]Module, len(commands))
	var group errgroup.Group
	group.SetLimit(max(1, how.Jobs))
	for i, c := range commands {
		group.Go(func() error {
			err := e.withSession(ctx, c.withClang(how.Clang), func(s *session) (err error) {
				each[i], err = s.modules(ctx, how.Optimized)
				return err
			})
			if err != nil {
				each[i] = []Module{{Source: cmp.Or(c.File, c.String()), Err: err}}
			}
			return ctx.Err()
		})
	}
	err = group.Wait()
	return slices.Concat(each...), err
}

// withClang keeps the language that the compiler's name implies. Another compiler's warnings are no concern here.
func (c Command) withClang(clang string) Command {
	if clang == "" {
		return c
	}
	words := []string{Command{}.Locate(clang)}
	if strings.Contains(filepath.Base(c.Words[0]), "++") {
		words = append(words, "--driver-mode=g++")
	}
	c.Words = slices.Concat(words, c.Words[1:], []string{"-w"})
	return c
}

func (s *session) modules(ctx context.Context, optimized bool) (modules []Module, _ error) {
	jobs, err := s.jobs(ctx)
	if err != nil {
		return nil, err
	}
	var options []string
	if !optimized {
		options = []string{"-disable-llvm-passes"}
	}
	for _, j := range jobs {
		if j.compile == nil || j.compile.args.value("-x ") == "assembler-with-cpp" {
			continue
		}
		m := Module{Source: j.source, Level: "O0"}
		if j.compile.args.value("-O*") != "" {
			m.Level = suspect{args: j.compile.args}.level()
		}
		var r run
		m.Text, r, m.Err = j.compile.emit(ctx, options...)
		if m.Err == nil && m.Text == nil {
			m.Err = errors.New(r.Why(filepath.Base(j.Words[0])))
		}
		modules = append(modules, m)
	}
	if len(modules) == 0 {
		return nil, errors.New("it has clang compile no source")
	}
	return modules, nil
}
