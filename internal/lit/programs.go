package lit

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Program is one module with the compiler that gets it.
type Program struct {
	Run
	Part
	// Written is the tool as the command names it.
	Written string
	// Whole is the same for all the parts of one run's input.
	Whole *Whole
}

// Whole is a run's command and input before they are split.
type Whole struct {
	Command toolcmd.Command
	Part
}

// Place says where in its file the program is, as "line 3, b.ll", if that needs saying.
func (p Program) Place() string {
	if p.Line == 0 {
		return p.Name
	}
	return strings.TrimSuffix(fmt.Sprintf("line %d, %s", p.Line, p.Name), ", ")
}

// Programs yields each part of the input of each run, with a command whose tool is installed if any version is. An
// error says why the input of that run could not be made.
func (t Test) Programs(compile Compile) iter.Seq2[Program, error] {
	installed := func(c toolcmd.Command, input []byte) ([]byte, error) { return compile(t.locate(c), input) }
	return func(yield func(Program, error) bool) {
		for _, r := range t.Runs {
			whole, err := r.Input(installed)
			parts := []Part{whole}
			written := r.Program
			r.Command.Command = t.locate(r.Command.Command)
			unsplit := &Whole{r.Command.Command, whole}
			if err == nil {
				r.Command.Command, parts = Split(r.Command.Command, whole)
			}
			for _, part := range parts {
				if !yield(Program{r, part, written, unsplit}, err) {
					return
				}
			}
		}
	}
}

// Modules returns the different programs that a file holds, with no compiler run: what its RUN lines hand to
// compilers, or else its parts.
func Modules(path string, text []byte) (modules []Part) {
	test, _ := Read(path, text) // a file with no line to follow is taken as it is
	seen := map[string]bool{}
	add := func(t Test) {
		for _, r := range t.Runs {
			whole, err := r.Input(func(toolcmd.Command, []byte) ([]byte, error) { return nil, errors.ErrUnsupported })
			if err != nil || seen[string(whole.Text)] {
				continue
			}
			seen[string(whole.Text)] = true
			_, parts := Split(splitting(r.Command.Command, path, whole.Text), whole)
			modules = append(modules, parts...)
		}
	}
	add(test)
	if len(modules) == 0 {
		add(Given(toolcmd.Command{}, text))
	}
	return modules
}

// splitting adds --split-input-file for an MLIR file that has the marker. Read as one, its parts might define a name twice.
func splitting(c toolcmd.Command, path string, text []byte) toolcmd.Command {
	if !Splits(c) && bytes.Contains(text, []byte("\n"+Marker+"\n")) && irfile.FormatOf(path, text) == irfile.MLIR {
		return c.Plus("--" + splitOption)
	}
	return c
}

// Given returns the runs of a command that the user names: one for each program in a file for split-file, or else one
// for the whole file. The command may be any.
func Given(c toolcmd.Command, text []byte) (t Test) {
	if bytes.Contains(text, []byte("split-file")) {
		for _, part := range namedParts(text) {
			if isProgram(part.Name) {
				t.Runs = append(t.Runs, on(c, part))
			}
		}
	}
	if len(t.Runs) == 0 {
		t.Runs = []Run{on(c, Part{Text: text})}
	}
	return t
}
