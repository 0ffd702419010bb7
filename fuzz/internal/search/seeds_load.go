package search

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/fixpoint/fixpoint/fuzz/internal/mlirgen"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/lit"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// maxSeedBytes bounds the memory that seeds take. LLVM's own tests fit.
const maxSeedBytes = 512 << 20

// LoadSeeds reads files, the .ll and .mlir files below folders, and texts. What cannot be used, or not mutated, is told to
// skipped, in one error if there is much of it.
// It returns nil if it is given nothing, and an error if a path is missing or nothing given can be used.
// MLIR in the syntax of a foreign dialect is read by the first of the tools that can.
func LoadSeeds(ctx context.Context, paths, texts []string, skipped func(error), tools ...judge.Tool) (*Seeds, error) {
	return loader{tools: tools}.load(ctx, paths, texts, skipped)
}

// LoadTests is LoadSeeds for seeds that keep the options which their RUN lines give to the tools.
func LoadTests(ctx context.Context, paths, texts []string, skipped func(error), tools ...judge.Tool) (*Seeds, error) {
	return loader{tools: tools, lit: true}.load(ctx, paths, texts, skipped)
}

func (l loader) load(ctx context.Context, paths, texts []string, skipped func(error)) (*Seeds, error) {
	if len(paths)+len(texts) == 0 {
		return nil, nil
	}
	l.programs = map[string][]string{}
	for _, text := range texts {
		l.count(func() { l.add("", l.split(ctx, "a program of a store or a project", []byte(text))) })
	}
	for _, path := range paths {
		err := l.walk(ctx, path)
		if err != nil {
			return nil, err
		}
	}
	l.tell(skipped)
	if len(l.programs) == 0 {
		return nil, errors.New("the seeds hold no function that can be used")
	}
	return seedsByCommand(l.programs), nil
}

type loader struct {
	tools []judge.Tool
	lit   bool
	// programs holds the seeds by their command.
	programs map[string][]string
	bytes    int
	// problems says what was left out. It concerns flawed of the files.
	problems      []error
	files, flawed int
}

func (l *loader) skip(err error) { l.problems = append(l.problems, err) }

// count reads one file, and notes whether all of it could be used.
func (l *loader) count(read func()) {
	before := len(l.problems)
	read()
	l.files++
	if len(l.problems) > before {
		l.flawed++
	}
}

func (l *loader) tell(skipped func(error)) {
	const fewLines = 5
	if len(l.problems) > fewLines {
		skipped(fmt.Errorf("%s of %s could not be used, in whole or in part, such as %w",
			humanize.Comma(int64(l.flawed)), english.Plural(l.files, "seed file", ""), l.problems[0]))
		return
	}
	for _, err := range l.problems {
		skipped(err)
	}
}

func (l *loader) walk(ctx context.Context, root string) error {
	info, err := os.Stat(root)
	if err != nil {
		return fmt.Errorf("cannot read seeds: %w", err)
	}
	if !info.IsDir() {
		l.count(func() { l.read(ctx, root) })
		return nil
	}
	// The separator makes the walk enter a folder that is named by a link.
	return filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			l.count(func() { l.skip(err) })
		case l.bytes > maxSeedBytes:
			return fmt.Errorf("the seeds in %s take more than %d MiB: name fewer", root, maxSeedBytes>>20)
		case (filepath.Ext(path) == ".ll" || filepath.Ext(path) == ".mlir") && entry.Type()&^fs.ModeSymlink == 0:
			l.count(func() { l.read(ctx, path) })
		}
		return ctx.Err()
	})
}

func (l *loader) read(ctx context.Context, path string) {
	text, _, err := irtext.Load(path) // a seed is as good without its metadata
	if err != nil {
		l.skip(err)
		return
	}
	if l.lit && l.readTest(ctx, path, text) {
		return
	}
	for _, part := range lit.Modules(path, text) {
		l.add("", l.split(ctx, strings.TrimSuffix(path+", "+part.Name, ", "), part.Text))
	}
}

// readTest adds the programs of each RUN line that runs one of the tools, and reports whether there was one.
func (l *loader) readTest(ctx context.Context, path string, text []byte) (found bool) {
	test, _ := lit.Read(path, text) // it lists what it could not follow
	for _, s := range test.Skipped {
		l.skip(fmt.Errorf("%s:%d: skipping the RUN line: %s", path, s.Line, s.Reason))
	}
	toolOf := func(c toolcmd.Command) int {
		return slices.IndexFunc(l.tools, func(t judge.Tool) bool { return t.Profile().Tool.Name == c.Tool.Name })
	}
	test.Runs = slices.DeleteFunc(test.Runs, func(r lit.Run) bool { return r.Fails || toolOf(r.Command.Command) < 0 })
	// Most RUN lines of a test compile the same text, whose seeds they then share.
	parts := map[string][]string{}
	for p, err := range test.Programs(func(c toolcmd.Command, input []byte) ([]byte, error) {
		if toolOf(c) < 0 {
			return input, nil // that tool's output would be no better a seed than its input
		}
		earlier, err := withOptionsOf(c.String(), l.tools[toolOf(c)])
		if err != nil {
			return nil, err
		}
		return judge.Output(ctx, earlier, input)
	}) {
		if err != nil {
			l.skip(fmt.Errorf("%s:%d: skipping the RUN line: %w", path, p.Line, err))
			continue
		}
		programs, seen := parts[string(p.Text)]
		if !seen {
			programs = l.split(ctx, path+", "+p.Place(), p.Text)
			parts[string(p.Text)] = programs
		}
		l.add(ownCommand(p.Command.Command, p.Text), programs)
		found = found || len(programs) > 0
	}
	return found
}

func (l *loader) add(command string, programs []string) {
	if len(programs) > 0 {
		l.programs[command] = append(l.programs[command], programs...)
	}
}

// split returns the seeds of one module.
func (l *loader) split(ctx context.Context, name string, text []byte) []string {
	m, err := irtext.ParseOpaque(name, text)
	for _, tool := range l.tools {
		p := tool.Profile().Tool
		if err != nil && (p.MLIR || p.IsFilter()) && irfile.FormatOf(name, text).IsMLIR() {
			m, err = readCustom(ctx, tool, name, text)
		}
	}
	if err != nil {
		l.skip(err)
		return nil
	}
	split := programsOf
	if m.MLIR {
		split = mlirgen.Seeds
	}
	programs := split(m)
	large := len(programs) - len(parents(programs))
	if large > 0 {
		l.skip(fmt.Errorf("%s: %s over %d KiB will be compiled, but not mutated", name, english.Plural(large, "function", ""), maxParentBytes>>10))
	}
	for _, program := range programs {
		l.bytes += len(program)
	}
	return programs
}

// readCustom keeps MLIR that a tool accepts in its custom syntax. The generic form differs between versions, and
// shows parts of an operation that its syntax implies and that a mutant must not change.
func readCustom(ctx context.Context, tool judge.Tool, name string, text []byte) (*ir.Module, error) {
	generic, err := tool.Read(ctx, judge.Program{Name: name, Text: text})
	if err != nil {
		return nil, err
	}
	custom, err := irtext.ParseAny(name, text)
	if err == nil {
		return custom, nil
	}
	return generic, nil
}
