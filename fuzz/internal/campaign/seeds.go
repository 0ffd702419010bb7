package campaign

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/oracle"
)

// loadSeeds reads files and folders. Of a store it takes the findings, since fixes are often partial.
func (s Settings) loadSeeds(ctx context.Context) (*search.Seeds, error) {
	var readers []judge.Tool
	for _, t := range s.Targets {
		tool, ok := sealed.Open(t).(judge.Tool)
		if ok {
			readers = append(readers, tool)
		}
	}
	var files, programs []string
	for _, path := range s.Seeds {
		var more []string
		var err error
		switch {
		case corpus.IsStore(path):
			more, err = storedPrograms(path)
		case filepath.Ext(path) == ".json":
			more, err = s.projectPrograms(ctx, path, readers)
		default:
			files = append(files, path)
		}
		if err != nil {
			return nil, err
		}
		programs = append(programs, more...)
	}
	load := search.LoadSeeds
	if s.Lit {
		load = search.LoadTests
	}
	return load(ctx, files, programs, func(err error) { tell(s.Warn, err) }, readers...)
}

// projectPrograms returns the IR of a compilation database as the optimizer gets it, and as the back end does. The clang of
// a target's own release makes it, if that is installed.
func (s Settings) projectPrograms(ctx context.Context, database string, tools []judge.Tool) (programs []string, _ error) {
	how := oracle.ProjectOptions{Jobs: s.Jobs}
	if len(tools) > 0 {
		how.Clang, _ = tools[0].Sibling("clang") // the project's own compiler is the next best
	}
	var first error
	for _, how.Optimized = range []bool{false, true} {
		modules, err := oracle.ProjectIR(ctx, []string{database}, how)
		if err != nil {
			return nil, err
		}
		for _, m := range modules {
			if m.Err == nil {
				programs = append(programs, string(m.Text))
			} else if first == nil {
				first = fmt.Errorf("%s has sources that give no seeds, such as %s: %w", database, m.Source, m.Err)
			}
		}
	}
	if len(programs) == 0 {
		return nil, cmp.Or(first, fmt.Errorf("%s has no source that gives seeds", database))
	}
	if first != nil {
		tell(s.Warn, first)
	}
	return programs, nil
}

func storedPrograms(dir string) ([]string, error) {
	store, err := corpus.Open(dir)
	if err != nil {
		return nil, err
	}
	defer store.Close()
	findings, err := store.Findings()
	if err != nil {
		return nil, err
	}
	var programs []string
	for _, f := range findings {
		_, bug, err := store.Finding(f.ID)
		if err != nil {
			return nil, err
		}
		program, _ := bug.Smallest()
		programs = append(programs, program)
	}
	return programs, nil
}
