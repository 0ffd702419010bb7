package command

import (
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/internal/irtext"
)

// readProgram reads a file that the user names, and says on standard error what had to be dropped from it.
func readProgram(c *cli.Context, path string) ([]byte, error) {
	text, notes, err := irtext.Load(path)
	for _, note := range notes {
		fmt.Fprintln(c.App.ErrWriter, plain(note))
	}
	return text, err
}
