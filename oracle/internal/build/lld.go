package build

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

// lldBanner is that of the linker for ELF.
var lldBanner = regexp.MustCompile(`(?m)^.*\bLLD \d.*GNU linkers.*`)

func linkerOutputs() []string {
	return []string{"-o ", "--output ", "--output=*", "--lto-obj-path=*", "-plugin-opt=obj-path=*", "-Map ", "--Map ", "-Map=*", "--Map=*", "--dependency-file ", "--dependency-file=*", "-split-dwarf-output "}
}

func (s *session) lld(ctx context.Context) (*Outcome, error) {
	return s.link(ctx, s.Words[0], s.version, s.Words[1:], "")
}

// link runs lld so that it saves each module of LTO after each step. ThinLTO saves those beside its inputs, so it runs
// on a copy of them.
func (s *session) link(ctx context.Context, program, banner string, args arguments, source string) (*Outcome, error) {
	dir, args, err := s.copyInputs(ctx, program, args)
	if err != nil {
		return nil, err
	}
	// With one thread, the module that was saved last is the one that it is at.
	args = args.without("--thinlto-cache-dir=*", "--thinlto-cache-dir ", "--thinlto-jobs=*", "--threads=*", "--threads ", "-plugin-opt=jobs=*", "-plugin-opt=dwo_dir=*")
	args = s.redirect(args, linkerOutputs()[1:], map[string]string{}).plus("--save-temps", "--threads=1")
	if err := os.WriteFile(filepath.Join(dir, responseFile), []byte(shellquote.Join(args...)), 0o600); err != nil {
		return nil, err
	}
	j := job{Command: Command{dir, s.Env, []string{s.locate(program), "@" + responseFile}}, saves: dir}
	seen, err := s.run(ctx, j, 0)
	if err = cmp.Or(err, seen.refusal()); err != nil || seen.finished() {
		return nil, err
	}
	suspects := unfinished(dir, ltoSteps(args))
	if len(suspects) == 0 {
		return nil, fmt.Errorf("the build may %s in %s, but outside the passes of LTO", seen.kind(), program)
	}
	source = cmp.Or(source, args.value("-o "), "a.out")
	o, found, err := s.firstRepeated(ctx, suspects[:1], source, seen, installationOf(s.locate(program), banner))
	if found || err != nil {
		return o, err
	}
	return s.unrepeated(ctx, o, seen)
}

func ltoSteps(args arguments) []step {
	level := "O" + cmp.Or(args.value("--lto-O*"), "2")
	options := args.values("-mllvm ", "--mllvm ", "-mllvm=*", "--mllvm=*")
	for _, o := range args.values("-plugin-opt=-*") {
		options = append(options, "-"+o)
	}
	model := "static"
	if len(args.only("-pie", "--pie", "-shared", "--shared")) > 0 {
		model = "pic"
	}
	return []step{
		{suffix: ".0.preopt.bc"},
		{suffix: ".1.promote.bc"},
		{".2.internalize.bc", Opt, pipelines(level, options, "lto")},
		{".3.import.bc", Opt, pipelines(level, options, "thinlto")},
		{suffix: ".4.opt.bc"},
		{".5.precodegen.bc", Llc, codegen("O"+cmp.Or(args.value("--lto-CGO*"), level[1:]),
			option("mcpu", args.value("-plugin-opt=mcpu=*")), option("relocation-model", model), options)},
	}
}

const responseFile = "response.txt"

// copyInputs has lld pack all that a link reads, as it does for a bug report, and unpacks that. It returns the folder,
// and the arguments that repeat the link there.
func (s *session) copyInputs(ctx context.Context, program string, args arguments) (string, arguments, error) {
	// A library that is missing stops lld once it has read all the others.
	const missing = ":no such library"
	archive := s.inScratch("inputs.tar")
	args = args.without("--reproduce ", "--reproduce=*").plus("-o", s.inScratch(cmp.Or(args.value("-o "), "a.out")), "--reproduce="+archive, "-l"+missing)
	r, err := s.run(ctx, s.job(program, args), time.Minute)
	if err != nil {
		return "", nil, err
	}
	if !strings.HasSuffix(r.Message, missing) {
		return "", nil, cmp.Or(r.refusal(), fmt.Errorf("%s fails while it reads its inputs", program))
	}
	if err := unpack(archive); err != nil {
		return "", nil, fmt.Errorf("copying the inputs of the link: %w", err)
	}
	copied := Command{Dir: strings.TrimSuffix(archive, ".tar")}
	words, err := copied.expand([]string{"@" + responseFile}, shellquote.Split)
	if i := slices.Index(words, missing); i > 0 {
		words = slices.Delete(words, i-1, i+1)
	}
	return copied.Dir, words, err
}

// unpack replaces an archive by its files.
func unpack(archive string) error {
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	root, err := os.OpenRoot(filepath.Dir(archive))
	if err != nil {
		return err
	}
	defer root.Close()
	for files := tar.NewReader(file); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return os.Remove(archive)
		} else if err != nil {
			return err
		}
		if err := root.MkdirAll(filepath.Dir(header.Name), 0o700); err != nil {
			return err
		}
		out, err := root.Create(header.Name)
		if err != nil {
			return err
		}
		_, err = io.Copy(out, files)
		if err = errors.Join(err, out.Close(), root.Chtimes(header.Name, extracted(), extracted())); err != nil {
			return err
		}
	}
}
