package search

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/fixpoint/fixpoint/fuzz/internal/mlirgen"
	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/lit"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// maxSeedBytes bounds the memory that seeds take. LLVM's own tests fit.
const maxSeedBytes = 512 << 20

// maxParentBytes is the size of about 3,500 instructions. A larger seed is only run as it stands: each job would hold
// a dozen copies of it, to try a few mutants a second.
const maxParentBytes = 128 << 10

// parents returns the seeds that are small enough to mutate.
func parents(texts []string) []string {
	isLarge := func(text string) bool { return len(text) > maxParentBytes }
	if !slices.ContainsFunc(texts, isLarge) {
		return texts
	}
	return slices.DeleteFunc(slices.Clone(texts), isLarge)
}

// Seeds are the programs that a user gave, one for each function. They never change, and nil is none.
type Seeds struct {
	// texts is sorted by machine. It is text because that is a tenth the size of IR, and nothing for the
	// garbage collector to walk.
	texts []string
	// commands lists the different commands of the seeds' RUN lines.
	commands []string
}

// NewSeeds returns the seeds whose Texts are given.
func NewSeeds(texts []string) *Seeds {
	texts = slices.Clone(texts)
	slices.SortFunc(texts, func(a, b string) int {
		if order := compareMachines(a, b); order != 0 {
			return order
		}
		return strings.Compare(a, b)
	})
	commands := map[string]bool{}
	for _, text := range texts {
		command, _ := cutCommand(text)
		commands[command] = true
	}
	return &Seeds{slices.Compact(texts), slices.Sorted(maps.Keys(commands))}
}

// Texts returns the seeds. The caller must not change the list.
func (s *Seeds) Texts() []string {
	if s == nil {
		return nil
	}
	return s.texts
}

// Len returns the number of seeds.
func (s *Seeds) Len() int { return len(s.Texts()) }

// AreFew reports whether there are seeds, and so few that one shard runs them all as they stand.
func (s *Seeds) AreFew() bool { return s.Len() > 0 && s.Len() <= fewSeeds }

// LoadSeeds reads files, the .ll and .mlir files below folders, and texts. What cannot be used, or not mutated, is told to skipped.
// It returns nil if it is given nothing, and an error if a path is missing or nothing given can be used.
// MLIR in the syntax of a foreign dialect is read by the first of the tools that can.
func LoadSeeds(ctx context.Context, paths, texts []string, skipped func(error), tools ...judge.Tool) (*Seeds, error) {
	return loader{skipped: skipped, tools: tools}.load(ctx, paths, texts)
}

// LoadTests is LoadSeeds for seeds that keep the options which their RUN lines give to the tools.
func LoadTests(ctx context.Context, paths, texts []string, skipped func(error), tools ...judge.Tool) (*Seeds, error) {
	return loader{skipped: skipped, tools: tools, lit: true}.load(ctx, paths, texts)
}

func (l loader) load(ctx context.Context, paths, texts []string) (*Seeds, error) {
	if len(paths)+len(texts) == 0 {
		return nil, nil
	}
	for _, text := range texts {
		l.add(ctx, "a program of a store or a project", []byte(text))
	}
	for _, path := range paths {
		if err := l.walk(ctx, path); err != nil {
			return nil, err
		}
	}
	if len(l.programs) == 0 {
		return nil, errors.New("the seeds hold no function that can be used")
	}
	return NewSeeds(l.programs), nil
}

type loader struct {
	skipped  func(error)
	tools    []judge.Tool
	lit      bool
	programs []string
	bytes    int
}

func (l *loader) walk(ctx context.Context, root string) error {
	info, err := os.Stat(root)
	if err != nil {
		return fmt.Errorf("cannot read seeds: %w", err)
	}
	if !info.IsDir() {
		l.read(ctx, root)
		return nil
	}
	// The separator makes the walk enter a folder that is named by a link.
	return filepath.WalkDir(root+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			l.skipped(err)
		case l.bytes > maxSeedBytes:
			return fmt.Errorf("the seeds in %s take more than %d MiB: name fewer", root, maxSeedBytes>>20)
		case (filepath.Ext(path) == ".ll" || filepath.Ext(path) == ".mlir") && entry.Type()&^fs.ModeSymlink == 0:
			l.read(ctx, path)
		}
		return ctx.Err()
	})
}

