; RUN: llc-22 -mtriple=amdgcn-amd-amdhsa < %s
; A hang in 22: A zero_extend of one i1 lane becomes a BUILD_VECTOR, and back.
; Tracker: none found
define <1 x i32> @f(<1 x i1> %a0) {
  %v0 = xor <1 x i1> %a0, <i1 true>
  %v1 = zext <1 x i1> %v0 to <1 x i32>
  ret <1 x i32> %v1
}
