// Package lit reads a test's RUN lines as LLVM's lit does, and says which compiler gets which program.
//
// A test is untrusted, so nothing here starts a process or writes a file. The lines are parsed as shell, and the
// commands that only prepare text, such as sed and split-file, are carried out in memory. What is left are runs of opt,
// llc and mlir-opt with options that load no code, which the caller must have confined.
package lit

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/fixpoint/fixpoint/internal/runline"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Test is what the RUN lines of a file do.
type Test struct {
	Runs    []Run
	Skipped []Skip
	// bin is the folder that the user has chosen for the tools, if any.
	bin string
}

// Run is one compiler in a RUN line. A pipeline of two compilers is two runs.
type Run struct {
	runline.Command
	// Line is where the RUN line starts, or 0 for a command that the file does not name.
	Line int
	Expectation
	input stream
}

// Expectation is how a test expects a compiler to end.
type Expectation struct {
	// Fails says that the compiler is run under `not`, with or without --crash.
	Fails bool
	// Crashes says that it is run under `not --crash`, so a crash is no finding. A hang still is.
	Crashes bool
}

// Skip is a RUN line that compiles something and is not followed.
type Skip struct {
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

// Compile returns what a compiler prints for an input.
type Compile func(c toolcmd.Command, input []byte) ([]byte, error)

func on(c toolcmd.Command, input Part) Run {
	return Run{Command: runline.Command{Command: c}, input: constant(input.Name, input.Text)}
}

// Input returns what the compiler reads. It calls compile for the compilers that come before this one.
func (r Run) Input(compile Compile) (Part, error) {
	text, err := r.input.read(compile)
	return Part{r.input.part, text}, err
}

// ErrNone says that a file has no RUN line.
var ErrNone = errors.New("no RUN line")

// Read returns the runs of the test at a path. It fails with ErrNone, or if no line can be followed; the test then
// still lists what was skipped.
func Read(path string, text []byte) (Test, error) {
	lines := script(text)
	if len(lines) == 0 {
		return Test{}, ErrNone
	}
	s := newShell(path, text)
	for _, l := range lines {
		s.follow(l)
	}
	if len(s.Runs) > 0 {
		return s.Test, nil
	}
	if len(s.Skipped) == 0 {
		s.Skipped = []Skip{{lines[0].number, cmp.Or(s.firstOther, "it names no command")}}
	}
	return s.Test, fmt.Errorf("refusing the RUN line: %s; if you trust it, pass the command with --target", s.Skipped[0].Reason)
}
