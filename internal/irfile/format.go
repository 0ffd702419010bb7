package irfile

import (
	"bytes"
	"path/filepath"
	"regexp"
)

// Format is what a file holds.
type Format uint8

// The formats.
const (
	LLVM Format = iota
	Bitcode
	MLIR
	MLIRBytecode
	// MIR is LLVM's machine IR, in YAML. Only llc reads it.
	MIR
)

var formats = [...]struct{ name, extension string }{
	LLVM:         {"LLVM IR text", ".ll"},
	Bitcode:      {"bitcode", ".bc"},
	MLIR:         {"MLIR", ".mlir"},
	MLIRBytecode: {"MLIR bytecode", ".mlirbc"},
	MIR:          {"machine IR", ".mir"},
}

func (f Format) String() string { return formats[f].name }

// Extension returns the usual ending of a file's name.
func (f Format) Extension() string { return formats[f].extension }

// IsMLIR reports whether the format is MLIR, as text or as bytecode.
func (f Format) IsMLIR() bool { return f == MLIR || f == MLIRBytecode }

// IsBinary reports whether the format is bitcode or bytecode.
func (f Format) IsBinary() bool { return f == Bitcode || f == MLIRBytecode }

// startLength is how much of a text is looked at to tell what it is.
const startLength = 1 << 16

var (
	// mlirStart matches the first thing in MLIR text, after comments: an operation or an alias.
	mlirStart = regexp.MustCompile(`^(?:\s|//[^\n]*\n)*(?:` +
		`(?:%[^=\n]+=\s*)?(?:"\w+\.[\w.]+"\s*\(|[a-z_]\w*\.[a-z_][\w.]*[\s(<])|` +
		`module\s*(?:[{@]|attributes)|#[\w.$-]+\s*=|![\w.$-]+\s*=\s*(?:[a-ce-z(]|![a-z]))`)
	// mirStart matches the start of a YAML document, after comments.
	mirStart = regexp.MustCompile(`^(?:\s|#[^\n]*\n)*(?:---\s|name:\s)`)
)

// FormatOf tells the format of decoded data by how it starts. The name, which may be empty, decides only for MLIR
// text, which has no sure sign. Anything else is taken for LLVM text.
func FormatOf(name string, data []byte) Format {
	switch start := data[:min(len(data), startLength)]; {
	case isBitcode(start):
		return Bitcode
	case isBytecode(start):
		return MLIRBytecode
	case filepath.Ext(name) == MLIR.Extension(), mlirStart.Match(start):
		return MLIR
	case mirStart.Match(start):
		return MIR
	}
	return LLVM
}

func isBytecode(data []byte) bool { return bytes.HasPrefix(data, []byte("ML\xefR")) }
