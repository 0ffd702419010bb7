; RUN: llc-22 -mtriple=s390x-linux-gnu -mcpu=z13 < %s
; A hang in 22: Type legalization of a compare of two bfloat lanes keeps coming back to the same state; so it does on WebAssembly with +simd128.
; Tracker: like https://github.com/llvm/llvm-project/issues/189251
define <2 x i1> @f(<2 x bfloat> %a0, <2 x bfloat> %a1) {
  %v0 = fcmp ole <2 x bfloat> %a0, %a1
  ret <2 x i1> %v0
}
