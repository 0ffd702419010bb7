// Package irtext reads and prints a program in whichever spelling it has, LLVM or MLIR.
package irtext

import (
	"fmt"
	"regexp"
	"slices"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/mlir"
)

// Parse reads and verifies a module.
func Parse(name string, text []byte) (*ir.Module, error) {
	return parse(name, text, llvm.Parse, mlir.Parse)
}

// ParseOpaque is Parse with LLVM's typed pointers turned into `ptr`.
func ParseOpaque(name string, text []byte) (*ir.Module, error) {
	return parse(name, text, llvm.ParseOpaque, mlir.Parse)
}

// ParseAny is Parse for a program that only some unknown tool can judge. See [llvm.ParseAny] and [mlir.ParseAny].
func ParseAny(name string, text []byte) (*ir.Module, error) {
	return parse(name, text, llvm.ParseAny, mlir.ParseAny)
}

func parse(name string, text []byte, parseLLVM, parseMLIR func(string, []byte) (*ir.Module, error)) (*ir.Module, error) {
	text, err := irfile.Decode(name, text)
	if err != nil {
		return nil, err
	}
	switch format := irfile.FormatOf(name, text); format {
	case irfile.MLIR:
		return parseMLIR(name, text)
	case irfile.MLIRBytecode:
		return nil, fmt.Errorf("%s is %v, not text: convert it with mlir-opt, or name an MLIR tool as the target", name, format)
	}
	return parseLLVM(name, text)
}

// Print spells a module as it was read.
func Print(m *ir.Module) []byte {
	if m.MLIR {
		return mlir.Print(m)
	}
	return llvm.Print(m)
}

// PrintFunc spells one function of a module for people to read.
func PrintFunc(m *ir.Module, f *ir.Func) string {
	if m.MLIR {
		return mlir.PrintFunc(f)
	}
	return llvm.PrintFunc(f)
}

var mlirName = regexp.MustCompile(`[@#!](?:"[^"]*"|[\w.$-]+)`)

// Prune drops the declarations and the like that nothing mentions. It leaves the functions themselves untouched.
func Prune(m *ir.Module) {
	if !m.MLIR {
		llvm.Prune(m)
		return
	}
	for size := -1; size != len(m.Funcs)+len(m.Metadata); {
		size = len(m.Funcs) + len(m.Metadata)
		mentions := map[string]int{}
		for _, name := range mlirName.FindAll(mlir.Print(m), -1) {
			mentions[string(name)]++
		}
		m.Funcs = slices.DeleteFunc(m.Funcs, func(f *ir.Func) bool {
			return f.IsDeclaration() && mentions["@"+f.Name] < 2 || f.Name == ir.TopLevel && f.Size() == 0
		})
		m.Metadata = slices.DeleteFunc(m.Metadata, func(alias ir.Metadata) bool { return mentions[alias.Name] < 2 })
	}
}
