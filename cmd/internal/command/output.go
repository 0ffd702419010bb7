package command

import (
	"encoding/json"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/internal/printable"
)

// printJSON writes one object on one line of standard output.
func printJSON[T any](c *cli.Context, object T) error {
	encoder := json.NewEncoder(c.App.Writer)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(object)
}

// plain keeps text from users and compilers from steering the terminal.
func plain(text string) string { return printable.Text(text) }
