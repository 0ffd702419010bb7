package command

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/google/renameio/v2"
	"github.com/urfave/cli/v2"
)

// writeOutput writes a file that the user asked for. A regular file is replaced in one step, and a link to it
// stays a link. Anything else, such as a pipe, a device or an open descriptor, is added to. "-" is standard output.
func writeOutput(c *cli.Context, file string, text []byte) (err error) {
	switch path, stream := resolveOutput(file); {
	case isStdout(file):
		_, err = fmt.Fprint(c.App.Writer, plain(string(text)))
	case isOpenAs(file, os.Stderr):
		_, err = fmt.Fprint(c.App.ErrWriter, plain(string(text)))
	case stream:
		err = appendTo(path, text)
	default:
		err = renameio.WriteFile(path, text, 0o666, renameio.WithTempDir(filepath.Dir(path)))
	}
	return cannotWrite(file, err)
}

// checkOutput fails now where writeOutput would fail after a long run. It changes nothing.
func checkOutput(file string) error {
	info, err := os.Stat(file)
	if file != "-" && err == nil && info.IsDir() {
		return fmt.Errorf("%s is a folder: give the name of a file", file)
	}
	path, stream := resolveOutput(file)
	if stream {
		return nil // opening a pipe would wait for its reader, and closing it would end the reader's input
	}
	trial, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)))
	if err != nil {
		return cannotWrite(file, err)
	}
	return trial.Cleanup()
}

func cannotWrite(file string, err error) error {
	if err == nil {
		return nil
	}
	// The outer error names a temporary file.
	return fmt.Errorf("cannot write %s: %w", file, cmp.Or(errors.Unwrap(err), err))
}

func isStdout(file string) bool { return file == "-" || isOpenAs(file, os.Stdout) }

func isOpenAs(file string, open *os.File) bool {
	named, errNamed := os.Stat(file)
	opened, errOpened := open.Stat()
	return errNamed == nil && errOpened == nil && os.SameFile(named, opened)
}

var descriptorFolder = regexp.MustCompile(`^/(dev|proc/.+)/fd$`)

// resolveOutput follows links, even to a file that does not exist yet. A stream is what must not be replaced.
func resolveOutput(file string) (path string, stream bool) {
	if isStdout(file) || isOpenAs(file, os.Stderr) {
		return file, true
	}
	const maxLinks = 40
	path = file
	for range maxLinks {
		// Not filepath.Dir, which would cancel ".." against a link to a folder.
		folder, name := filepath.Split(path)
		folder, err := filepath.EvalSymlinks(cmp.Or(folder, "."))
		if err != nil {
			return path, false
		}
		path = filepath.Join(folder, name)
		if descriptorFolder.MatchString(folder) {
			return path, true
		}
		target, err := os.Readlink(path)
		if err != nil {
			info, err := os.Stat(path)
			return path, err == nil && !info.Mode().IsRegular()
		}
		path = target
		if !filepath.IsAbs(target) {
			path = folder + string(filepath.Separator) + target
		}
	}
	return file, true // opening it reports the loop
}

func appendTo(path string, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return cmp.Or(err, file.Close())
}
