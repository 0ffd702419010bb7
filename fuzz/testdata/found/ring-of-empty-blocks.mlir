// RUN: mlir-opt-16 --canonicalize < %s
// A hang in 16: Branch forwarding goes round a ring of empty blocks.
// Tracker: https://github.com/llvm/llvm-project/issues/159743
func.func @f() {
  cf.br ^bb1
^bb1:
  cf.br ^bb2
^bb2:
  cf.br ^bb1
}
