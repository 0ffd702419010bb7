package campaign

import (
	"context"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz/internal/search"
)

// loadSeeds reads files and folders. Of a store it takes the findings, since fixes are often partial.
func loadSeeds(ctx context.Context, paths []string, skipped func(error)) (*search.Seeds, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	var files, programs []string
	for _, path := range paths {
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
	if len(files)+len(programs) == 0 {
		return nil, nil // the first night
	}
	return search.LoadSeeds(ctx, files, programs, skipped)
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
