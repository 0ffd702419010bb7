package reduce

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/proc"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// WithScript is [While] for a script as llvm-reduce takes it: it gets the options' TestArgs and the name of a file, and
// exits with 0 if that is interesting. The script sets its own limits. If the program is bitcode, so is each file.
func WithScript(ctx context.Context, script string, program []byte, o Options) (Reduction, error) {
	path, err := filepath.Abs(script)
	if err != nil {
		return Reduction{}, err
	}
	_, err = exec.LookPath(path)
	if err != nil {
		return Reduction{}, fmt.Errorf("cannot run the test %s: %w", script, errors.Unwrap(err))
	}
	s := scriptTest{words: append([]string{path}, o.TestArgs...)}
	s.processes, err = proc.NewRunner()
	if err != nil {
		return Reduction{}, err
	}
	defer s.processes.Close()
	if irfile.FormatOf("", program) == irfile.Bitcode {
		program, err = s.disassemble(ctx, program)
		if err != nil {
			return Reduction{}, fmt.Errorf("%s: %w", o.name(), err)
		}
	}
	r, err := While(ctx, s.holds, program, o)
	if !strings.ContainsRune(script, filepath.Separator) {
		script = "./" + script
	}
	r.script = toolcmd.New(script, o.TestArgs...).String()
	return r, err
}

type scriptTest struct {
	words     []string
	processes *proc.Runner
	// assembler is the llvm-as that turns candidates into bitcode, or "" if they stay text.
	assembler string
}

// disassemble uses the oldest LLVM that reads the bitcode, since the script's tools can read what that one writes.
func (s *scriptTest) disassemble(ctx context.Context, bitcode []byte) ([]byte, error) {
	for _, disassembler := range slices.Backward(installed.Versions("llvm-dis")) {
		text, ok, err := s.convert(ctx, disassembler, bitcode)
		s.assembler = strings.Replace(disassembler, "llvm-dis", "llvm-as", 1)
		if ok || err != nil {
			return text, err
		}
	}
	return nil, errors.New("it is bitcode, and no llvm-dis on PATH reads it")
}

func (s *scriptTest) convert(ctx context.Context, tool string, input []byte) (output []byte, ok bool, err error) {
	path, err := exec.LookPath(tool)
	if err != nil {
		return nil, false, err
	}
	result, err := s.processes.Run(ctx, proc.Command{Path: path, Stdin: input, CPU: time.Hour, Memory: noMemoryLimit, Stdout: irfile.MaxSize})
	return result.Stdout, err == nil && result.Succeeded() && !result.Flooded, err
}

const noMemoryLimit = 1 << 46

func (s *scriptTest) holds(ctx context.Context, candidate []byte) (ok bool, err error) {
	if s.assembler != "" {
		candidate, ok, err = s.convert(ctx, s.assembler, candidate)
		if !ok {
			return false, err
		}
	}
	dir, err := s.processes.Scratch()
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "input"+irfile.FormatOf("", candidate).Extension())
	err = os.WriteFile(file, candidate, 0o600)
	if err != nil {
		return false, err
	}
	// The shell runs a script that has no #! line, as llvm-reduce's users expect.
	arguments := slices.Concat([]string{"-c", `exec "$0" "$@" >/dev/null 2>&1`}, s.words, []string{file})
	result, err := s.processes.Run(ctx, proc.Command{Path: "/bin/sh", Args: arguments, CPU: 1000 * time.Hour, Memory: noMemoryLimit})
	return result.Succeeded(), err
}
