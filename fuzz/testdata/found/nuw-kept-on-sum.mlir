// RUN: mlir-opt-22 --canonicalize < %s
// A miscompile in 22: (x - 16) + 1 becomes x + -15 and keeps nuw.
// Tracker: https://github.com/llvm/llvm-project/pull/189164
func.func @f(%a0: i8) -> i8 {
  %c0 = arith.constant 16 : i8
  %c1 = arith.constant 1 : i8
  %v0 = arith.subi %a0, %c0 overflow<nuw> : i8
  %v1 = arith.addi %c1, %v0 overflow<nuw> : i8
  return %v1 : i8
}
