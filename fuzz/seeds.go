package fuzz

import (
	"maps"
	"slices"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz/internal/search"
	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/sealed"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// programsPerFile makes starting the compiler a small part of running a file.
const programsPerFile = 100

// ExportSeeds returns the programs that campaigns have kept because they ran new blocks of a compiler, as the texts
// of files, and how many programs those hold. Each file starts with the RUN line under which its programs were kept.
func ExportSeeds(store *corpus.Store) (files [][]byte, programs int, err error) {
	stored, err := sealed.Open(store).Coverage("")
	if err != nil {
		return nil, 0, err
	}
	byTarget := map[string][]string{}
	for _, added := range stored {
		for _, kept := range added.Programs {
			byTarget[kept.Target] = append(byTarget[kept.Target], kept.Text)
			programs++
		}
	}
	for _, target := range slices.Sorted(maps.Keys(byTarget)) {
		command, err := toolcmd.Split(target)
		if err != nil {
			return nil, 0, err
		}
		modules, err := search.Packed(byTarget[target], programsPerFile)
		if err != nil {
			return nil, 0, err
		}
		for _, text := range modules {
			files = append(files, runline.Prepend(text, runline.Command{Command: command}))
		}
	}
	return files, programs, nil
}
