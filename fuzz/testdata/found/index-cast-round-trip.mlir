// RUN: mlir-opt-22 --canonicalize < %s
// A miscompile in 16, 22: A cast of index to i8 and back is dropped.
// Tracker: https://github.com/llvm/llvm-project/issues/90238
func.func @f(%a0: index) -> index {
  %v0 = arith.index_castui %a0 : index to i8
  %v1 = arith.index_castui %v0 : i8 to index
  return %v1 : index
}
