package campaign

import (
	"context"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/internal/judge"
	"github.com/fixpoint/fixpoint/internal/sealed"
)

// loadSeeds reads files and folders. Of a store it takes the findings, since fixes are often partial.
func (s Settings) loadSeeds(ctx context.Context) (*search.Seeds, error) {
	var files, programs []string
	for _, path := range s.Seeds {
		if !corpus.IsStore(path) {
			files = append(files, path)
			continue
		}
		stored, err := storedPrograms(path)
		if err != nil {
			return nil, err
		}
		programs = append(programs, stored...)
	}
	var readers []judge.Tool
	for _, t := range s.Targets {
		if tool, ok := sealed.Open(t).(judge.Tool); ok {
			readers = append(readers, tool)
		}
	}
	load := search.LoadSeeds
	if s.Lit {
		load = search.LoadTests
	}
	return load(ctx, files, programs, func(err error) { tell(s.Warn, err) }, readers...)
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
