package runline

import (
	"errors"
	"fmt"
	"strings"

	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Choose returns the commands to try on a file for which the user names none: its RUN lines, which must be run
// confined, or else the built-in compiler and each installed tool that reads its language.
func Choose(name string, text []byte) (commands []Command, fromFile bool, err error) {
	if commands, err = Read(text); err == nil {
		return commands, true, nil
	} else if !errors.Is(err, ErrNone) {
		return nil, true, fmt.Errorf("%s: %w", name, err)
	}
	format := irfile.FormatOf(name, text)
	mlir := format.IsMLIR()
	if !mlir && !format.IsBinary() {
		if _, err := llvm.Parse(name, text); err != nil {
			return nil, false, err // or each of them would say the same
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
					commands = append(commands, Command{Command: toolcmd.New(program, strings.Fields(option)...)})
				}
			}
		}
	}
	return commands, false, nil
}
