package build

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Command is one run of a compiler, without the launchers in front of it.
type Command struct {
	// Dir is where it runs, or empty for the current folder.
	Dir   string
	Env   []string
	Words []string
	// File is the source that an entry of a compilation database names.
	File string
}

// String leaves the environment out, since it may hold secrets and the string goes into reports.
func (c Command) String() string { return toolcmd.Quote(c.Words...) }

// CutProgram splits off the words that choose a compiler: its name, and any toolchain of rustup.
func CutProgram(words []string) (program, rest []string) {
	n := 1
	if len(words) > 1 && strings.HasPrefix(words[1], "+") {
		n = 2
	}
	return words[:n:n], words[n:]
}

// invocation returns the words that choose the compiler.
func (c Command) invocation() arguments {
	program, _ := CutProgram(c.Words)
	return program
}

// Path returns a file that the command names as this process finds it.
func (c Command) Path(file string) string {
	if filepath.IsAbs(file) {
		return file
	}
	return filepath.Join(c.Dir, file)
}

// Locate returns a program that the command names so that it can be run from any folder.
func (c Command) Locate(program string) string {
	if !strings.ContainsRune(program, filepath.Separator) {
		return program
	}
	return c.absolute(program)
}

func (c Command) absolute(file string) string {
	path, _ := filepath.Abs(c.Path(file)) // fails only without a current folder
	return path
}

// Expand replaces each @FILE by the words that split finds in it.
func (c Command) Expand(words []string, split func(string) ([]string, error)) (all []string, err error) {
	for _, word := range words {
		file, ok := strings.CutPrefix(word, "@")
		if !ok {
			all = append(all, word)
			continue
		}
		text, err := os.ReadFile(c.Path(file))
		if err != nil {
			return nil, err
		}
		more, err := split(strings.ReplaceAll(string(text), "\r\n", "\n"))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		all = append(all, more...)
	}
	return all, nil
}
