// RUN: mlir-opt-16 --canonicalize < %s
// A crash in 16: Folding an affine ceildiv divides by zero.
// Tracker: https://github.com/llvm/llvm-project/pull/68519
func.func @f(%a0: index) -> index {
  %c0 = arith.constant 0 : index
  %v0 = affine.apply affine_map<(d0)[s0] -> ((1 ceildiv s0))>(%a0)[%c0]
  return %v0 : index
}
