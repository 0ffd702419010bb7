// RUN: mlir-opt-16 --canonicalize < %s
// A miscompile in 16: ceildivsi of the least integer folds with the wrong sign.
// Tracker: https://github.com/llvm/llvm-project/issues/89382
func.func @f() -> i8 {
  %c0 = arith.constant -128 : i8
  %c1 = arith.constant 7 : i8
  %v0 = arith.ceildivsi %c0, %c1 : i8
  return %v0 : i8
}
