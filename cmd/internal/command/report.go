package command

import (
	"bytes"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/corpus"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:        "report",
		Usage:       "write the store's findings and campaigns as one HTML page",
		Description: "The page needs no other file, no store and no network.\n\nExample:\n  fixpoint report -o report.html",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Value: "fixpoint-report.html", Usage: "write to `FILE`, or with - to standard output"},
			dbFlag(), jsonFlag(),
		},
		Action: withStore(func(c *cli.Context, store *corpus.Store) error {
			var page bytes.Buffer
			err := store.WriteReport(&page)
			if err != nil {
				return err
			}
			file := c.String("output")
			err = writeOutput(c, file, page.Bytes())
			if err != nil || isStdout(file) {
				return err
			}
			return printAnswer(c, map[string]string{"output": file}, "wrote "+file+"\n")
		}),
	}
}
