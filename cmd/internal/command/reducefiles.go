package command

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/reduce"
)

// reduceOutput is where the result of a reduction goes.
type reduceOutput struct {
	c     *cli.Context
	input os.FileInfo
	path  string
	// named says that the user chose the path.
	named bool
	// stream says that the path is no regular file, so it is written once and never replaced.
	stream bool
	// draft holds the best result so far, once there is one.
	draft string
	// The names of the other bugs are made of these.
	stem, extension string
}

func newReduceOutput(c *cli.Context, input, path string, program []byte) (*reduceOutput, error) {
	o := &reduceOutput{c: c, path: path, stem: "reduced", extension: ".ll"}
	format := irfile.FormatOf(input, program)
	if format.IsMLIR() {
		o.extension = irfile.MLIR.Extension()
	}
	extension := o.extension
	var err error
	if input == "-" {
		o.input, err = os.Stdin.Stat()
	} else {
		o.input, err = os.Stat(input)
		o.stem = strings.TrimSuffix(input, filepath.Ext(input)) + ".reduced"
		if !format.IsBinary() {
			extension = filepath.Ext(input)
		}
	}
	if err != nil {
		return nil, err
	}
	return o, o.choosePath(extension)
}

// choosePath makes up the path, if the user did not, and sees that it can be written.
func (o *reduceOutput) choosePath(extension string) error {
	o.named = o.path != ""
	if !o.named {
		o.path = o.stem + extension
	}
	err := o.refuseInput(o.path)
	if err != nil {
		return err
	}
	if isStdout(o.path) {
		o.path = "-"
	}
	_, o.stream = resolveOutput(o.path)
	if !o.stream {
		o.stem = strings.TrimSuffix(o.path, filepath.Ext(o.path))
	}
	return checkOutput(o.path)
}

func (o *reduceOutput) refuseInput(path string) error {
	info, err := os.Stat(path)
	if path != "-" && err == nil && info.Mode().IsRegular() && os.SameFile(info, o.input) {
		return fmt.Errorf("%s is the input, which is never overwritten: give -o another name", path)
	}
	return nil
}

// freeName returns the first of NAME.tag1.EXT, NAME.tag2.EXT and so on that does not exist.
func freeName(path, tag string) string {
	extension := filepath.Ext(path)
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s.%s%d%s", strings.TrimSuffix(path, extension), tag, n, extension)
		_, err := os.Lstat(name)
		if err != nil {
			return name
		}
	}
}

// moveAside frees a name that the user did not choose. The file may have been edited by hand.
func (o *reduceOutput) moveAside(path string) error {
	_, err := os.Lstat(path)
	if err != nil {
		return nil
	}
	err = o.refuseInput(path)
	if err != nil {
		return err
	}
	aside := freeName(path, "old")
	err = os.Rename(path, aside)
	if err != nil {
		return err
	}
	fmt.Fprintln(o.c.App.ErrWriter, plain(fmt.Sprintf("Moved the earlier %s to %s", path, aside)))
	return nil
}

// keep saves the best result so far.
func (o *reduceOutput) keep(text []byte) error {
	if o.stream {
		return nil
	}
	if o.draft == "" {
		err := o.startDraft()
		if err != nil {
			return err
		}
	}
	return writeOutput(o.c, o.draft, text)
}

// startDraft chooses where the best result so far goes, so that it replaces no file.
func (o *reduceOutput) startDraft() error {
	_, missing := os.Stat(o.path)
	switch {
	case !o.named:
		err := o.moveAside(o.path)
		if err != nil {
			return err
		}
	case missing == nil:
		o.draft = freeName(o.path, "partial")
		fmt.Fprintln(o.c.App.ErrWriter, plain(fmt.Sprintf("%s stays as it is until the result is finished; the best so far is in %s", o.path, o.draft)))
		return nil
	}
	o.draft = o.path
	return nil
}

// finish saves the result, unless it is for standard output, and each other bug beside it. Afterwards the path
// says where the result is.
func (o *reduceOutput) finish(r reduce.Reduction) (others []otherBug, err error) {
	switch err = o.keep(r.Text); {
	case err != nil || o.path == "-":
	case o.stream:
		err = writeOutput(o.c, o.path, r.Text)
	case r.Interrupted:
		o.path = o.draft
	case o.draft != o.path:
		err = writeOutput(o.c, o.path, r.Text)
		if err == nil {
			err = os.Remove(o.draft)
		}
	}
	for i, other := range r.Others {
		file := fmt.Sprintf("%s.other%d%s", o.stem, i+1, o.extension)
		others = append(others, otherBug{file, other.Result.Verdict, other.Result.Signature})
		err = errors.Join(err, o.writeNew(file, other.Text))
	}
	return others, err
}

// beside returns the name of a file that goes with the result.
func (o *reduceOutput) beside(extension string) string {
	stem := o.stem
	if !strings.Contains("."+filepath.Base(stem), ".reduced") || stem+extension == o.path {
		stem += ".reduced"
	}
	return stem + extension
}

// leave saves a text, if there is one, beside the result and returns its path. Nothing goes beside a stream.
func (o *reduceOutput) leave(extension string, text []byte) (string, error) {
	if o.stream || text == nil {
		return "", nil
	}
	path := o.beside(extension)
	return path, o.writeNew(path, text)
}

// writeNew writes a file whose name the user did not choose.
func (o *reduceOutput) writeNew(path string, text []byte) error {
	err := o.moveAside(path)
	if err != nil {
		return err
	}
	return writeOutput(o.c, path, text)
}

// commentary returns standard output, unless the result goes there.
func (o *reduceOutput) commentary() io.Writer {
	if o.path == "-" {
		return o.c.App.ErrWriter
	}
	return o.c.App.Writer
}
