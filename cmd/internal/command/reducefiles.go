package command

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/irtext"
	"github.com/fixpoint/fixpoint/reduce"
)

// reduceOutput is where the result of a reduction goes.
type reduceOutput struct {
	input os.FileInfo
	path  string
	// stream says that the path is no regular file, so it is written once and never replaced.
	stream bool
	// The names of the other bugs are made of these.
	stem, extension string
}

func newReduceOutput(input, path string, program []byte) (*reduceOutput, error) {
	o := &reduceOutput{path: path, stem: "reduced", extension: ".ll"}
	if irtext.IsMLIR(input, program) {
		o.extension = ".mlir"
	}
	extension := o.extension
	var err error
	if input == "-" {
		o.input, err = os.Stdin.Stat()
	} else {
		o.input, err = os.Stat(input)
		if o.stem = strings.TrimSuffix(input, filepath.Ext(input)) + ".reduced"; !irfile.IsBitcode(program) {
			extension = filepath.Ext(input)
		}
	}
	if err != nil {
		return nil, err
	}
	if path == "" {
		o.path = o.stem + extension
	}
	info, err := os.Stat(o.path)
	switch {
	case path == "-":
		o.stream = true
		return o, nil
	case err == nil && info.IsDir():
		return nil, fmt.Errorf("%s is a folder: give -o the name of a file", o.path)
	case err == nil && !info.Mode().IsRegular():
		o.stream = true
		return o, nil
	}
	o.stem = strings.TrimSuffix(o.path, filepath.Ext(o.path))
	// Failing now saves waiting for the first check.
	trial, err := o.open(o.path)
	if err != nil {
		return nil, err
	}
	return o, trial.Cleanup()
}

// open starts the atomic replacement of a file, or of the file that a link leads to. It refuses the input.
func (o *reduceOutput) open(path string) (*renameio.PendingFile, error) {
	if info, err := os.Stat(path); err == nil && os.SameFile(info, o.input) {
		return nil, fmt.Errorf("%s is the input, which is never overwritten: give -o another name", path)
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	file, err := renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)),
		renameio.WithPermissions(0o666), renameio.WithExistingPermissions())
	if cause := errors.Unwrap(err); cause != nil {
		err = fmt.Errorf("cannot write %s: %w", path, cause)
	}
	return file, err
}

func (o *reduceOutput) replace(path string, text []byte) error {
	file, err := o.open(path)
	if err != nil {
		return err
	}
	if _, err := file.Write(text); err != nil {
		return errors.Join(err, file.Cleanup())
	}
	return errors.Join(file.CloseAtomicallyReplace(), file.Cleanup())
}

// keep saves the best result so far.
func (o *reduceOutput) keep(text []byte) error {
	if o.stream {
		return nil
	}
	return o.replace(o.path, text)
}

// finish saves the result, unless it is for standard output, and each other bug beside it.
func (o *reduceOutput) finish(r reduce.Reduction) (others []otherBug, err error) {
	if err = o.keep(r.Text); o.stream && o.path != "-" {
		err = os.WriteFile(o.path, r.Text, 0o666)
	}
	for i, other := range r.Others {
		others = append(others, otherBug{fmt.Sprintf("%s.other%d%s", o.stem, i+1, o.extension), other.Result.Verdict, other.Result.Signature})
		err = errors.Join(err, o.replace(others[i].File, other.Text))
	}
	return others, err
}
