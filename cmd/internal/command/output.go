package command

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"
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

// writeOutput replaces a file in one step. "-" is standard output.
func writeOutput(c *cli.Context, file string, text []byte) error {
	if file == "-" {
		_, err := fmt.Fprint(c.App.Writer, plain(string(text)))
		return err
	}
	if info, err := os.Lstat(file); err == nil && !info.Mode().IsRegular() {
		return os.WriteFile(file, text, 0o666) // a link or a device must stay one
	}
	if err := renameio.WriteFile(file, text, 0o666, renameio.WithTempDir(filepath.Dir(file))); err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	return nil
}
