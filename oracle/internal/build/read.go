package build

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

const reproducerStart = "# Crash reproducer for "

// Is reports whether the words after "--" on a command line are a build rather than files of IR. A file is taken for a
// compilation database or a reproducer only under such a name, so that what a file of IR holds is never run.
func Is(args []string) bool {
	if len(args) == 0 || args[0] == "-" {
		return false
	}
	info, err := os.Stat(args[0])
	if err != nil {
		return !irExtension.MatchString(args[0]) || len(args) == 1 && strings.Contains(args[0], " -")
	}
	executable := info.Mode().IsRegular() && info.Mode()&0o111 != 0 && strings.Contains(args[0], "/")
	_, unknown := exec.LookPath(args[0])
	return !irExtension.MatchString(args[0]) && (isBuildFile(args[0]) || executable || unknown == nil)
}

// isBuildFile reports whether a name is that of a compilation database or a reproducer script.
func isBuildFile(name string) bool {
	return filepath.Ext(name) == ".json" || filepath.Ext(name) == ".sh"
}

var (
	irExtension = regexp.MustCompile(`\.(ll|bc|mlir|mir)$`)
	entryStart  = regexp.MustCompile(`^\s*((\[\s*)?\{\s*"|\[\s*\])`)
)

func isEntry(text []byte) bool { return entryStart.Match(text) }

// fileStart reads nothing from a pipe, whose text is still needed.
func fileStart(name string) ([]byte, error) {
	info, err := os.Stat(name)
	if err != nil || !info.Mode().IsRegular() {
		return nil, err
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	start, err := io.ReadAll(io.LimitReader(file, 256))
	return bytes.TrimPrefix(start, []byte("\ufeff")), err
}

// Read returns the commands that arguments stand for. They are a command, whole in one word or not, a crash reproducer
// script, an entry of a compilation database, or such a database and the sources to choose from it.
func Read(args []string) ([]Command, error) {
	if len(args) == 0 {
		return nil, errors.New("the build has no command")
	}
	if isEntry([]byte(args[0])) {
		return readDatabase("the entry", []byte(args[0]), args[1:])
	}
	if isRecord(args) {
		text, err := irfile.Read(args[0])
		if err == nil {
			text, err = irfile.Decode(args[0], text)
		}
		switch {
		case err != nil:
			return nil, err
		case !isEntry(text):
			return readReproducer(args[0], string(text))
		}
		return readDatabase(args[0], text, args[1:])
	}
	if len(args) == 1 {
		return readLine("", args[0])
	}
	return readLine("", lineOf(args))
}

// isRecord reports whether arguments start with an entry, a compilation database or a reproducer, and not with a command.
func isRecord(args []string) bool {
	if len(args) == 0 || isEntry([]byte(args[0])) {
		return true
	}
	start, _ := fileStart(args[0]) // it is mostly no file
	return isBuildFile(args[0]) && (bytes.HasPrefix(start, []byte(reproducerStart)) || isEntry(start))
}

// readReproducer takes the command that follows the comments. Its source lies beside the script.
func readReproducer(name, text string) ([]Command, error) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			commands, err := readLine(filepath.Dir(name), line)
			for _, c := range commands {
				// The script may come from another machine.
				_, err := exec.LookPath(c.Words[0])
				if err != nil {
					c.Words[0] = sameClang(text, c.Words[0])
				}
			}
			return commands, err
		}
	}
	return nil, fmt.Errorf("%s holds no command", name)
}

type entry struct {
	Directory, File, Command string
	Arguments                []string
}

func readDatabase(name string, text []byte, sources []string) (commands []Command, err error) {
	text = bytes.TrimRight(bytes.TrimSpace(text), ",")
	if text[0] == '{' {
		text = slices.Concat([]byte("["), text, []byte("]"))
	}
	var entries []entry
	err = json.Unmarshal(text, &entries)
	if err != nil {
		return nil, fmt.Errorf("%s is no compilation database: %w", name, err)
	}
	if len(entries) == 0 {
		return nil, fmt.Errorf("%s has no entry", name)
	}
	for i, e := range entries {
		if !filepath.IsAbs(e.Directory) {
			entries[i].Directory = filepath.Join(filepath.Dir(name), e.Directory)
		}
	}
	var chosen []entry
	for _, source := range sources {
		before := len(chosen)
		chosen = append(chosen, slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return !e.compiles(source) })...)
		if len(chosen) == before {
			return nil, fmt.Errorf("%s has no entry for %s", name, source)
		}
	}
	if len(sources) == 0 {
		chosen = entries
	}
	for _, e := range chosen {
		more, err := readLine(e.Directory, cmp.Or(toolcmd.Quote(e.Arguments...), e.Command))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		more[0].File = e.File
		commands = append(commands, more...)
	}
	return commands, nil
}

func (e entry) compiles(source string) bool {
	own := Command{Dir: e.Directory}.absolute(e.File)
	return own == Command{}.absolute(source) || strings.HasSuffix(own, string(filepath.Separator)+filepath.Clean(source))
}

// sameClang returns the installed clang of the release that a text names, or else the given program.
func sameClang(text, program string) string {
	name := "clang-" + majorOf(text)
	_, err := exec.LookPath(name)
	if err == nil {
		return name
	}
	return program
}
