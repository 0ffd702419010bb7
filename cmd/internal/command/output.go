package command

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/fixpoint/fixpoint/internal/printable"
)

// printJSON writes one object on one line of standard output.
func printJSON[T any](c *cli.Context, object T) error {
	encoder := json.NewEncoder(c.App.Writer)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(object)
}

func printJSONLines[T any](c *cli.Context, objects []T) error {
	for _, object := range objects {
		err := printJSON(c, object)
		if err != nil {
			return err
		}
	}
	return nil
}

// printAnswer writes the object under --json, and otherwise the text.
func printAnswer[T any](c *cli.Context, object T, text string) error {
	if c.Bool("json") {
		return printJSON(c, object)
	}
	_, err := fmt.Fprint(c.App.Writer, plain(text))
	return err
}

// plain keeps text from users and compilers from steering the terminal.
func plain(text string) string { return printable.Text(text) }

// clearLine returns what takes a line of progress off standard error, which is nothing unless that is a terminal.
func clearLine() string {
	if term.IsTerminal(int(os.Stderr.Fd())) && os.Getenv("TERM") != "dumb" {
		return "\r\x1b[K"
	}
	return ""
}
