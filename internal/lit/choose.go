package lit

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/fixpoint/fixpoint/internal/installed"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/toolcmd"
)

// Choice is what the user has said of how a file is compiled.
type Choice struct {
	// Target is a command, or empty if the file is to choose.
	Target string
	// Bin is the folder from which tools are taken, in place of PATH.
	Bin string
}

// Choose returns the runs to try on a file. Unless the user names a target, those are its RUN lines, which must be run
// confined, or else the built-in compiler and each installed tool that reads its language.
func Choose(name string, text []byte, choice Choice) (test Test, fromFile bool, err error) {
	test, fromFile, err = choice.runs(name, text)
	test.bin = choice.Bin
	return test, fromFile, cmp.Or(installed.CheckFolders(choice.Bin), err)
}

func (c Choice) runs(name string, text []byte) (test Test, fromFile bool, err error) {
	if c.Target != "" {
		command, err := toolcmd.Split(c.Target)
		return Test{Runs: []Run{on(command, Part{Text: text})}}, false, err
	}
	test, err = Read(name, text)
	if err == nil {
		return test, true, nil
	}
	if !errors.Is(err, ErrNone) {
		return test, true, fmt.Errorf("%s: %w", name, err)
	}
	format := irfile.FormatOf(name, text)
	mlir := format.IsMLIR()
	if !mlir && !format.IsBinary() {
		_, err := llvm.Parse(name, text)
		if err != nil {
			return test, false, err // or each of them would say the same
		}
	}
	for _, tool := range toolcmd.Tools() {
		reads := tool.Standard && tool.MLIR == mlir || !tool.Standard && !format.IsBinary()
		if !reads {
			continue
		}
		programs := c.programs(tool)
		for _, option := range tool.Usual {
			for _, program := range programs {
				test.Runs = append(test.Runs, on(toolcmd.New(program, strings.Fields(option)...), Part{Text: text}))
			}
		}
	}
	if len(test.Runs) == 0 {
		return test, false, fmt.Errorf("%s is %v, and no installed tool reads that", name, format)
	}
	return test, false, nil
}

// programs lists the builds of a tool that there are to try.
func (c Choice) programs(tool toolcmd.Tool) []string {
	switch program := toolcmd.New(tool.Name).In(c.Bin).Program; {
	case c.Bin == "" && tool.Standard:
		return installed.Versions(tool.Name)
	case c.Bin == "" || installed.Exists(program):
		return []string{program}
	}
	return nil
}

// locate returns a command with the build of its tool that is to run.
func (t Test) locate(c toolcmd.Command) toolcmd.Command {
	if t.bin != "" {
		return c.In(t.bin)
	}
	return Installed(c)
}

// Installed returns the command with the newest version of its tool, if PATH has only names such as mlir-opt-22.
func Installed(c toolcmd.Command) toolcmd.Command {
	if !c.Tool.Standard || c.Program != c.Tool.Name || installed.Exists(c.Program) {
		return c
	}
	versions := installed.Versions(c.Program)
	if len(versions) > 0 {
		c.Program = versions[0]
	}
	return c
}
