package irfile_test

import (
	"testing"

	"github.com/fixpoint/fixpoint/internal/irfile"
)

func TestFormatOf(t *testing.T) {
	for _, test := range []struct {
		name, data string
		want       irfile.Format
	}{
		{"", "; func.func @f()\ndefine void @f() {", irfile.LLVM},
		{"", "module asm \"nop\"", irfile.LLVM},
		{"", "%pair = type { i8, i8 }", irfile.LLVM},
		{"", "!0 = !{}", irfile.LLVM},
		{"a.bc", "@x = global i8 0", irfile.LLVM},
		{"a.ll", "BC\xc0\xde5\x14", irfile.Bitcode},
		{"", "\xde\xc0\x17\x0b\x00", irfile.Bitcode},
		{"", "// RUN: mlir-opt %s\nfunc.func @f() {", irfile.MLIR},
		{"a.ll", "\"builtin.module\"() ({", irfile.MLIR},
		{"", "#map = affine_map<(d0) -> (d0)>", irfile.MLIR},
		{"a.mlir", "return", irfile.MLIR},
		{"a.mlir", "ML\xefR\x0d", irfile.MLIRBytecode},
		{"", "# RUN: llc -run-pass=none %s\n\n---\nname: f\n", irfile.MIR},
		{"", "--- |\n  define void @f() { ret void }\n...\n", irfile.MIR},
	} {
		got := irfile.FormatOf(test.name, []byte(test.data))
		if got != test.want {
			t.Errorf("%q, named %q, is %v, want %v", test.data, test.name, got, test.want)
		}
	}
}
