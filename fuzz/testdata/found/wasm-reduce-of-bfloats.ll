; RUN: llc-22 -mtriple=wasm32 -mattr=+simd128 < %s
; A hang in 22: The DAG combiner replaces a vector_shuffle with itself, in the minimum of two bfloat lanes.
; Tracker: none found
define bfloat @f(<2 x bfloat> %a0) {
  %v0 = call nnan bfloat @llvm.vector.reduce.fmin.v2bf16(<2 x bfloat> %a0)
  ret bfloat %v0
}

declare bfloat @llvm.vector.reduce.fmin.v2bf16(<2 x bfloat>)
