; RUN: llc-22 -mtriple=wasm32 -mattr=+simd128 < %s
; A hang in 22: The DAG combiner replaces an extract_vector_elt with itself, under a select on five bfloat lanes.
; Tracker: none found
define <5 x float> @f(<5 x bfloat> %a0, <5 x float> %a1, <5 x float> %a2) {
  %v0 = fcmp une <5 x bfloat> %a0, zeroinitializer
  %v1 = select <5 x i1> %v0, <5 x float> %a1, <5 x float> %a2
  ret <5 x float> %v1
}
