package lit

import (
	"errors"
	"fmt"
	"strings"

	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Choose returns the runs to try on a file for which the user names none: its RUN lines, which must be run
// confined, or else the built-in compiler and each installed tool that reads its language.
func Choose(name string, text []byte) (test Test, fromFile bool, err error) {
	test, err = Read(name, text)
	if err == nil {
		return test, true, nil
	} else if !errors.Is(err, ErrNone) {
		return test, true, fmt.Errorf("%s: %w", name, err)
	}
	format := irfile.FormatOf(name, text)
	mlir := format.IsMLIR()
	if !mlir && !format.IsBinary() {
		if _, err := llvm.Parse(name, text); err != nil {
			return test, false, err // or each of them would say the same
		}
	}
	for _, tool := range toolcmd.Tools() {
		programs := []string{tool.Name}
		if tool.Standard {
			programs = installed.Versions(tool.Name)
		}
		for _, option := range tool.Usual {
			for _, program := range programs {
				if !tool.Standard || tool.MLIR == mlir {
					test.Runs = append(test.Runs, on(toolcmd.New(program, strings.Fields(option)...), Part{Text: text}))
				}
			}
		}
	}
	return test, false, nil
}

// Installed returns the command with the newest version of its tool, if PATH has only names such as mlir-opt-22.
func Installed(c toolcmd.Command) toolcmd.Command {
	if !c.Tool.Standard || c.Program != c.Tool.Name || installed.Same(c.Program, c.Program) {
		return c
	}
	if versions := installed.Versions(c.Program); len(versions) > 0 {
		c.Program = versions[0]
	}
	return c
}