func (l *loader) read(ctx context.Context, path string) {
	text, _, err := irtext.Load(path) // a seed is as good without its metadata
	if err != nil {
		l.skipped(err)
		return
	}
	if l.lit && l.readTest(ctx, path, text) {
		return
	}
	for _, part := range lit.Modules(path, text) {
		l.add(ctx, strings.TrimSuffix(path+", "+part.Name, ", "), part.Text)
	}
}

// readTest adds the programs of each RUN line that runs one of the tools, and reports whether there was one.
func (l *loader) readTest(ctx context.Context, path string, text []byte) (found bool) {
	test, _ := lit.Read(path, text) // it lists what it could not follow
	for _, s := range test.Skipped {
		l.skipped(fmt.Errorf("%s:%d: skipping the RUN line: %s", path, s.Line, s.Reason))
	}
	toolOf := func(c toolcmd.Command) int {
		return slices.IndexFunc(l.tools, func(t judge.Tool) bool { return t.Profile().Tool.Name == c.Tool.Name })
	}
	test.Runs = slices.DeleteFunc(test.Runs, func(r lit.Run) bool { return r.Fails || toolOf(r.Command.Command) < 0 })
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
			l.skipped(fmt.Errorf("%s:%d: skipping the RUN line: %w", path, p.Line, err))
			continue
		}
		first := len(l.programs)
		l.add(ctx, path+", "+p.Place(), p.Text)
		for i := first; i < len(l.programs); i++ {
			// A mutant has none of the comments that name the diagnostics to expect.
			l.programs[i], found = withCommand(l.programs[i], p.Without("verify-diagnostics")), true
		}
	}
	return found
}

func (l *loader) add(ctx context.Context, name string, text []byte) {
	m, err := irtext.ParseOpaque(name, text)
	for _, tool := range l.tools {
		if p := tool.Profile().Tool; err != nil && (p.MLIR || p.IsFilter()) && irfile.FormatOf(name, text).IsMLIR() {
			m, err = readCustom(ctx, tool, name, text)
		}
	}
	if err != nil {
		l.skipped(err)
		return
	}
	split := programsOf
	if m.MLIR {
		split = mlirgen.Seeds
	}
	programs := split(m)
	if large := len(programs) - len(parents(programs)); large > 0 {
		l.skipped(fmt.Errorf("%s: %s over %d KiB will be compiled, but not mutated", name, english.Plural(large, "function", ""), maxParentBytes>>10))
	}
	for _, program := range programs {
		l.programs, l.bytes = append(l.programs, program), l.bytes+len(program)
	}
}

// readCustom keeps MLIR that a tool accepts in its custom syntax. The generic form differs between versions, and
// shows parts of an operation that its syntax implies and that a mutant must not change.
func readCustom(ctx context.Context, tool judge.Tool, name string, text []byte) (*ir.Module, error) {
	generic, err := tool.Read(ctx, judge.Program{Name: name, Text: text})
	if err != nil {
		return nil, err
	}
	if custom, err := irtext.ParseAny(name, text); err == nil {
		return custom, nil
	}
	return generic, nil
}

// machine is what all the programs of a shard say about where they run.
type machine struct {
	layout, triple string
	// fixed says that the command line names the machine, so that programs must name none.
	fixed bool
	// drawn says that the campaign chose its processor, which a seed's own may not fit.
	drawn bool
}

func (m machine) stamp(module *ir.Module) {
	module.DataLayout, module.Triple = m.layout, m.triple
	if m.drawn {
		for f := range module.Definitions() {
			f.Attrs.Fn = slices.DeleteFunc(slices.Clone(f.Attrs.Fn), func(a ir.Attr) bool {
				return slices.Contains([]string{`"target-cpu"`, `"tune-cpu"`, `"target-features"`, `"target-abi"`}, a.Name())
			})
		}
	}
}

// header returns the lines of a seed that name its machine.
func header(text string) string {
	if !strings.HasPrefix(text, "target ") {
		return ""
	}
	lines, _, _ := strings.Cut(text, "\n\n")
	return lines
}

func compareMachines(a, b string) int { return strings.Compare(header(a), header(b)) }

// group returns the machine of seed i and all the seeds for it.
func (s *Seeds) group(i int) (machine, []string) {
	first, _ := slices.BinarySearchFunc(s.texts, s.texts[i], compareMachines)
	end := i
	for end < len(s.texts) && compareMachines(s.texts[end], s.texts[i]) == 0 {
		end++
	}
	var found machine
	if m, err := llvm.Parse("seed", []byte(header(s.texts[i]))); err == nil {
		found = machine{layout: m.DataLayout, triple: m.Triple}
	}
	return found, s.texts[first:end]
}
