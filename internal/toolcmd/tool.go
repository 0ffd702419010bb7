package toolcmd

import (
	"path/filepath"
	"strings"
)

// Tool is a kind of compiler. Code outside the drivers asks for its traits, and never for its name.
type Tool struct {
	// Name is the program's usual name, and chooses the driver.
	Name string
	// InProcess marks the built-in compiler, whose results never depend on timing.
	InProcess bool
	// Standard marks a tool built on LLVM. It reads standard input, takes -o, verifies its output and dumps its stack.
	Standard bool
	// MLIR says that it reads only MLIR. Another standard tool reads only LLVM IR, and the rest may read either.
	MLIR bool
	// MachineCode says that its output is not IR.
	MachineCode bool
	// Text is the option, if it needs one, that makes it print text.
	Text string
	// Usual lists the options to try, one at a time, on a file that names no command.
	Usual []string
}

// IsFilter reports whether nothing is known of the tool but that it prints IR.
func (t Tool) IsFilter() bool { return !t.Standard && !t.InProcess }

// OptimizesLLVM reports whether the tool runs LLVM's pipelines of IR passes.
func (t Tool) OptimizesLLVM() bool { return t.Standard && !t.MLIR && !t.MachineCode }

// The names of the tools.
const (
	Builtin = "builtin"
	Opt     = "opt"
	Llc     = "llc"
	MLIROpt = "mlir-opt"
	// Filter is any other command. It prints IR on standard output.
	Filter = "filter"
)

// Tools lists the tools that are known by name.
func Tools() []Tool {
	return []Tool{
		{Name: Builtin, InProcess: true, Usual: []string{""}},
		// A lone InstCombine comes before the pipeline, whose earlier passes may tidy away what makes it loop.
		{Name: Opt, Standard: true, Text: "-S", Usual: []string{"-passes=instcombine", "-O2"}},
		{Name: Llc, Standard: true, MachineCode: true, Usual: []string{""}},
		{Name: MLIROpt, Standard: true, MLIR: true, Usual: []string{"--canonicalize"}},
	}
}

// toolNamed takes opt-22 and build/bin/opt.patched for opt.
func toolNamed(program string) Tool {
	for _, tool := range Tools() {
		suffix, found := strings.CutPrefix(filepath.Base(program), tool.Name)
		if program == tool.Name || found && tool.Standard && (suffix == "" || strings.ContainsAny(suffix[:1], "-._")) {
			return tool
		}
	}
	return Tool{Name: Filter}
}

// Unversioned returns the program's name without its folder and its version: "opt" for /usr/bin/opt-22.
func (c Command) Unversioned() string {
	return strings.TrimRight(filepath.Base(c.Program), "-.0123456789")
}
