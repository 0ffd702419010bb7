package command

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/corpus"
	"github.com/fixpoint/fixpoint/fuzz"
)

func seedsCommand() *cli.Command {
	const example = "Example:\n  fixpoint seeds export -o kept"
	return &cli.Command{
		Name:        "seeds",
		Usage:       "export the programs that campaigns kept for their coverage",
		Description: example,
		Action:      noSuchCommand,
		Subcommands: []*cli.Command{{
			Name:  "export",
			Usage: "write the programs that were the first to run some code of opt or llc",
			Description: "A file holds up to 100 programs, and its RUN line has the options under which they were kept.\n" +
				"It is named by a digest of its text, so no other file is replaced.\n\n" + example,
			Flags: []cli.Flag{
				&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Value: "fixpoint-seeds", Usage: "write into the folder `DIR`"},
				dbFlag(), jsonFlag(),
			},
			Action: withStore(exportSeeds),
		}},
	}
}

func exportSeeds(c *cli.Context, store *corpus.Store) error {
	files, programs, err := fuzz.ExportSeeds(store)
	if err != nil {
		return err
	}
	if programs == 0 {
		return errors.New("the store has no kept programs: only a campaign on opt or llc, with coverage, keeps them")
	}
	folder := c.String("output")
	err = os.MkdirAll(folder, 0o777)
	if err != nil {
		return cannotWrite(folder, err)
	}
	for _, text := range files {
		digest := sha256.Sum256(text)
		err := writeOutput(c, filepath.Join(folder, fmt.Sprintf("%x.ll", digest[:8])), text)
		if err != nil {
			return err
		}
	}
	return printAnswer(c, struct {
		Output   string `json:"output"`
		Files    int    `json:"files"`
		Programs int    `json:"programs"`
	}{folder, len(files), programs}, fmt.Sprintf("wrote %s in %s to %s\n", english.Plural(programs, "program", ""), english.Plural(len(files), "file", ""), folder))
}
