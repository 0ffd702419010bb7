package toolcmd

import (
	"os"
	"path/filepath"
)

// In returns the command with its tool taken from a folder that holds one build. If the folder lacks a name such as opt-22,
// the tool has its plain name there. The built-in compiler, and an empty folder, change nothing.
func (c Command) In(bin string) Command {
	if bin == "" || c.Tool.InProcess {
		return c
	}
	// Join would drop "./", and so send the search to PATH.
	folder := filepath.Clean(bin) + string(filepath.Separator)
	c.Program = folder + filepath.Base(c.Program)
	_, err := os.Stat(c.Program)
	if err != nil && c.Tool.Standard {
		c.Program = folder + c.Tool.Name
	}
	return c
}
