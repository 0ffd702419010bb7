// Package irtext reads and prints a program in whichever spelling it has, LLVM or MLIR.
package irtext

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fixpoint/fixpoint/internal/ir"
	"github.com/fixpoint/fixpoint/internal/irfile"
	"github.com/fixpoint/fixpoint/internal/llvm"
	"github.com/fixpoint/fixpoint/internal/mlir"
)

// mlirStart matches the first thing in MLIR text, after comments: an operation or an alias.
var mlirStart = regexp.MustCompile(`^(?:\s|//[^\n]*)*(?:` +
	`(?:%[^=\n]+=\s*)?(?:"\w+\.[\w.]+"\s*\(|[a-z_]\w*\.[a-z_][\w.]*[\s(<])|` +
	`module\s*(?:[{@]|attributes)|#[\w.$-]+\s*=|![\w.$-]+\s*=\s*(?:[a-ce-z(]|![a-z]))`)

// IsMLIR reports whether a file is MLIR, by its name or else by how its decoded text starts.
func IsMLIR(name string, text []byte) bool {
	const enough = 1 << 16
	return strings.HasSuffix(name, ".mlir") || mlirStart.Match(text[:min(len(text), enough)])
}

// Extension returns the usual ending of a file that holds the text.
func Extension(text []byte) string {
	if IsMLIR("", text) {
		return ".mlir"
	}
	return ".ll"
}

// Parse reads and verifies a module.
func Parse(name string, text []byte) (*ir.Module, error) { return parse(name, text, llvm.Parse) }

// ParseOpaque is Parse with LLVM's typed pointers turned into `ptr`.
func ParseOpaque(name string, text []byte) (*ir.Module, error) {
	return parse(name, text, llvm.ParseOpaque)
}

// ParseAny is Parse for a program that only some unknown tool can judge. See [mlir.ParseAny].
func ParseAny(name string, text []byte) (*ir.Module, error) {
	if decoded, err := irfile.Decode(name, text); err == nil && IsMLIR(name, decoded) {
		return mlir.ParseAny(name, decoded)
	}
	return Parse(name, text)
}

func parse(name string, text []byte, parseLLVM func(string, []byte) (*ir.Module, error)) (*ir.Module, error) {
	text, err := irfile.Decode(name, text)
	if err != nil {
		return nil, err
	}
	if IsMLIR(name, text) {
		return mlir.Parse(name, text)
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
