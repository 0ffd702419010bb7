// RUN: mlir-opt-22 --canonicalize < %s
// A hang in 22: An andi of its own result in a graph region folds without end.
// Tracker: https://github.com/llvm/llvm-project/pull/161145
module {
  %c0 = arith.constant 1 : i16
  %v0 = arith.andi %v0, %c0 : i16
}
